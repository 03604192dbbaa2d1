import { BOOLEAN, FUNCTION, integer, type Rules, text } from './option-rules';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const CENTURY_MS = 36_500 * DAY_MS;

/** A PostgreSQL isolation level, spelt as in SQL. */
export type Isolation = 'READ UNCOMMITTED' | 'READ COMMITTED' | 'REPEATABLE READ' | 'SERIALIZABLE';

/** How an operation runs, whatever started it. */
export interface OperationOptions {
  /** How long an attempt's right to run lasts without a renewal. Default: 30,000. */
  leaseMs?: number;
  /** How long a finished operation's answer is kept. Default: 72 hours. */
  retentionMs?: number;
  /** How long its retries get 410 after that. Default: 400 days, or 0 if `retentionMs` is set. */
  tombstoneMs?: number;
  /** How long a concurrent duplicate waits for the answer before it gets 409. Default: 0. */
  waitMs?: number;
  /** Decides whether a failure is the operation's final answer, in place of the error policy. */
  saveIf?: (outcome: { status: number; error: unknown }) => boolean;
  /** Commits the handler's writes and its answer together. Default: `false`. */
  transactional?: boolean;
  /** The isolation level of that transaction, and of phases. Default: the database's. */
  isolation?: Isolation;
  /**
   * `true`: the handler's effects may happen again, so they are not watched. `false`: it has
   * effects that cannot be seen, such as on Redis or a file, so it never runs a second time.
   * Default: it runs again only if it has committed no write and sent no request without its key.
   */
  repeatable?: boolean;
  /** How long after the first send a provider still knows a key. Default: 25 minutes. */
  keyLifetimeMs?: number;
  /** A larger answer is sent but not kept, and its retries get 410. Default: 4 MiB. */
  maxAnswerBytes?: number;
}

/** Carries what a request knows, such as its tenant, into the attempts of the completer. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- only the application knows it
export interface ContextOptions<Data = any> {
  /** Called when a `@Resumable` method is entered. Its result is stored like the arguments. */
  save: () => Data;
  /** Calls `run` in that context. `data` is `undefined` if it was not saved when the operation began. */
  restore: (
    data: Data | undefined,
    run: () => Promise<unknown>,
    operation: { scope: string; key: string },
  ) => unknown;
}

/** The options of an operation that sets none. */
export const OPERATION_DEFAULTS = {
  leaseMs: 30_000,
  retentionMs: 3 * DAY_MS, // Outlasts a weekend, and a client's 48-hour horizon.
  waitMs: 0,
  transactional: false,
  keyLifetimeMs: 25 * MINUTE_MS, // Qonto forgets a key after 30, and Mollie after 60.
  maxAnswerBytes: 4 * 1024 * 1024,
};

/** How an operation runs, with the defaults filled in. Without `tombstoneMs` it is 400 days. */
export type OperationSettings = OperationOptions & typeof OPERATION_DEFAULTS;

/** The option is an isolation level. */
export const ISOLATION = text(
  /^(READ UNCOMMITTED|READ COMMITTED|REPEATABLE READ|SERIALIZABLE)$/,
  `'READ COMMITTED', 'REPEATABLE READ' or 'SERIALIZABLE'`,
);

/** The option is a time that the database counts, so it may exceed a timer's. */
export const LONG_TIME = integer(1, CENTURY_MS);

/** What each option of an operation must be. */
export const OPERATION_RULES: Rules<OperationOptions> = {
  leaseMs: integer(1),
  retentionMs: LONG_TIME,
  tombstoneMs: integer(0, CENTURY_MS),
  waitMs: integer(0),
  saveIf: FUNCTION,
  transactional: BOOLEAN,
  isolation: ISOLATION,
  repeatable: BOOLEAN,
  keyLifetimeMs: LONG_TIME,
  maxAnswerBytes: integer(1, 128 * 1024 * 1024),
};

/** Lays options over settings. Who sets a retention and no tombstone wants the key to expire. */
export function override<Settings extends OperationSettings>(
  settings: Settings,
  options: Partial<Settings>,
): Settings {
  const merged = { ...settings, ...options };
  if (options.retentionMs !== undefined) merged.tombstoneMs ??= 0;
  return merged;
}
