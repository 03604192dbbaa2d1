import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { HttpAnswer } from '../../core/answer';

/** A response that the application has sent, and that has not left yet. */
export interface HeldResponse {
  status: number;
  headers: OutgoingHttpHeaders;
  /** Missing if it is over the limit. */
  body?: Buffer;
}

/** Resolves when the response may leave, or to the one that leaves in its place. Never rejects. */
export type OnResponse = (held: HeldResponse) => Promise<Required<HeldResponse> | undefined>;

/** The response of one request, on Express or on Fastify. */
export abstract class Responder {
  /** The application has tried to send a second response. */
  protected resent = false;

  constructor(readonly raw: ServerResponse) {}

  abstract headers(): OutgoingHttpHeaders;
  abstract getHeader(name: string): OutgoingHttpHeaders[string];
  abstract setHeader(name: string, value: string | number | string[]): void;
  abstract removeHeader(name: string): void;

  /** Keeps the first response back until `onResponse` has resolved. */
  abstract hold(maxBytes: number, onResponse: OnResponse): void;

  /** Sends a saved answer at once. */
  abstract replay(answer: HttpAnswer): void;

  /** Makes every later send do nothing, where it would otherwise throw into the handler. */
  abstract mute(): void;

  /** Sets a status and some headers, and keeps the other headers. */
  setHead(status: number, headers: OutgoingHttpHeaders): void {
    this.raw.statusCode = status;
    for (const name in headers) {
      if (headers[name] !== undefined) this.setHeader(name, headers[name]);
    }
  }

  /** Sets a status and these headers only. */
  protected replaceHead({ status, headers }: HeldResponse): void {
    for (const name in this.headers()) this.removeHeader(name);
    this.setHead(status, headers);
  }
}

const NEVER_SAVED = new RegExp(
  `^(${[
    'set-cookie2?',
    // Hop by hop, or about this one transfer.
    'connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|date|content-length',
    // Set afresh for each retry.
    'access-control-.*|(x-)?(request|correlation|trace)-id|traceparent|tracestate',
  ].join('|')})$`,
);

/** They describe the body, so they belong to it even where a middleware had set the same value. */
const OF_THE_BODY = /^content-(type|language|location|disposition)$/;

/** The headers of an answer: those set after the claim, less what belongs to one exchange. */
export function savedHeaders(
  before: OutgoingHttpHeaders,
  after: OutgoingHttpHeaders,
): HttpAnswer['headers'] {
  const saved: HttpAnswer['headers'] = {};
  for (const name in after) {
    const value = after[name];
    if (value === undefined || NEVER_SAVED.test(name)) continue;
    if (value === before[name] && !OF_THE_BODY.test(name)) continue;
    saved[name] = Array.isArray(value) ? value : String(value);
  }
  return saved;
}
