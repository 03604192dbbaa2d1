import { randomUUID } from 'node:crypto';
import type { Cipher, Place } from '../core/cipher';
import type { Codec } from '../core/codec';
import { IdempotencyUsageError } from '../core/errors';
import {
  checkMessage,
  type MessageContent,
  type NewOutboxMessage,
  type StoredMessage,
} from './message';

/** A class that this release no longer knows comes back as plain data, and loses no message. */
const ANY_CLASS = { dataClasses: [] };

/** Turns messages into rows and back. */
export class MessageCodec {
  constructor(
    private readonly cipher: Cipher,
    private readonly codec: Codec,
  ) {}

  /** Gives the message its id. Throws if it is malformed, too large or not data. */
  encode(message: NewOutboxMessage): StoredMessage {
    checkMessage(message);
    const { topic, key = '', payload, headers } = message;
    const row = { id: randomUUID(), topic, key: String(key) };
    try {
      const content = this.codec.encode(headers ? { payload, headers } : { payload });
      return { ...row, content: this.cipher.seal(content, placeOf(row)) };
    } catch (error) {
      throw new IdempotencyUsageError(
        `An outbox message for "${topic}" cannot be stored: ${(error as Error).message}.`,
      );
    }
  }

  /** Throws if the content is damaged or cannot be decrypted. */
  decode(stored: StoredMessage): MessageContent {
    const content = this.cipher.open(stored.content, placeOf(stored));
    const { payload, headers = {} } = this.codec.decode(content, ANY_CLASS) as MessageContent;
    return { payload, headers };
  }
}

function placeOf({ id, topic, key }: Omit<StoredMessage, 'content'>): Place {
  return ['outbox', id, topic, key];
}
