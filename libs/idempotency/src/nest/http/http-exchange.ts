import type { CallHandler } from '@nestjs/common';
import type { OutgoingHttpHeaders } from 'node:http';
import { lastValueFrom, type Subscriber } from 'rxjs';
import { within } from '../../core/time-limit';
import type { Answer, HttpAnswer } from '../../core/answer';
import type { Attempt } from '../../core/attempt';
import { attemptContext } from '../../core/attempt-context';
import type { Endings } from '../../core/endings';
import type { Outcome } from '../../core/operation';
import type { Refusals } from './refusals';
import type { HeldResponse, OnResponse, Responder } from './responder';
import type { Route } from './route';
import { savedHeaders } from './saved-headers';

/** How long an error response that is not the answer waits, so that a quick retry finds the key. */
const SETTLE_FIRST_MS = 250;

/** A handler's value, with what it set on the response, kept for a retry. This is a stored format. */
interface KeptValue {
  value: unknown;
  head?: Omit<HttpAnswer, 'body'>;
}

/**
 * One attempt of one request. It joins two things that can come in either order: the handler's
 * outcome, and the response, which may be the handler's or that of something that answered for it.
 */
export class HttpExchange {
  private readonly headersAtClaim: OutgoingHttpHeaders;
  private handled!: Promise<void>;
  private outcome?: Outcome;
  /** The status and headers that the handler left, unless it had been answered for by then. */
  private headAtReturn?: Omit<HeldResponse, 'body'>;
  /** Whether the end of the attempt has been decided, or no longer depends on the response. */
  private decided = false;

  constructor(
    private readonly attempt: Attempt,
    private readonly responder: Responder,
    private readonly route: Route,
    private readonly endings: Endings,
    private readonly refusals: Refusals,
  ) {
    this.headersAtClaim = responder.headers();
  }

  /** Runs the handler, and passes its outcome on to the rest of Nest's pipeline. */
  start(next: CallHandler, pipeline: Subscriber<unknown>): void {
    const { attempt } = this;
    this.responder.hold(attempt.settings.maxAnswerBytes, (held) => this.onResponse(held));
    const kept = attempt.keptHandler();
    const handler = kept
      ? () => this.restore(kept() as KeptValue)
      : () => lastValueFrom(next.handle(), { defaultValue: undefined });
    this.handled = attempt.run(handler).then((outcome) => this.onOutcome(outcome, pipeline));

    // An outer interceptor has stopped waiting, as a timeout does.
    pipeline.add(() => void (this.outcome ?? this.endWhenHandled()));
  }

  private onOutcome(outcome: Outcome, pipeline: Subscriber<unknown>): void {
    const { raw } = this.responder;
    this.outcome = outcome;
    if (!this.decided) {
      const headers = this.route.setsHead ? this.responder.headers() : this.headersAtClaim;
      this.headAtReturn = { status: raw.statusCode, headers };
    }
    if (pipeline.closed) return;
    if (raw.closed) this.onHangUp();
    else raw.once('close', () => this.onHangUp());

    if (outcome.failed) return pipeline.error(this.refusals.announce(outcome.error));
    const emit = (): void => {
      pipeline.next(outcome.value);
      pipeline.complete();
    };
    // Outer interceptors that query on the way out join the handler's transaction.
    if (this.attempt.unit) this.attempt.unit.run(emit);
    else emit();
  }

  private async onResponse(held: HeldResponse): ReturnType<OnResponse> {
    const { outcome } = this;
    if (!outcome) this.responder.mute();
    if (this.decided) return undefined;

    const { status } = held;
    const isOwn = this.isOwn(status);
    // A handler that has sent "try again" may still be at work, so its lease outlasts the response.
    if (
      isOwn &&
      (outcome || status < 400 || this.endings.judge(this.attempt, { status }) !== 'release')
    ) {
      this.decided = true;
      if (!outcome) await this.attempt.conclude({ failed: false, value: undefined });
      const response = { status, error: outcome?.failed ? outcome.error : undefined };
      const refusal = await this.endings.answer(this.attempt, response, this.answerOf(held));
      return refusal && this.refusals.render(refusal, this.headersAtClaim);
    }
    await within(SETTLE_FIRST_MS, this.endWhenHandled(isOwn));
    return undefined;
  }

  /** Whether the response comes from the handler, and not from a timeout or a failure around it. */
  private isOwn(status: number): boolean {
    const { outcome } = this;
    const { sendsItself } = this.route;
    if (outcome?.failed) return true;
    if (outcome && !sendsItself) return status < 400 || status === this.headAtReturn?.status;
    if (attemptContext.getStore()?.attempt === this.attempt) return true;
    // A callback can lose the handler's context, so what no timeout would send counts as well.
    return sendsItself && status < 500 && status !== 408;
  }

  /** Keeps the lease until the handler has settled, and then keeps its outcome for the retry. */
  private async endWhenHandled(sentOwnError = false): Promise<void> {
    if (this.decided) return;
    this.decided = true;
    const { attempt, endings, route } = this;
    if (attempt.settings.transactional) void attempt.rollBack();
    await this.handled;

    const outcome = this.outcome!;
    if (sentOwnError) return endings.release(attempt);
    if (outcome.failed) return endings.keepForRetry(attempt, outcome);
    // Without the status that the handler set, a decline could come back as a success.
    const isWhole = !route.sendsItself && (!route.setsHead || this.headAtReturn);
    if (isWhole) {
      return endings.keepForRetry(attempt, { failed: false, value: this.keep(outcome.value) });
    }
    const canRunAgain = attempt.journal.isUsed && !attempt.settings.transactional;
    return canRunAgain ? endings.complete(attempt, outcome) : endings.forget(attempt);
  }

  /** A handler or a stream may never finish a response that nobody reads. */
  private onHangUp(): void {
    if (this.decided) return;
    setTimeout(() => void this.endWhenHandled(), this.attempt.settings.leaseMs / 3).unref();
  }

  private answerOf({ status, headers, body }: HeldResponse): Answer {
    if (!body) return { kind: 'not_kept' };
    return { kind: 'http', status, headers: savedHeaders(this.headersAtClaim, headers), body };
  }

  private keep(value: unknown): KeptValue {
    if (!this.headAtReturn) return { value };
    const { status, headers } = this.headAtReturn;
    return { value, head: { status, headers: savedHeaders(this.headersAtClaim, headers) } };
  }

  private restore({ value, head }: KeptValue): unknown {
    if (head) this.responder.setHead(head.status, head.headers);
    return value;
  }
}
