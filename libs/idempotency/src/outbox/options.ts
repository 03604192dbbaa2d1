import type { Observable } from 'rxjs';
import { IdempotencySetupError } from '../core/errors';
import { BOOLEAN, checkOptions, integer, type Rules } from '../core/option-rules';
import { CONSUMER } from '../inbox/event-id';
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
  /** A function or a RabbitMQ or Kafka client. Without one, `@OnOutboxMessage` methods get messages. */
  publish?: Publish | BrokerClient;
  /** The name under which `publish` is registered. Each name gets every message once. */
  consumer?: string;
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
  consumer: CONSUMER,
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
  if (given.consumer && !given.publish) {
    throw new IdempotencySetupError(
      'The option "consumer" of OutboxModule names "publish", which is not set. A handler takes its name in @OnOutboxMessage.',
    );
  }
  // Each handler holds a connection, and half of pg's default pool stays free for requests.
  return { ...DEFAULTS, concurrency: given.publish ? 1000 : 5, ...given };
}
