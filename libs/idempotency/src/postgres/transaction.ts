import type { Submittable } from 'pg';
import type { DataSource, EntityManager } from 'typeorm';
import { IdempotencyUsageError } from '../core/errors';
import type { Isolation } from '../nest/options';
import type { BorrowedConnection } from './connections';
import { DeferredBegin } from './deferred-begin';
import { COMMIT, type Result, type Statement } from './pipeline';
import { isOutage, sqlState } from './sql-errors';

const IN_FAILED_TRANSACTION = '25P02';

/** An open transaction, as the inbox and the outbox need it. */
export interface OpenTransaction {
  readonly manager: EntityManager;
  /** Runs the library's own statements in it. */
  send(statements: Statement[]): Promise<Result[]>;
  /** Calls back once it has committed. The callback must not throw. */
  afterCommit(callback: () => void): void;
}

/** A transaction of the library's: one connection, whose statements take turns. */
export class Transaction {
  state: 'open' | 'committing' | 'committed' | 'rolled back' = 'open';
  private readonly client: DeferredBegin;
  private readonly committedCallbacks: (() => void)[] = [];
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly dataSource: DataSource,
    private readonly connection: BorrowedConnection,
    private isolation: Isolation | undefined,
  ) {
    this.client = new DeferredBegin(connection.client, isolation);
  }

  /** Starts a stream of the application's. */
  stream(stream: Submittable): Submittable {
    return this.client.stream(stream);
  }

  /** Runs a statement of the application's. */
  query(text: string, values?: unknown[]): Promise<unknown> {
    return this.inTurn(() => {
      this.refuseIfRolledBack();
      return this.client.query(text, values);
    });
  }

  /** Runs statements of the library's, in one round trip. */
  send(statements: Statement[]): Promise<Result[]> {
    return this.inTurn(() => {
      this.refuseIfRolledBack();
      return this.client.send(statements);
    });
  }

  /** Its isolation level, which the database knows if nobody named one. */
  async readIsolation(): Promise<Isolation> {
    if (this.isolation) return this.isolation;
    const text = `SELECT upper(current_setting('transaction_isolation')) AS level`;
    const [{ rows }] = await this.send([{ text }]);
    return (this.isolation = (rows[0] as { level: Isolation }).level);
  }

  afterCommit(callback: () => void): void {
    this.committedCallbacks.push(callback);
  }

  /** Resolves when every statement so far has ended, and the commit too if it has begun. */
  async idle(): Promise<void> {
    await this.lastTurn;
  }

  /** Sends the last statements and the commit in one round trip. */
  async commit(last: Statement[]): Promise<void> {
    this.refuseIfRolledBack();
    this.state = 'committing';
    await this.inTurn(async () => {
      try {
        const results = await this.client.send([...last, COMMIT]);
        if (results.at(-1)?.command !== 'COMMIT') throw swallowedError();
      } catch (error) {
        this.state = 'rolled back';
        if (isOutage(error)) this.connection.destroy();
        else await this.connection.rollBack();
        throw sqlState(error) === IN_FAILED_TRANSACTION ? swallowedError() : error;
      }
      this.state = 'committed';
      this.connection.release();
    });
    for (const callback of this.committedCallbacks) callback();
  }

  /** Rolls back, unless the commit has begun. Statements that still wait are refused. */
  async rollBack(): Promise<void> {
    if (this.state === 'open') this.state = 'rolled back';
    await this.inTurn(() => this.connection.rollBack());
  }

  /** Work that goes on after a rollback must not write its remaining half on the pool. */
  refuseIfRolledBack(): void {
    if (this.state !== 'rolled back') return;
    throw new IdempotencyUsageError(
      'A statement was refused because its transaction has been rolled back, after an error, a timeout or a lost lease. Work that must happen anyway belongs outside the transaction.',
    );
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.lastTurn.then(work);
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }
}

function swallowedError(): Error {
  return new IdempotencyUsageError(
    'A statement failed and its error was caught, so PostgreSQL rolled the whole transaction back. Let the error through, or run the statement in a nested transaction.',
  );
}
