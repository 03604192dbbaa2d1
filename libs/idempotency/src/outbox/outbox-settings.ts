import type { Observable } from 'rxjs';
import { BOOLEAN, checkOptions, integer, type Rules } from '../core/option-rules';
import type { OutboxMessage } from './message';

/** Hands a message to a broker. What it returns is awaited, and must end with the confirmation. */
export type Publish = (message: OutboxMessage) => unknown;

/** Nest's `ClientProxy`, by its shape, so that only those who use one need its package. */
export interface BrokerClient {
  connect(): Promise<unknown>;
  emit(pattern: unknown, data: unknown): Observable<unknown>;
  close(): unknown;
}

/** The options of `OutboxModule`. */
export interface OutboxOptions {
  /** A function or a Nest `ClientProxy`. Without one, messages go to `@OnOutboxMessage` methods. */
  publish?: Publish | BrokerClient;
  /** With `false` this instance adds messages, and leaves their delivery to others. */
  relay?: boolean;
  /** How many deliveries run at once. Default: 1,000 with `publish`, and 5 without. */
  concurrency?: number;
  /** How often the relay looks for messages that other instances have added. Default: 250. */
  intervalMs?: number;
  /** How long the messages of a relay that has died wait for another. Default: 30,000. */
  leaseMs?: number;
  /** After this long a delivery has failed. Default: 30,000. */
  timeoutMs?: number;
  /** How many failures make a dead letter. Those of an outage do not count. Default: 15. */
  maxAttempts?: number;
  /** The wait after the first failure. It doubles with each one. Default: 1,000. */
  minDelayMs?: number;
  /** The longest wait. Default: one hour. */
  maxDelayMs?: number;
}

const DEFAULTS = {
  relay: true,
  intervalMs: 250,
  leaseMs: 30_000,
  timeoutMs: 30_000,
  maxAttempts: 15, // About three hours: time to deploy a fix.
  minDelayMs: 1000,
  maxDelayMs: 3_600_000,
};

const RULES: Rules<OutboxOptions> = {
  publish: {
    accepts: (value) => typeof value === 'function' || 'emit' in Object(value),
    expected: 'a function or a ClientProxy',
  },
  relay: BOOLEAN,
  concurrency: integer(1, 10_000),
  intervalMs: integer(1),
  leaseMs: integer(1),
  timeoutMs: integer(1),
  maxAttempts: integer(1),
  minDelayMs: integer(1),
  maxDelayMs: integer(1),
};

/** The token of the outbox's settings. */
export const OUTBOX_SETTINGS = Symbol('OutboxSettings');

/** The outbox's options, checked, with the defaults filled in. */
export type OutboxSettings = OutboxOptions & typeof DEFAULTS & { concurrency: number };

/** Throws on a wrong option. */
export function outboxSettings(options: OutboxOptions = {}): OutboxSettings {
  const given = checkOptions('OutboxModule', options, RULES);
  // Each handler holds a connection, and half of pg's default pool stays free for requests.
  return { ...DEFAULTS, concurrency: given.publish ? 1000 : 5, ...given };
}
