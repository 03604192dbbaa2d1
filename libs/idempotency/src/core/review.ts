import { HttpException, Logger } from '@nestjs/common';
import { IdempotencyUsageError } from './errors';
import {
  IdempotencyAnswerNotKeptException,
  IdempotencyException,
  IdempotencyKeyInUseException,
  IdempotencyOutcomeUnknownException,
} from '../nest/exceptions';
import type { Attempt } from './attempt';
import { type History, isNeverSaved, judge, responseOf } from './error-policy';
import type { Outcome } from './operation';

const logger = new Logger('Idempotency');

/** What the error policy needs to know about an attempt. */
export function historyOf({ number, journal, progress }: Attempt): History {
  return {
    untouched: number === 1 && !journal.isUsed,
    callSent: progress.callSent,
    troubled: progress.trouble !== undefined || progress.unreached.size > 0,
  };
}

/** Replaces a handler's outcome where it would mislead the client. It comes before any filter. */
export function review<T>(attempt: Attempt, outcome: Outcome<T>): Outcome<T> {
  const { progress, settings, lease } = attempt;
  if (progress.thrown && progress.callSent) progress.note({ error: progress.thrown.error });
  if (progress.unreached.size > 0 && !progress.trouble && seemsFinal(outcome)) {
    progress.note({ error: strayed(attempt, 'the handler ended'), parks: true });
  }

  if (progress.trouble) return refuse(attempt, progress.trouble.error);
  if (lease.isLost) return refuse(attempt, new IdempotencyKeyInUseException());
  if (!outcome.failed || !progress.callSent || seemsFinal(outcome, true)) return outcome;
  // `saveIf` is asked later, about the status that the filters give.
  return settings.saveIf && !isNeverSaved(outcome.error) ? outcome : refuse(attempt, outcome.error);
}

/** The error of an attempt that does not follow the records of the earlier ones. */
export function strayed({ progress }: Attempt, how: string): IdempotencyUsageError {
  const [missed] = progress.unreached;
  return new IdempotencyUsageError(
    `Phase "${missed}" is recorded, but ${how} without reaching it. While operations are open, a handler must keep its phases' names and order, and take its decisions inside phases.`,
  );
}

function seemsFinal(outcome: Outcome, callSent = false): boolean {
  return judge(responseOf(outcome), { untouched: false, callSent, troubled: false }) === 'save';
}

function refuse({ progress, state }: Attempt, error: unknown): Outcome<never> {
  const parks = progress.trouble?.parks ?? false;
  if (!parks && !progress.callSent) return { failed: true, error };
  if (error instanceof IdempotencyOutcomeUnknownException) return { failed: true, error };

  // Nest would have logged it, had it got that far.
  if (!(error instanceof HttpException)) logger.error((error as Partial<Error>).stack ?? 'Error');
  const Refusal: new (cause: unknown) => IdempotencyException =
    parks && state === 'completed'
      ? IdempotencyAnswerNotKeptException
      : IdempotencyOutcomeUnknownException;
  return { failed: true, error: new Refusal(error) };
}
