import { Injectable } from '@nestjs/common';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { EntityManager } from 'typeorm';
import { Transactions } from '../postgres/transactions';
import { IdempotencyUsageError } from '../core/errors';
import { IdempotencyKeyInUseException } from './exceptions';
import { IdempotencyEvents } from '../core/events';
import type { Attempt } from '../core/attempt';
import { type AttemptContext, attemptContext } from '../core/attempt-context';
import { strayed } from '../core/review';
import { inPhaseSpan } from '../telemetry/phase-span';
import { CallPhase } from '../core/call-phase';
import type { Phase } from '../core/phase';
import {
  type CallContext,
  type CallOptions,
  callSettings,
  type TransactionOptions,
  transactionSettings,
} from '../core/phase-options';
import { brokenRule } from '../core/phase-rules';
import { TransactionPhase } from '../core/transaction-phase';

/**
 * Named steps that are recorded once. A resumed attempt runs its handler from the top, and every
 * recorded phase returns its result without running.
 */
@Injectable()
export class Phases {
  constructor(
    private readonly transactions: Transactions,
    private readonly events: IdempotencyEvents,
  ) {}

  /**
   * Runs `work` in one transaction, which everything that uses the data source joins, and records
   * its result in the same commit. After a serialization failure or a deadlock it runs again.
   */
  transaction<T>(
    name: string,
    work: (manager: EntityManager) => T | Promise<T>,
    options: TransactionOptions = {},
  ): Promise<T> {
    return this.start(
      name,
      work,
      (context) => new TransactionPhase(context, name, work, transactionSettings(name, options)),
    );
  }

  /**
   * Calls another system with a key that is the same on every attempt. `work` returns the
   * provider's verdict, a decline too. If it throws or times out, the outcome is unknown.
   */
  call<T>(
    name: string,
    work: (context: CallContext) => T | Promise<T>,
    options: CallOptions<NoInfer<T>> = {},
  ): Promise<T> {
    return this.start(
      name,
      work,
      (context) => new CallPhase(context, name, work, callSettings(name, options), this.events),
    );
  }

  private async start<T>(
    name: string,
    work: unknown,
    create: (context: AttemptContext) => Phase<T>,
  ): Promise<T> {
    const context = attemptContext.getStore();
    if (!context) {
      throw new IdempotencyUsageError(
        `Phase "${name}" was started outside an operation. Put @Idempotent() on the handler, or wrap the job in Idempotency.run.`,
      );
    }
    const { attempt } = context;
    const { progress } = attempt;
    const broken = brokenRule(context, name, work, this.transactions.current() !== undefined);
    if (broken) throw progress.note({ error: new IdempotencyUsageError(broken) });

    progress.started.add(name);
    const running = inPhaseSpan(attempt, name, () =>
      this.run(attempt, name, () => create(context)),
    );
    progress.running.add(running);
    try {
      return await running;
    } catch (error) {
      progress.thrown ??= { name, error };
      throw error;
    } finally {
      progress.running.delete(running);
    }
  }

  private async run<T>(attempt: Attempt, name: string, create: () => Phase<T>): Promise<T> {
    const { progress, lease } = attempt;
    const isRecorded = progress.unreached.delete(name);
    if (!isRecorded && progress.unreached.size > 0) {
      // Recorded siblings that run in parallel need no more than this to be reached.
      await nextTurn();
      if (progress.unreached.size > 0) {
        throw progress.note({ error: strayed(attempt, `"${name}" was started`), parks: true });
      }
    }
    if (progress.trouble) throw progress.trouble.error;
    if (lease.isLost) throw new IdempotencyKeyInUseException();
    return create().run();
  }
}
