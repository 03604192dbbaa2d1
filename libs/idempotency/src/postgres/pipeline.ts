import { type ClientBase, type Connection, type FieldDef, type Submittable, types } from 'pg';
import type { Parameter } from './parameters';

/** One SQL command and its parameters. */
export interface Statement {
  text: string;
  values?: Parameter[];
  /** It returns no rows, so PostgreSQL need not describe them. */
  isCommand?: boolean;
}

/** Ends a transaction. */
export const COMMIT: Statement = { text: 'COMMIT', isCommand: true };

/** What a statement returned. */
export interface Result<Row = unknown> {
  /** PostgreSQL's tag, such as `COMMIT` or `DELETE 3`. */
  command: string;
  rows: Row[];
}

const { BOOL, BYTEA, FLOAT8, INT2, INT4, INT8, JSONB, NUMERIC, TIMESTAMPTZ } = types.builtins;

// Our own, because applications replace pg's global parsers for numbers and dates.
const PARSERS: Record<number, ((text: string) => unknown) | undefined> = {
  [BOOL]: (text) => text === 't',
  [BYTEA]: types.getTypeParser(BYTEA) as (text: string) => Buffer,
  [INT2]: Number,
  [INT4]: Number,
  [INT8]: Number,
  [FLOAT8]: Number,
  [NUMERIC]: Number,
  [JSONB]: JSON.parse,
  [TIMESTAMPTZ]: (text) => new Date(text),
};

/**
 * Sends several statements in one round trip, and resolves to a result for each. After an error
 * PostgreSQL skips the rest. Nothing is named, so nothing outlives the transaction.
 */
export function sendPipeline(client: ClientBase, statements: Statement[]): Promise<Result[]> {
  return new Promise((resolve, reject) => {
    client.query(
      new Pipeline(statements, (error, results) => (results ? resolve(results) : reject(error!))),
    );
  });
}

/** Writes a statement without the Sync message that would ask for an answer. */
export function writeStatement(connection: Connection, statement: Statement): void {
  const { text, values = [], isCommand } = statement;
  connection.parse({ name: '', text, types: [] }, true);
  connection.bind({ values: values.map(toWire) }, true);
  if (!isCommand) connection.describe({ type: 'P' }, true);
  connection.execute({}, true);
}

function toWire(value: Parameter): string | Buffer | null {
  return value == null ? null : typeof value === 'object' ? value : String(value);
}

/** pg's extension point: the client calls `submit`, then one method for each message it gets. */
class Pipeline implements Submittable {
  /** A tracer that adds comments would take a query without this field for a plain object. */
  readonly name = '';
  private readonly results: Result[] = [];
  private fields: FieldDef[] = [];
  private rows: unknown[] = [];

  constructor(
    private readonly statements: Statement[],
    // Public, because pg wraps it when the application sets `query_timeout`.
    public callback: (error?: Error, results?: Result[]) => void,
  ) {}

  /** For tracers, which end a query's span only if it has a text. */
  get text(): string {
    return this.statements.map(({ text }) => text).join('; ');
  }

  submit(connection: Connection): void {
    connection.stream.cork();
    for (const statement of this.statements) writeStatement(connection, statement);
    connection.sync();
    connection.stream.uncork();
  }

  handleRowDescription({ fields }: { fields: FieldDef[] }): void {
    this.fields = fields;
  }

  handleDataRow({ fields: texts }: { fields: (string | null)[] }): void {
    const row: Record<string, unknown> = {};
    this.fields.forEach(({ name, dataTypeID }, column) => {
      const text = texts[column];
      const parse = PARSERS[dataTypeID];
      row[name] = text !== null && parse ? parse(text) : text;
    });
    this.rows.push(row);
  }

  handleCommandComplete({ text }: { text: string }): void {
    this.results.push({ command: text, rows: this.rows });
    this.rows = [];
  }

  handleError(error: Error): void {
    this.callback(error);
  }

  handleReadyForQuery(): void {
    this.callback(undefined, this.results);
  }
}
