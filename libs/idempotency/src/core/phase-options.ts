import { IdempotencyUsageError } from './errors';
import { checkOptions, FUNCTION, integer, type Rules } from './option-rules';
import type { Isolation } from '../nest/options';
import { ISOLATION, LONG_TIME } from '../nest/settings';

/** The options of `phases.transaction`. */
export interface TransactionOptions {
  /** Default: the handler's `isolation`, or else the database's. */
  isolation?: Isolation;
}

/** What a call to a provider gets. */
export interface CallContext {
  /** The provider's idempotency key, shaped like a UUID. It is the same on every attempt. */
  key: string;
  /** Aborts at the timeout, or when the attempt loses its lease. */
  signal: AbortSignal;
  /**
   * An earlier send may have taken effect. A refusal that the provider gives before it looks at the
   * key, such as a 400, is then no verdict.
   */
  isRepeat: boolean;
}

/** What a provider says about a call that may have reached it. */
export type Inquiry<T> =
  { status: 'found'; result: T } | { status: 'pending' } | { status: 'not_found' };

/** The options of `phases.call`. */
export interface CallOptions<T> {
  /** For a provider without idempotency keys: asks what became of an earlier send. */
  inquire?: (context: CallContext) => Inquiry<T> | Promise<Inquiry<T>>;
  /** After this the outcome is unknown. Default: 60,000. */
  timeoutMs?: number;
  /** How long after a send's deadline it may still arrive. Default: 5 minutes. */
  settleMs?: number;
  /** How long after the first send the provider still knows the key. Default: 5 hours. */
  keyLifetimeMs?: number;
}

/** The options of a call that sets none. */
export const CALL_DEFAULTS = {
  timeoutMs: 60_000,
  settleMs: 5 * 60_000,
  keyLifetimeMs: 5 * 3_600_000, // PayPal forgets an order's key after 6.
};

const CALL_RULES: Rules<CallOptions<unknown>> = {
  inquire: FUNCTION,
  timeoutMs: integer(1),
  settleMs: integer(0),
  keyLifetimeMs: LONG_TIME,
};

/** The options of a call, with the defaults filled in. */
export type CallSettings<T> = CallOptions<T> & typeof CALL_DEFAULTS;

/** Checks the options of a call. */
export function callSettings<T>(name: string, options: CallOptions<T>): CallSettings<T> {
  return {
    ...CALL_DEFAULTS,
    ...check<CallOptions<T>>(name, options, CALL_RULES),
  };
}

/** Checks the options of a transaction. */
export function transactionSettings(name: string, options: TransactionOptions): TransactionOptions {
  return check(name, options, { isolation: ISOLATION });
}

/** They are checked in a running operation, which must not save the error as its answer. */
function check<Options extends object>(
  name: string,
  options: Options,
  rules: Rules<Options>,
): Options {
  try {
    return checkOptions(`phase "${name}"`, options, rules);
  } catch (error) {
    throw new IdempotencyUsageError((error as Error).message);
  }
}
