import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { CallContext, CallOptions } from '../core/calls';
import { IdempotencyUsageError } from '../core/errors';
import { type PhaseSequence, position, type TransactionOptions } from '../core/phases';
import { inPhaseSpan } from '../telemetry/phase-span';

/**
 * Named steps that are recorded once. A resumed attempt runs its handler from the top, and every
 * recorded phase returns its result without running.
 */
@Injectable()
export class Phases {
  /**
   * Runs `work` in one transaction, which everything that uses the data source joins, and records
   * its result in the same commit. After a serialization failure or a deadlock it runs again.
   */
  transaction<T>(
    name: string,
    work: (manager: EntityManager) => T | Promise<T>,
    options: TransactionOptions = {},
  ): Promise<T> {
    return start(name, (sequence) =>
      sequence.transaction(name, work as (handle: unknown) => T | Promise<T>, options),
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
    return start(name, (sequence) => sequence.call(name, work, options));
  }
}

function start<T>(name: string, run: (sequence: PhaseSequence) => Promise<T>): Promise<T> {
  const sequence = position.getStore()?.sequence;
  if (sequence) return inPhaseSpan(sequence.attempt, String(name), () => run(sequence));
  return Promise.reject(
    new IdempotencyUsageError(
      `Phase "${name}" was started outside an operation. Put @Idempotent() on the handler, or wrap the job in Idempotency.run. If a shared queue runs it for a handler, wrap the job in AsyncLocalStorage.bind.`,
    ),
  );
}
