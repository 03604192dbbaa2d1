import type { Pool, PoolClient } from 'pg';
import { COMMIT, type Result, sendPipeline, type Statement } from './pipeline';
import { isOutage } from './sql-errors';

/** The database did not answer in time. What was sent may still commit. */
export class DatabaseTimeoutError extends Error {
  override readonly name = 'DatabaseTimeoutError';
}

// Spelt out, because the library's statements rely on it whatever the database's default is.
const BEGIN: Statement = { text: 'BEGIN ISOLATION LEVEL READ COMMITTED', isCommand: true };

// A broken connection also fails its statement, which is where it is handled.
const ignore = (): void => undefined;

/** A pool with the settings of another, and a size of its own. */
export function clonePool(pool: Pool, max: number, connectionTimeoutMillis: number): Pool {
  const PoolClass = pool.constructor as new (options: object) => Pool;
  // pg hides the password from enumeration.
  const { password } = pool.options;
  const options = { ...pool.options, password, max, min: 0, connectionTimeoutMillis };
  return new PoolClass(options).on('error', ignore);
}

/** A connection, borrowed from a pool. */
export class BorrowedConnection {
  private returned = false;

  constructor(readonly client: PoolClient) {
    client.on('error', ignore);
  }

  /** Returns it to the pool, outside any transaction. */
  release(): void {
    if (this.returned) return;
    this.returned = true;
    this.client.off('error', ignore).release();
  }

  /** Closes it, which also rolls back whatever it had open. */
  destroy(): void {
    if (this.returned) return;
    this.returned = true;
    this.client.release(true);
  }

  /** Ends its transaction and returns it. Never fails. */
  async rollBack(): Promise<void> {
    if (this.returned) return;
    try {
      await sendPipeline(this.client, [{ text: 'ROLLBACK' }]);
      this.release();
    } catch {
      this.destroy();
    }
  }
}

/** Runs statements as one transaction in one round trip, or gives up after `timeoutMs`. */
export function commitStatements(
  pool: Pool,
  statements: Statement[],
  timeoutMs: number,
): Promise<Result[]> {
  return new Promise((resolve, reject) => {
    let connection: BorrowedConnection | undefined;
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      connection?.destroy();
      reject(new DatabaseTimeoutError(`The database did not answer within ${timeoutMs} ms.`));
    }, timeoutMs);

    const run = async (): Promise<void> => {
      connection = new BorrowedConnection(await pool.connect());
      if (late) return connection.release();
      try {
        const results = await sendPipeline(connection.client, [BEGIN, ...statements, COMMIT]);
        connection.release();
        resolve(results.slice(1, -1));
      } catch (error) {
        if (isOutage(error)) connection.destroy();
        else await connection.rollBack();
        throw error;
      }
    };
    run()
      .catch(reject)
      .finally(() => clearTimeout(timer));
  });
}
