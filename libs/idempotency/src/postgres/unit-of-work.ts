import { Logger } from '@nestjs/common';
import type { EntityManager, QueryRunner } from 'typeorm';
import { describeError } from '../core/errors';
import type { Level } from './level';
import type { Statement } from './pipeline';

type TransactionEvent = `${'Before' | 'After'}Transaction${'Start' | 'Commit' | 'Rollback'}`;

/** A transaction that everything inside `run` joins, as its opener holds it. */
export class UnitOfWork {
  constructor(
    private readonly level: Level,
    private readonly runner: QueryRunner,
    /** Runs a function inside the transaction. */
    readonly run: <T>(work: () => T) => T,
  ) {}

  get manager(): EntityManager {
    return this.runner.manager;
  }

  /** Whether it has neither begun to commit nor been rolled back. */
  get isOpen(): boolean {
    return this.level.transaction.state === 'open';
  }

  async begin(): Promise<void> {
    await this.broadcast('BeforeTransactionStart');
    await this.run(() => this.broadcast('AfterTransactionStart'));
  }

  /** Commits, with the given statements last. If this throws, call `rollBack`. */
  async commit(last: Statement[] = []): Promise<void> {
    await this.run(() => this.broadcast('BeforeTransactionCommit'));
    await this.level.speaker().transaction.commit(last);
    // Its caller would take an error for a rollback, and do the committed work again.
    await this.broadcast('AfterTransactionCommit')?.catch((error: unknown) =>
      new Logger('Idempotency').error(
        `A subscriber failed after a commit. ${describeError(error)}`,
      ),
    );
  }

  /** Rolls back, unless it has committed. Never fails. */
  async rollBack(): Promise<void> {
    const ignore = (): void => undefined;
    const { isOpen } = this;
    const told = isOpen ? this.broadcast('BeforeTransactionRollback') : undefined;
    if (told) await told.catch(ignore);
    await this.level.transaction.rollBack();
    if (isOpen) await this.broadcast('AfterTransactionRollback')?.catch(ignore);
  }

  /** Tells TypeORM's subscribers, as its own transactions do. */
  private broadcast(event: TransactionEvent): Promise<void> | undefined {
    if (this.level.transaction.dataSource.subscribers.length === 0) return undefined;
    return this.runner.broadcaster.broadcast(event);
  }
}
