/** A response that has been decided on. Faults may still delay or lose it. */
export interface Reply {
  status: number;
  body: object;
  headers?: Record<string, string>;
}

/** An error in the shape that Stripe's SDK understands. */
export function errorReply(status: number, type: string, message: string, more = {}): Reply {
  return { status, body: { error: { type, message, ...more } } };
}

/** A request that is turned away before it has any effect. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
