/** What is known of an intent. Show `unknown` as "being checked", never as a failure. */
export type Outcome = 'succeeded' | 'failed' | 'unknown';

/** The options of `fetch`, and those that make the request safe to repeat. */
export interface SendOnceOptions extends RequestInit {
  /** The intent's key. Every attempt carries it unchanged in `Idempotency-Key`. */
  key: string;
  /** How long one attempt or one poll may take, the response's body included. Default: 30,000. */
  timeoutMs?: number;
  /** How often the request is sent at most, and then how often `status` is asked. Default: 12. */
  attempts?: number;
  /** When the intent was made. After 48 hours the server may forget its key, so nothing is sent. */
  createdAt?: Date | string | number;
  /** Looks the outcome up when sending has not settled it. A throw counts as `unknown`. */
  status?: (context: { signal: AbortSignal }) => Outcome | Promise<Outcome>;
}

/** How a call of `sendOnce` ended. */
export interface SendOnceResult {
  outcome: Outcome;
  /** The last whole response, unread. Absent if none came, or if `status` gave the outcome. */
  response?: Response;
}

/** The options of one call, checked and with their defaults. */
export interface Settings extends Pick<SendOnceOptions, 'key' | 'status'> {
  timeoutMs: number;
  attempts: number;
  /** The time after which nothing is sent. */
  sendUntil: number;
  init: RequestInit;
}

/** A day less than the server's default retention, which leaves room for a wrong clock. */
const HORIZON_MS = 48 * 3_600_000;

/** The waits between so many come to 37 seconds at least: more than a dead instance's lease. */
const ATTEMPTS = 12;

/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Applies the defaults, and refuses options that would make retries unsafe. */
export function settingsOf(options: SendOnceOptions): Settings {
  const { key, timeoutMs = 30_000, attempts = ATTEMPTS, createdAt, status, ...init } = options;
  const sendUntil = new Date(createdAt ?? Date.now()).getTime() + HORIZON_MS;
  demand(typeof key === 'string' && key !== '', 'key', 'the key that was made with the intent');
  demand(timeoutMs > 0 && timeoutMs <= LONGEST_TIMER_MS, 'timeoutMs', 'between 1 and 2^31 - 1');
  demand(Number.isInteger(attempts) && attempts > 0, 'attempts', 'a whole number above 0');
  demand(!Number.isNaN(sendUntil), 'createdAt', 'a Date, an ISO 8601 string or milliseconds');
  demand(!status || typeof status === 'function', 'status', 'a function that gives the outcome');
  return { key, timeoutMs, attempts, sendUntil, status, init };
}

function demand(holds: boolean, option: string, wanted: string): void {
  if (!holds) throw new TypeError(`sendOnce: "${option}" must be ${wanted}.`);
}
