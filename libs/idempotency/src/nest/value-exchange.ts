// What mutations and message handlers share: their answer is a value or an error.

import { type ExecutionContext, HttpException } from '@nestjs/common';
import { catchError, defer, finalize, from, mergeAll, NEVER, Observable } from 'rxjs';
import type { Outcome } from '../core/answer';
import { answerOf, Attempt, claim, repeat, type Replay } from '../core/attempt';
import { isClientError } from '../core/policy';
import type { Runtime } from '../core/runtime';
import type { OperationRequest } from '../core/store';
import { IdempotencyException, IdempotencyOutcomeUnknownException } from './exceptions';
import { type Passage, passageOf, withoutValue } from './outer-interceptors';

/** The field by which a saved answer is known to be a carried error. This is a stored format. */
const CARRIED = 'payonce:carried';

/** What a transport's own kind of error says, as data. */
export interface ErrorContent {
  /** The HTTP status that it names, if any. */
  status: unknown;
  data: unknown;
}

/** How a transport's callers expect values and errors. */
export interface Dialect {
  /** The replies that a handler's value stands for. */
  replies(value: unknown): unknown[];
  /** Nothing for an error that is not of the transport's own kind. */
  read(error: unknown): ErrorContent | undefined;
  rebuild(data: never): Error;
  /** One of the library's refusals, in a form whose `code` reaches the caller. */
  refuse(refusal: IdempotencyException): Error;
}

/** Takes a transport's own error through the error policy, which knows errors by their status. */
class CarriedError extends HttpException {
  constructor(
    readonly original: Error,
    { status, data }: ErrorContent,
  ) {
    const named = Number.isInteger(status) && Number(status) >= 400 && Number(status) < 600;
    super({ [CARRIED]: data, message: original.message }, named ? Number(status) : 500);
  }
}

/**
 * One mutation or message. As over HTTP, its answer is what comes out of the application's
 * interceptors, so that a replay need not pass them again.
 */
export class ValueExchange {
  private isUnsubscribed = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly context: ExecutionContext,
    private readonly dialect: Dialect,
  ) {}

  /** Gives the application's interceptors what `work` resolves to or throws. */
  serve(work: () => Promise<Observable<unknown>>): Observable<unknown> {
    return defer(work).pipe(
      catchError((error: unknown) => {
        throw this.present(error);
      }),
      mergeAll(),
      finalize(() => (this.isUnsubscribed = true)),
    );
  }

  /**
   * Replays the operation, or runs its handler. Resolves to what the interceptors get.
   *
   * @param isEvent Nobody gets its replies, so its attempt ends before the interceptors do.
   */
  async run(
    request: OperationRequest,
    handler: () => Promise<unknown>,
    isEvent = false,
  ): Promise<Observable<unknown>> {
    const passage = isEvent ? undefined : passageOf(this.context);
    await passage?.endAttempt?.();
    const attempt = await claim(this.runtime, showingOriginals(request));
    if (!(attempt instanceof Attempt)) return this.replay(attempt);
    if (this.isLeftBy(passage)) {
      await attempt.end({ status: 503 });
      return NEVER;
    }

    if (passage) passage.finish = (output) => Promise.resolve(this.whileRunning(attempt, output));
    const outcome = await attempt.run(() =>
      handler().catch((error: unknown) => Promise.reject(this.carry(error) as Error)),
    );
    if (this.isLeftBy(passage)) {
      await keepForRetry(attempt, outcome);
      return NEVER;
    }
    if (passage && !outcome.failed) return this.passOn(attempt, outcome, passage);

    if (passage) passage.finish = undefined;
    await this.end(attempt, outcome);
    if (outcome.failed) throw outcome.error;
    return from(this.dialect.replies(outcome.value));
  }

  /** Whether an outer interceptor has stopped waiting, as a timeout does. */
  private isLeftBy(passage: Passage | undefined): boolean {
    return !!passage && (this.isUnsubscribed || !!passage.isOver);
  }

  private replay(saved: Replay): Observable<unknown> {
    const value = repeat(this.runtime, saved);
    if (saved.kind === 'outcome' && saved.isReplies) {
      return withoutValue(this.context, value as unknown[]);
    }
    // It is the handler's own value, which may hold fields that a serializer has yet to hide.
    return from(this.dialect.replies(value));
  }

  /** Sends a value through the interceptors, and ends the attempt with what they make of it. */
  private passOn(
    attempt: Attempt,
    outcome: { failed: false; value: unknown },
    passage: Passage,
  ): Observable<unknown> {
    const giveWay = (): Promise<void> => {
      passage.endAttempt = passage.finish = undefined;
      return keepForRetry(attempt, outcome);
    };
    passage.endAttempt = giveWay;
    passage.finish = async (output) => {
      try {
        await (output.failed ? giveWay() : this.end(attempt, outcome, output.value));
        return output;
      } catch (refusal) {
        return { failed: true, error: this.present(refusal) };
      }
    };
    const replies = from(this.dialect.replies(outcome.value));
    return new Observable((pipeline) => attempt.continue(() => replies.subscribe(pipeline)));
  }

  /** Throws a refusal if the caller must get that instead. */
  private async end(attempt: Attempt, outcome: Outcome, replies?: unknown[]): Promise<void> {
    const response = { ...attempt.responseTo(outcome), precedesFilters: true };
    const refusal = await attempt.end({ ...response, answer: answerOf(attempt, outcome, replies) });
    if (!refusal) return;
    // Nest would have logged it, had it got that far.
    if (response.error instanceof Error && !(response.error instanceof HttpException)) {
      this.runtime.log.error(response.error.stack ?? 'Error');
    }
    throw refusal;
  }

  /** The handler goes on, so its caller must not be told that it has failed. */
  private whileRunning(attempt: Attempt, output: Outcome<unknown[]>): Outcome<unknown[]> {
    if (!output.failed || attempt.settings.transactional) return output;
    const { status } = attempt.responseTo({ failed: true, error: this.carry(output.error) });
    if (!isClientError(status)) return output;
    return { failed: true, error: this.present(new IdempotencyOutcomeUnknownException()) };
  }

  private carry(error: unknown): unknown {
    const content = this.dialect.read(error);
    return content ? new CarriedError(error as Error, content) : error;
  }

  /** The error as the application's filters, and then the caller, should get it. */
  private present(error: unknown): unknown {
    if (error instanceof CarriedError) return error.original;
    if (error instanceof IdempotencyException) {
      this.runtime.events.emit('refused', { code: error.code });
      return this.dialect.refuse(error);
    }
    const response = error instanceof HttpException ? error.getResponse() : undefined;
    return typeof response === 'object' && CARRIED in response
      ? this.dialect.rebuild(response[CARRIED] as never)
      : error;
  }
}

/** The caller has got something else. A retry gets this outcome, unless a rollback can undo it. */
async function keepForRetry(attempt: Attempt, outcome: Outcome): Promise<void> {
  if (attempt.settings.transactional) await attempt.rollBack();
  await attempt.end({ ...attempt.responseTo(outcome), outcome });
}

/** `saveIf` is asked about the error that the handler threw. */
function showingOriginals(request: OperationRequest): OperationRequest {
  const { saveIf } = request.settings;
  if (!saveIf) return request;
  const ask: typeof saveIf = ({ status, error }) =>
    saveIf({ status, error: error instanceof CarriedError ? error.original : error });
  return { ...request, settings: { ...request.settings, saveIf: ask } };
}
