import { randomUUID } from 'node:crypto';
import type { Cipher, Place } from '../core/cipher';
import type { Codec } from '../core/codec';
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

/** Why a delivery has failed. */
export interface ErrorReport {
  /** The library's own words, with the error's class and SQLSTATE. It may be logged. */
  summary: string;
  /** The error's message, which may quote personal data. */
  detail: string;
}

/** A class that this release no longer knows comes back as plain data, and loses no message. */
const ANY_CLASS = { dataClasses: [] };

/** How a stored `ErrorReport` starts. 0.1.0 stored the error's bare message. */
const REPORT_START = '{"summary":';

/** Turns messages and their errors into columns and back. */
export class MessageCodec {
  constructor(
    private readonly cipher: Cipher,
    private readonly codec: Codec,
  ) {}

  /** Gives the message its id. Throws, naming the field, if it is malformed or cannot be stored. */
  encode(message: NewOutboxMessage): StoredMessage {
    const problem = problemOf(message ?? {});
    if (problem) throw new IdempotencyUsageError(`An outbox message was refused: ${problem}.`);
    const { topic, key = '', payload, headers } = message;
    const row = { id: randomUUID(), topic, key: String(key) };
    try {
      const content = this.codec.encode(headers ? { payload, headers } : { payload });
      return { ...row, content: this.cipher.seal(content, placeOf('outbox', row)) };
    } catch (error) {
      throw new IdempotencyUsageError(
        `An outbox message for "${topic}" cannot be stored: ${(error as Error).message}.`,
      );
    }
  }

  /** Gives a new copy each time. Throws if the content is damaged or cannot be decrypted. */
  decode(stored: StoredMessage): MessageContent {
    const content = this.cipher.open(stored.content, placeOf('outbox', stored));
    const { payload, headers = {} } = this.codec.decode(content, ANY_CLASS) as MessageContent;
    return { payload, headers };
  }

  /** The text for `last_error`, in which the detail is encrypted like the payload. */
  encodeError(message: StoredMessage, { summary, detail }: ErrorReport): string {
    const sealed = this.cipher.seal(this.codec.encode(detail), placeOf('outbox error', message));
    return JSON.stringify({ summary, detail: sealed.toString('base64') });
  }

  /** The part of `last_error` that is no content. */
  errorSummary(stored: string | null): string {
    return parseReport(stored)?.summary ?? 'Its error was stored by an earlier release.';
  }

  /** The part of `last_error` that is content. Throws if it cannot be decrypted. */
  errorDetail(message: StoredMessage, stored: string | null): string {
    const report = parseReport(stored);
    if (!report) return stored ?? '';
    const sealed = Buffer.from(report.detail, 'base64');
    return this.codec.decode(this.cipher.open(sealed, placeOf('outbox error', message))) as string;
  }
}

function parseReport(stored: string | null): ErrorReport | undefined {
  return stored?.startsWith(REPORT_START) ? (JSON.parse(stored) as ErrorReport) : undefined;
}

function placeOf(kind: string, { id, topic, key }: Omit<StoredMessage, 'content'>): Place {
  return [kind, id, topic, key];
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
