import { type Connection, type PoolClient, Query, type Submittable } from 'pg';
import type { Isolation } from '../nest/options';
import { type Result, sendPipeline, type Statement, writeStatement } from './pipeline';

/** Without it, the locks of a frozen host would block its successor for hours. */
const END_WHEN_SILENT = {
  text: `SET LOCAL idle_in_transaction_session_timeout = '60s'`,
  isCommand: true,
};

/** A connection whose `BEGIN` travels with its first statement, which saves a round trip. */
export class DeferredBegin {
  /** Kept until a round trip with it has succeeded, so that no statement can run without it. */
  private opening: Statement[];

  constructor(
    private readonly client: PoolClient,
    isolation: Isolation | undefined,
  ) {
    const text = isolation ? `BEGIN ISOLATION LEVEL ${isolation}` : 'BEGIN';
    this.opening = [{ text, isCommand: true }, END_WHEN_SILENT];
  }

  /** Runs a statement of the application's. */
  async query(text: string, values?: unknown[]): Promise<unknown> {
    // Without values pg uses the simple protocol, which cannot share a round trip.
    if (this.opening.length > 0 && !values?.length) await this.send([]);
    if (this.opening.length === 0) return this.client.query(text, values);

    const result = await new Promise((resolve, reject) => {
      const done = (error?: Error, rows?: unknown): void => (error ? reject(error) : resolve(rows));
      this.client.query(new QueryAfter(this.opening, text, values, done));
    });
    this.opening = [];
    return result;
  }

  /** Runs statements of the library's. */
  async send(statements: Statement[]): Promise<Result[]> {
    const results = await sendPipeline(this.client, [...this.opening, ...statements]);
    return results.slice(this.opening.splice(0).length);
  }

  /** Starts a stream, which holds the connection for as long as it is read. */
  stream(stream: Submittable): Submittable {
    // Only a broken connection fails this, and the stream then fails too.
    if (this.opening.length > 0) this.send([]).catch(() => undefined);
    return this.client.query(stream);
  }
}

/** The methods of pg's own query that its types leave out. */
const DriverQuery = Query as unknown as new (...values: unknown[]) => {
  submit(connection: Connection): unknown;
  handleCommandComplete(...values: unknown[]): void;
};

/** An ordinary pg query, with statements before it that return no rows. If they fail, so does it. */
class QueryAfter extends DriverQuery {
  private completed = 0;

  constructor(
    private readonly before: Statement[],
    ...query: unknown[]
  ) {
    super(...query);
  }

  override submit(connection: Connection): unknown {
    connection.stream.cork();
    for (const statement of this.before) writeStatement(connection, statement);
    const error = super.submit(connection);
    connection.stream.uncork();
    return error;
  }

  override handleCommandComplete(...values: unknown[]): void {
    if (this.completed++ >= this.before.length) super.handleCommandComplete(...values);
  }
}
