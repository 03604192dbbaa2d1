import type { OutgoingHttpHeaders } from 'node:http';
import type { HttpAnswer } from '../../core/answer';

const NEVER_SAVED = new RegExp(
  `^(${[
    'set-cookie2?',
    // Hop by hop, or about this one transfer.
    'connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|date|content-length',
    // Set afresh for each retry.
    'access-control-.*|(x-)?(request|correlation|trace)-id|traceparent|tracestate',
  ].join('|')})$`,
);

/** The headers of an answer: those set after the claim, less what belongs to one exchange. */
export function savedHeaders(
  before: OutgoingHttpHeaders,
  after: OutgoingHttpHeaders,
): HttpAnswer['headers'] {
  const saved: HttpAnswer['headers'] = {};
  for (const name in after) {
    const value = after[name];
    if (value === undefined || value === before[name] || NEVER_SAVED.test(name)) continue;
    saved[name] = Array.isArray(value) ? value : String(value);
  }
  return saved;
}
