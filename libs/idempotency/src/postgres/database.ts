import { escapeIdentifier, type Pool } from 'pg';
import { inSchema } from './migrations/migration';
import type { DataSource } from 'typeorm';
import { IdempotencySetupError } from '../core/errors';
import { clonePool, commitStatements } from './connections';
import type { Parameter } from './parameters';
import type { Result, Statement } from './pipeline';

/** How long a request waits for the store before it gets 503. */
export const STORE_TIMEOUT_MS = 5000;

const SLOW_TIMEOUT_MS = 120_000;

/**
 * The primary database, as the library's stores use it. Their statements commit on their own, and
 * never land in the transaction of whoever caused them.
 */
export class Database {
  /** The quoted name of the schema that holds the library's tables. */
  readonly schema: string;
  private readonly pool: Pool;
  private readonly drains: (() => Promise<unknown>)[] = [];
  private closing?: Promise<void>;
  private closed = false;

  private constructor(
    readonly dataSource: DataSource,
    readonly schemaName: string,
    connections: number,
  ) {
    this.schema = escapeIdentifier(schemaName);
    this.pool =
      connections === 0
        ? this.applicationPool
        : clonePool(this.applicationPool, connections, STORE_TIMEOUT_MS);

    // Nest may shut TypeORM down before this module, while attempts still need both.
    const destroy = dataSource.destroy.bind(dataSource);
    dataSource.destroy = () => this.close().then(destroy);
  }

  /** Checks that the data source is one that the library can use, and finds the schema. */
  static async open(
    dataSource: DataSource,
    { schema, connections }: { schema?: string; connections: number },
  ): Promise<Database> {
    const { options } = dataSource;
    if (options.type !== 'postgres') {
      throw new IdempotencySetupError(
        `PayOnce keeps its keys in PostgreSQL, but the TypeORM data source has the type "${options.type}". Name one of the type "postgres" in the option "dataSource".`,
      );
    }
    if (!dataSource.isInitialized) {
      throw new IdempotencySetupError(
        'The TypeORM data source is not initialised. Remove "manualInitialization", or pass an initialised one in the option "dataSource".',
      );
    }
    const pool = primaryPool(dataSource);
    const client = await pool.connect();
    client.release();
    if (!('connection' in client)) {
      throw new IdempotencySetupError(
        'PayOnce does not work with pg-native. Set "nativeDriver: false" in the TypeORM options.',
      );
    }
    const name = schema ?? options.schema ?? (await currentSchema(pool));
    return new Database(dataSource, name, connections);
  }

  /** The application's own pool of connections to the primary. */
  get applicationPool(): Pool {
    return primaryPool(this.dataSource);
  }

  /** Whether shutdown has begun, so that no new work should start. */
  get isClosing(): boolean {
    return this.closing !== undefined;
  }

  /**
   * Whether more requests queue for the application's connections than there are of those. A batch
   * that gathers meanwhile costs its callers nothing, and larger batches leave more time for them.
   */
  isCrowded(): boolean {
    const { waitingCount, totalCount } = this.applicationPool;
    return waitingCount > totalCount;
  }

  /** Moves a statement that is written for the schema `public` to the library's schema. */
  sql(text: string): string {
    return inSchema(text, this.schema);
  }

  /** Commits statements together, in one round trip on the store's connections. */
  send(statements: Statement[]): Promise<Result[]> {
    return this.commit(this.pool, statements, STORE_TIMEOUT_MS);
  }

  /** Commits one quick statement on the store's connections, and returns its rows. */
  async query<Row>(text: string, values?: Parameter[]): Promise<Row[]> {
    const [result] = await this.send([{ text, values }]);
    return result.rows as Row[];
  }

  /** Commits one statement that may take a while, away from the connections that requests need. */
  async querySlowly<Row>(text: string, values?: Parameter[]): Promise<Row[]> {
    const [result] = await this.commit(this.applicationPool, [{ text, values }], SLOW_TIMEOUT_MS);
    return result.rows as Row[];
  }

  /** Registers work that must end before the connections close. The last registered runs first. */
  beforeClose(drain: () => Promise<unknown>): void {
    this.drains.unshift(drain);
  }

  /** Lets running work end, then closes the store's connections. */
  close(): Promise<void> {
    return (this.closing ??= this.drainAndClose());
  }

  private async drainAndClose(): Promise<void> {
    for (const drain of this.drains) await drain();
    this.closed = true;
    if (this.pool !== this.applicationPool) await this.pool.end();
  }

  private commit(pool: Pool, statements: Statement[], timeoutMs: number): Promise<Result[]> {
    if (this.closed) return Promise.reject(new Error('The application has shut down.'));
    const moved = statements.map((statement) => ({ ...statement, text: this.sql(statement.text) }));
    return commitStatements(pool, moved, timeoutMs);
  }
}

function primaryPool(dataSource: DataSource): Pool {
  return (dataSource.driver as unknown as { master: Pool }).master;
}

async function currentSchema(pool: Pool): Promise<string> {
  const { rows } = await pool.query<{ name: string | null }>('SELECT current_schema() AS name');
  return rows[0].name ?? 'public';
}
