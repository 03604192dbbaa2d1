import { appendFileSync, mkdirSync, readFileSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';

type Change = [table: string, id: string, row?: unknown];

/** Rows by id, in the order of their first write. */
export class Table<Row> {
  constructor(
    private readonly byId: Map<string, Row>,
    private readonly record: (id: string, row?: Row) => void,
  ) {}

  get rows(): ReadonlyMap<string, Row> {
    return this.byId;
  }

  set(id: string, row: Row): void {
    this.byId.set(id, row);
    this.record(id, row);
  }

  delete(id: string): void {
    this.byId.delete(id);
    this.record(id);
  }
}

/** The sandbox's tables: in memory and, given a file, also there for the next start. */
export class Journal {
  private readonly tables = new Map<string, Map<string, unknown>>();
  private unwritten: Change[] = [];

  constructor(private readonly file?: string) {
    if (file) this.load(file);
  }

  table<Row>(name: string): Table<Row> {
    const rows = this.rowsOf(name) as Map<string, Row>;
    return new Table(rows, (id, row) => this.record(row ? [name, id, row] : [name, id]));
  }

  private rowsOf(name: string): Map<string, unknown> {
    if (!this.tables.has(name)) this.tables.set(name, new Map());
    return this.tables.get(name)!;
  }

  // The changes of one tick share a line, so that a charge is never kept without its key.
  private record(change: Change): void {
    const { file } = this;
    if (!file || this.unwritten.push(change) > 1) return;
    queueMicrotask(() => {
      appendFileSync(file, `${JSON.stringify(this.unwritten)}\n`);
      this.unwritten = [];
    });
  }

  private load(file: string): void {
    mkdirSync(dirname(file), { recursive: true });
    const bytes = readFileSync(file, { flag: 'a+' });
    let start = 0;
    for (let end; (end = bytes.indexOf('\n', start)) >= 0; start = end + 1) {
      for (const [name, id, row] of JSON.parse(bytes.toString('utf8', start, end)) as Change[]) {
        if (row) this.rowsOf(name).set(id, row);
        else this.rowsOf(name).delete(id);
      }
    }
    // A line without its end was cut short by a kill, and nobody has been told of it.
    if (start < bytes.length) truncateSync(file, start);
  }
}
