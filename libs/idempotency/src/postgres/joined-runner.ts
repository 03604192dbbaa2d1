import type { Pool, Submittable } from 'pg';
import { type QueryRunner, TransactionNotStartedError } from 'typeorm';
import type { Isolation } from '../nest/options';
import type { Level } from './level';

/**
 * Makes a new TypeORM query runner work in an open transaction. It keeps its logging and its
 * subscribers; its connection becomes the transaction's, and its own transactions savepoints.
 */
export class JoinedRunner {
  private readonly nested: Level[] = [];

  /** @param levelOfCaller Where the code that now uses the runner stands. */
  constructor(
    readonly runner: QueryRunner,
    private readonly levelOfCaller: () => Level,
    private readonly pool: Pool,
  ) {
    const client = { query: this.query.bind(this) };
    Object.assign(runner, {
      isTransactionActive: true,
      connect: () => Promise.resolve(client),
      startTransaction: (isolation?: Isolation) => this.start(isolation),
      commitTransaction: () => this.commit(),
      rollbackTransaction: () => this.rollBack(),
    });
  }

  /** The level that the runner's next statement belongs to. */
  get level(): Level {
    return this.nested.at(-1) ?? this.levelOfCaller();
  }

  private query(statement: string | Submittable, values?: unknown[]): unknown {
    const { level } = this;
    const { transaction } = level;
    if (typeof statement !== 'string') {
      if (transaction.state !== 'open') throw new TransactionNotStartedError();
      return level.speaker().transaction.stream(statement);
    }
    if (transaction.state === 'open') return level.query(statement, values);
    // Work that nobody awaited has outlived the transaction.
    return transaction.idle().then(() => {
      transaction.refuseIfRolledBack();
      return this.pool.query(statement, values);
    });
  }

  private async start(isolation?: Isolation): Promise<void> {
    const { level } = this;
    level.transaction.refuseIfRolledBack();
    if (level.transaction.state !== 'open') throw new TransactionNotStartedError();
    this.nested.push(await level.nest(isolation));
  }

  private async commit(): Promise<void> {
    const level = this.nested.at(-1);
    if (!level) throw new TransactionNotStartedError();
    await level.release();
    this.nested.pop();
  }

  private async rollBack(): Promise<void> {
    const level = this.nested.pop();
    if (!level) throw new TransactionNotStartedError();
    await level.rollBack();
  }
}
