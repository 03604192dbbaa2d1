import { escapeIdentifier, type Pool, type PoolClient } from 'pg';
import { IdempotencySetupError } from '../core/errors';
import type { Isolation } from '../core/settings';
import { BEGIN, COMMIT, Connection, Loan, MAKE_DURABLE } from './connection';
import type { Parameter } from './parameters';
import { clonePool, type Result, type Statement } from './pg-internals';
import { DatabaseTimeoutError, noteFailedConnection, sqlState } from './sql-errors';

/** How long a request waits for the store before it gets 503. */
export const STORE_TIMEOUT_MS = 5000;
const SLOW_TIMEOUT_MS = 120_000;
const SERIALIZATION_FAILURE = '40001';

const READ_DEFAULTS = `
  SELECT current_schema() AS name, current_setting('default_transaction_isolation') AS isolation`;

/** A moment in the life of a transaction. */
export type TransactionEvent = `${'Before' | 'After'}Transaction${'Start' | 'Commit' | 'Rollback'}`;

/** An ORM's side of one of the library's transactions. */
export interface OrmTransaction {
  /** What the application's function gets. */
  readonly handle: unknown;
  /** Tells the ORM's own listeners. */
  announce(event: TransactionEvent): Promise<void> | undefined;
}

/** What the store needs from the application's ORM. */
export interface Orm {
  /** The schema and the isolation level that the application has configured, if any. */
  readonly schema?: string;
  readonly isolation?: Isolation;
  /** Its pool of connections to the primary. Nothing while it is disconnected. */
  primary(): Pool | undefined;
  replicas(): readonly Pool[];
  /** @param client Stands for the transaction, whose statements it runs. */
  attach(client: PoolClient): OrmTransaction;
  /** Calls back whenever it has connected again, with new pools. */
  afterReconnect(listener: () => void): void;
  /** Has the ORM wait for this before it closes its pools. */
  beforeDisconnect(wait: () => Promise<void> | undefined): void;
}

/** The library's SQL names the schema `public`, so that it can be pasted into psql as it stands. */
export function inSchema(text: string, schemaName: string): string {
  const prefix = `${escapeIdentifier(schemaName)}.idempotency_`;
  return text.replaceAll('public.idempotency_', () => prefix);
}

/**
 * The primary database, as the library's stores use it. Their statements commit on their own, and
 * never land in the transaction of whoever caused them.
 */
export class Database {
  private readonly texts = new Map<string, string>();
  private readonly drains: (() => Promise<unknown>)[] = [];
  private pools?: { application: Pool; own: Pool };
  private state: 'open' | 'shutting down' | 'closed' = 'open';
  private closing?: Promise<void>;

  private constructor(
    readonly orm: Orm,
    readonly schemaName: string,
    private readonly connections: number,
    /** Whether a statement that commits by itself is READ COMMITTED, and so needs no `BEGIN`. */
    private readsCommitted: boolean,
  ) {
    // At once, so that a transaction of the application's is known on the new pool too.
    orm.afterReconnect(() => this.state === 'open' && this.currentPools());
    // Nest may shut the ORM down before this module, while attempts still need both.
    orm.beforeDisconnect(() => (this.state === 'open' ? undefined : this.close()));
  }

  /** Checks that the driver is one that the library can use, and finds the schema. */
  static async open(
    orm: Orm,
    { schema, connections }: { schema?: string; connections: number },
  ): Promise<Database> {
    const loan = await Loan.from(orm.primary()!);
    try {
      if (!loan.connection.isSupported) {
        throw new IdempotencySetupError(
          'PayOnce does not work with pg-native. Set "nativeDriver: false" in the TypeORM options.',
        );
      }
      const [{ rows }] = await loan.connection.send([{ text: READ_DEFAULTS }]);
      const [{ name, isolation }] = rows as { name: string | null; isolation: string }[];
      const schemaName = schema ?? orm.schema ?? name ?? 'public';
      return new Database(orm, schemaName, connections, isolation === 'read committed');
    } finally {
      loan.release();
    }
  }

  /** The application's own pool of connections to the primary. Throws while it has none. */
  get applicationPool(): Pool {
    return this.currentPools().application;
  }

  /** Whether running work is being drained, so that no new work should start. */
  get isClosing(): boolean {
    return this.closing !== undefined;
  }

  /** Whether it is the embedded database, where nothing can commit while a transaction is open. */
  get isEmbedded(): boolean {
    return 'oneTransactionAtATime' in this.applicationPool.options;
  }

  /** Whether the application reads or writes this database through that pool. */
  uses(pool: Pool): boolean {
    return pool === this.orm.primary() || this.orm.replicas().includes(pool);
  }

  /**
   * Whether more requests queue for the application's connections than there are of those. A batch
   * that gathers meanwhile costs its callers nothing, and larger batches leave more time for them.
   */
  isCrowded(): boolean {
    const pool = this.orm.primary();
    return pool !== undefined && pool.waitingCount > pool.totalCount;
  }

  /** Moves a statement that is written for the schema `public` to the library's schema. */
  sql(text: string): string {
    let moved = this.texts.get(text);
    if (moved === undefined) this.texts.set(text, (moved = inSchema(text, this.schemaName)));
    return moved;
  }

  /** Commits statements together, in one round trip on the store's connections. */
  send(statements: Statement[]): Promise<Result[]> {
    return this.commit('own', [...statements, MAKE_DURABLE], STORE_TIMEOUT_MS);
  }

  /** Commits one quick statement on the store's connections, and returns its rows. */
  async query<Row>(text: string, values?: Parameter[]): Promise<Row[]> {
    const [result] = await this.send([{ text, values }]);
    return result.rows as Row[];
  }

  /** The same for a routine that makes its own commit durable, which saves three statements. */
  async call<Row>(text: string, values: Parameter[]): Promise<Row[]> {
    const [result] = await this.commit('own', [{ text, values }], STORE_TIMEOUT_MS);
    return result.rows as Row[];
  }

  /** Commits one statement that may take a while, away from the connections that requests need. */
  async querySlowly<Row>(text: string, values?: Parameter[]): Promise<Row[]> {
    const statements = [{ text, values }, MAKE_DURABLE];
    const [result] = await this.commit('application', statements, SLOW_TIMEOUT_MS);
    return result.rows as Row[];
  }

  /** Registers work that must end before the connections close. The last registered runs first. */
  beforeClose(drain: () => Promise<unknown>): void {
    this.drains.unshift(drain);
  }

  /** From now on, an ORM that disconnects does so for good, and not to connect again. */
  beginShutdown(): void {
    if (this.state === 'open') this.state = 'shutting down';
  }

  /** Lets running work end, then closes the store's connections. */
  close(): Promise<void> {
    this.beginShutdown();
    return (this.closing ??= this.drainAndClose());
  }

  private async drainAndClose(): Promise<void> {
    for (const drain of this.drains) await drain();
    this.state = 'closed';
    await this.endOwnPool();
  }

  /** They follow the ORM when it connects again, as it does to change its password. */
  private currentPools(): { application: Pool; own: Pool } {
    const application = this.orm.primary();
    if (!application || this.state === 'closed') {
      const error = new Error('The application has disconnected from its database.');
      noteFailedConnection(error);
      throw error;
    }
    if (application === this.pools?.application) return this.pools;

    void this.endOwnPool();
    application.on('acquire', (client) => (Connection.of(client).pool = application));
    const own =
      this.connections === 0
        ? application
        : clonePool(application, this.connections, STORE_TIMEOUT_MS).on('error', () => undefined);
    return (this.pools = { application, own });
  }

  private async endOwnPool(): Promise<void> {
    if (this.pools?.own !== this.pools?.application) await this.pools?.own.end();
  }

  /** Runs statements as one transaction in one round trip, or gives up after `timeoutMs`. */
  private commit(
    pool: 'own' | 'application',
    given: Statement[],
    timeoutMs: number,
  ): Promise<Result[]> {
    const moved = given.map((statement) => ({ ...statement, text: this.sql(statement.text) }));
    const isAlone = moved.length === 1 && this.readsCommitted;
    return new Promise((resolve, reject) => {
      let loan: Loan | undefined;
      let isLate = false;
      const timer = setTimeout(() => {
        isLate = true;
        loan?.destroy();
        reject(new DatabaseTimeoutError(`The database did not answer within ${timeoutMs} ms.`));
      }, timeoutMs);

      const run = async (): Promise<void> => {
        loan = await Loan.from(this.currentPools()[pool]);
        if (isLate) return loan.release();
        try {
          const results = await loan.connection.send(isAlone ? moved : [BEGIN, ...moved, COMMIT]);
          loan.release();
          resolve(isAlone ? results : results.slice(1));
        } catch (error) {
          // The default has been raised since the start.
          if (sqlState(error) === SERIALIZATION_FAILURE) this.readsCommitted = false;
          await loan.rollBack(error);
          throw error;
        }
      };
      run()
        .catch(reject)
        .finally(() => clearTimeout(timer));
    });
  }
}
