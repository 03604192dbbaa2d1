import type { OutgoingHttpHeaders } from 'node:http';
import { IdempotencyException } from '../exceptions';
import type { IdempotencyEvents } from '../../core/events';
import type { HttpRequest } from './request';
import type { HeldResponse, Responder } from './responder';

const PROBLEM_JSON = 'application/problem+json';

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
