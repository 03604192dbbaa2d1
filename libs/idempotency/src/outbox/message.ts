import { IdempotencyUsageError } from '../core/errors';
import { type Identifier, identifierProblem } from '../core/identifier';
import { text } from '../core/option-rules';

/** The option is a topic. 249 characters are the most that Kafka takes. */
export const TOPIC = text(/^[\x20-\x7e]{1,249}$/, '1 to 249 printable ASCII characters');

/** What `Outbox.add` takes. */
export interface NewOutboxMessage<Payload = unknown> {
  topic: string;
  /** Messages with one key are delivered in the order of their commits, whatever their topics. */
  key?: Identifier;
  /** What a phase may return: plain data, `Date`, `bigint`, `Buffer`, entities and `classes`. */
  payload: Payload;
  headers?: Record<string, string>;
}

/** What a handler or a publisher gets. */
export interface OutboxMessage<Payload = unknown> {
  /** A UUID, the same on every delivery. */
  id: string;
  topic: string;
  key: string | undefined;
  payload: Payload;
  headers: Record<string, string>;
  createdAt: Date;
}

/** The part of a message that is stored as bytes, and encrypted if the application has keys. */
export type MessageContent = Pick<OutboxMessage, 'payload' | 'headers'>;

/** A message as it is stored. Its key is empty if it has none. */
export interface StoredMessage {
  id: string;
  topic: string;
  key: string;
  content: Buffer;
}

/** Throws, naming the field, unless the message is well formed. */
export function checkMessage(message: NewOutboxMessage | undefined): void {
  const problem = problemOf(message ?? {});
  if (problem) throw new IdempotencyUsageError(`An outbox message was refused: ${problem}.`);
}

function problemOf(message: Partial<NewOutboxMessage>): string | undefined {
  const { topic, key, payload, headers = {}, ...others } = message;
  if (!TOPIC.accepts(topic)) return `its topic must be ${TOPIC.expected}`;
  const [other] = Object.keys(others);
  if (other) return `it has the field "${other}", and takes only topic, key, payload and headers`;
  const keyProblem = key === undefined ? undefined : identifierProblem(key);
  if (keyProblem) return `its key ${keyProblem}`;
  if (payload === undefined) return 'it has no payload';
  const isRecord = Object.prototype.toString.call(headers) === '[object Object]';
  if (!isRecord || Object.values(headers).some((value) => typeof value !== 'string')) {
    return 'its headers must be an object of strings';
  }
  return undefined;
}
