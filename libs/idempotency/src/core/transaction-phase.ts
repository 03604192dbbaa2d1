import type { EntityManager } from 'typeorm';
import { retryConflicts } from '../postgres/conflicts';
import { isOutage } from '../postgres/sql-errors';
import type { UnitOfWork } from '../postgres/unit-of-work';
import { IdempotencyUsageError } from './errors';
import {
  IdempotencyKeyInUseException,
  IdempotencyStoreUnavailableException,
} from '../nest/exceptions';
import type { AttemptContext } from './attempt-context';
import type { PhaseRecord } from './phase-record';
import { repeatOutcome, type StoredOutcome } from './stored-outcome';
import { Phase } from './phase';
import type { TransactionOptions } from './phase-options';

/** A local transaction, whose result commits with it. */
export class TransactionPhase<T> extends Phase<T> {
  protected readonly kind = 'transaction';

  constructor(
    context: AttemptContext,
    name: string,
    private readonly work: (manager: EntityManager) => T | Promise<T>,
    private readonly options: TransactionOptions,
  ) {
    super(context, name);
  }

  async run(): Promise<T> {
    const [record] = this.records;
    if (record?.kind === 'transaction') return this.read<T>(record);
    if (record?.kind === 'outcome') return repeatOutcome(this.read<StoredOutcome>(record)) as T;
    if (record) throw this.park('is recorded as a call, and is now a transaction.');
    this.refuseIfCompleted();
    return retryConflicts(() => this.runOnce());
  }

  private async runOnce(): Promise<T> {
    const unit = await this.attempt.begin(this.options.isolation);
    try {
      const result = await this.inside(() => unit.run(() => this.work(unit.manager)));
      const [record, copy] = this.record('transaction', result);
      await this.attempt.reach(`before "${this.name}" commits`);
      await this.commit(unit, record);
      await this.attempt.reach(`after "${this.name}" has committed`);
      return copy;
    } catch (error) {
      await unit.rollBack();
      throw this.attempt.lease.isLost ? new IdempotencyKeyInUseException() : error;
    }
  }

  private async commit(unit: UnitOfWork, record: PhaseRecord): Promise<void> {
    const { journal, progress, lease } = this.attempt;
    try {
      await journal.commitWith(unit, record);
    } catch (error) {
      // A conflict or a deferred constraint is a plain failure. Anything else may have committed.
      if (lease.isLost || !isOutage(error)) throw error;
      throw progress.note({
        error:
          error instanceof IdempotencyUsageError
            ? new IdempotencyUsageError(`Phase "${this.name}" did not commit. ${error.message}`)
            : new IdempotencyStoreUnavailableException(error),
      });
    }
  }
}
