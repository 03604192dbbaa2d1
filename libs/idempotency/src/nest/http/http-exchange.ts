import type { CallHandler } from '@nestjs/common';
import type { OutgoingHttpHeaders } from 'node:http';
import { lastValueFrom, type Subscriber } from 'rxjs';
import type { Answer, HttpAnswer, Outcome } from '../../core/answer';
import type { Attempt, Response } from '../../core/attempt';
import type { IdempotencyEvents } from '../../core/events';
import { isClientError } from '../../core/policy';
import { within } from '../../core/timing';
import { IdempotencyException, IdempotencyOutcomeUnknownException } from '../exceptions';
import type { Route } from '../internals';
import type { HttpRequest } from './request';
import { type HeldResponse, type OnResponse, type Responder, savedHeaders } from './responder';

/** How long an error response that is not the answer waits, so that a quick retry finds the key. */
const END_FIRST_MS = 250;

const PROBLEM_JSON = 'application/problem+json';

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
  /** An outer interceptor stopped waiting while the handler was at work, as a timeout does. */
  private wasLeft = false;

  constructor(
    private readonly attempt: Attempt,
    private readonly responder: Responder,
    private readonly route: Route,
    private readonly refusals: Refusals,
  ) {
    this.headersAtClaim = responder.headers();
  }

  /** Runs the handler, and passes its outcome on to the rest of Nest's pipeline. */
  start(next: CallHandler, pipeline: Subscriber<unknown>): void {
    const { attempt } = this;
    this.responder.hold(attempt.settings.maxAnswerBytes, (held) => this.onResponse(held));
    this.handled = attempt
      .run(
        () => lastValueFrom<unknown, undefined>(next.handle(), { defaultValue: undefined }),
        (kept: KeptValue) => this.restore(kept),
      )
      .then((outcome) => this.onOutcome(outcome, pipeline));
    pipeline.add(() => {
      this.wasLeft = !this.outcome;
      if (this.wasLeft) void this.endWhenHandled();
    });
  }

  /** Ends the attempt of a handler that has ended, so that an outer `retry()` gets a new one. */
  async giveWay(): Promise<void> {
    this.wasLeft = false;
    this.responder.removeHeader('retry-after');
    if (this.outcome) await this.endWhenHandled();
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
    this.attempt.continue(() => {
      pipeline.next(outcome.value);
      pipeline.complete();
    });
  }

  private async onResponse(held: HeldResponse): ReturnType<OnResponse> {
    const { attempt, outcome } = this;
    const { status } = held;
    if (!outcome) this.responder.mute();
    if (this.decided) return this.wasLeft ? this.inPlaceOfTimeout(status) : undefined;

    const error = outcome?.failed ? outcome.error : undefined;
    const own = this.isOwn(status) ? { status, error, answer: this.answerOf(held) } : undefined;
    // A handler that has sent "try again" may still be at work, so its lease outlasts the response.
    if (own && (outcome || status < 400 || attempt.verdictOn(own) !== 'release')) {
      this.decided = true;
      const refusal = await attempt.end(own);
      return refusal && this.refusals.render(refusal, this.headersAtClaim);
    }
    await within(END_FIRST_MS, this.endWhenHandled(own));
    return (own ?? outcome) ? undefined : this.inPlaceOfTimeout(status);
  }

  /** The handler goes on, so its client must not be told that the request has failed. */
  private inPlaceOfTimeout(status: number): Required<HeldResponse> | undefined {
    if (!isClientError(status) || this.attempt.settings.transactional) return undefined;
    return this.refusals.render(new IdempotencyOutcomeUnknownException(), this.headersAtClaim);
  }

  /** Whether the response comes from the handler, and not from a timeout or a failure around it. */
  private isOwn(status: number): boolean {
    const { outcome } = this;
    const { sendsItself } = this.route;
    if (outcome?.failed) return true;
    if (outcome && !sendsItself) return status < 400 || status === this.headAtReturn?.status;
    if (this.attempt.isCaller) return true;
    // A callback can lose the handler's context, so what no timeout would send counts as well.
    return sendsItself && status < 500 && status !== 408;
  }

  /** Keeps the lease until the handler has settled, and then keeps its outcome for the retry. */
  private async endWhenHandled(sent?: Response): Promise<void> {
    if (this.decided) return;
    this.decided = true;
    const { attempt } = this;
    if (attempt.settings.transactional) void attempt.rollBack();
    await this.handled;
    const outcome = this.outcome!;
    await attempt.end(sent ?? { ...attempt.responseTo(outcome), outcome: this.toKeep(outcome) });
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

  /** Nothing if the status that the handler set is not known: a decline could pass for a success. */
  private toKeep(outcome: Outcome): Outcome<KeptValue> | undefined {
    const { route, headAtReturn } = this;
    if (outcome.failed) return outcome;
    if (route.sendsItself || (route.setsHead && !headAtReturn)) return undefined;
    const kept: KeptValue = { value: outcome.value };
    if (headAtReturn) {
      const headers = savedHeaders(this.headersAtClaim, headAtReturn.headers);
      kept.head = { status: headAtReturn.status, headers };
    }
    return { failed: false, value: kept };
  }

  private restore({ value, head }: KeptValue): unknown {
    if (head) this.responder.setHead(head.status, head.headers);
    return value;
  }
}

/** Puts the library's exceptions into the form that one request asks for. */
export class Refusals {
  constructor(
    private readonly request: HttpRequest,
    private readonly responder: Responder,
    private readonly events: IdempotencyEvents,
  ) {}

  /** Sets the headers for an error that is on its way to the application's filters. */
  announce(error: unknown): unknown {
    const { responder } = this;
    if (error instanceof IdempotencyException && !responder.raw.headersSent) {
      responder.setHead(responder.raw.statusCode, this.prepare(error));
    }
    return error;
  }

  /** The whole response, for a refusal that comes too late for the filters. */
  render(error: Error, before: OutgoingHttpHeaders): Required<HeldResponse> {
    const refusal = error as IdempotencyException;
    const json = { 'content-type': 'application/json; charset=utf-8' };
    const headers = { ...before, ...json, ...this.prepare(refusal) };
    const body = Buffer.from(JSON.stringify(refusal.getResponse()));
    return {
      status: refusal.getStatus(),
      headers: { ...headers, 'content-length': body.length },
      body,
    };
  }

  private prepare(refusal: IdempotencyException): OutgoingHttpHeaders {
    this.events.emit('refused', { code: refusal.code });
    const headers = { 'retry-after': refusal.retryAfterSeconds?.toString() };
    if (!this.request.headers.accept?.toLowerCase().includes(PROBLEM_JSON)) return headers;
    refusal.useProblemDetails();
    return { ...headers, 'content-type': PROBLEM_JSON };
  }
}
