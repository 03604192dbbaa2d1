import type { Column } from './options';
import { quoted, SettlementFileError } from './settlement-file.error';

/** The usual headings of each column. Where a file has several of them, the earliest here counts. */
const HEADINGS: Record<Column, string[]> = {
  reference: ['merchant reference', 'order id', 'order reference', 'reference', 'order'],
  amount: ['gross amount', 'gross', 'amount'],
  currency: ['currency', 'currency code'],
  id: ['charge id', 'transaction id', 'psp reference', 'id'],
  type: ['transaction type', 'type'],
  date: ['date', 'transaction date', 'created at', 'created', 'settlement date', 'settled at'],
};
const REQUIRED: Column[] = ['reference', 'amount', 'currency'];

const plain = (heading: string): string => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** A row, taken for the header: where it has the columns, and which it lacks. */
export class Header {
  /** The position of each column that is there. */
  readonly positions: Partial<Record<Column, number>> = {};
  readonly missing: Column[];
  private readonly headings: string[];

  constructor(
    readonly cells: string[],
    readonly line: number,
    private readonly given: Partial<Record<Column, string>> = {},
  ) {
    this.headings = cells.map(plain);
    const columns = Object.keys(HEADINGS) as Column[];
    for (const column of columns) {
      const found = this.namesOf(column).find((name) => this.headings.includes(plain(name)));
      if (found) this.positions[column] = this.headings.indexOf(plain(found));
    }
    this.missing = columns.filter(
      (column) => (REQUIRED.includes(column) || given[column]) && !(column in this.positions),
    );
  }

  /** Refuses a header that lacks a column, or has one twice. */
  check(): void {
    const [lacking] = this.missing;
    if (lacking) {
      const names = this.namesOf(lacking).map(quoted).join(', ');
      const found = this.cells.slice(0, 12).map(quoted).join(', ');
      throw new SettlementFileError(
        this.line,
        `the header has no ${lacking} column, only ${found}. Give that column one of these headings: ${names}.`,
      );
    }
    for (const position of Object.values(this.positions)) {
      if (this.headings.lastIndexOf(this.headings[position]) === position) continue;
      const problem = `two columns are headed ${quoted(this.cells[position])}. Rename one of them.`;
      throw new SettlementFileError(this.line, problem);
    }
  }

  /** Whether a later row is this header again, as where two files were joined. */
  isRepeatedBy(cells: string[]): boolean {
    return Object.values(this.positions).every(
      (at) => plain(cells[at] ?? '') === this.headings[at],
    );
  }

  private namesOf(column: Column): string[] {
    const name = this.given[column];
    return name ? [name] : HEADINGS[column];
  }
}
