import { Injectable } from '@nestjs/common';
import { escapeIdentifier } from 'pg';
import { Database } from '../postgres/database';
import { bytesArray, plainArray, textArray } from '../postgres/parameters';
import { Transactions } from '../postgres/transactions';
import { IdempotencyUsageError } from '../core/errors';
import { MessageCodec, type NewOutboxMessage, type StoredMessage } from './message';
import { Relay } from './relay';

/** Each key takes a place in PostgreSQL's lock table, which by default has 6,400 for everybody. */
const MAX_MESSAGES = 1000;

// Held until the commit, so that a key's positions are drawn in the order of its commits.
const LOCK_KEYS = `SELECT pg_advisory_xact_lock(hashtextextended($1 || unnest($2::text[]), 0))`;

// It reads and updates no row, so it adds no conflict at any isolation level.
const INSERT = `INSERT INTO public.idempotency_outbox (id, topic, key, content)
  SELECT * FROM unnest($1::uuid[], $2::text[], $3::text[], $4::bytea[])`;

const FAIL_TRANSACTION = `DO $$ BEGIN RAISE 'An outbox message was refused'; END $$`;

/** Holds messages that commit with a transaction, until the relay has delivered them. */
@Injectable()
export class Outbox {
  constructor(
    private readonly transactions: Transactions,
    private readonly database: Database,
    private readonly codec: MessageCodec,
    private readonly relay: Relay,
  ) {}

  /**
   * Adds a message to the open transaction, and resolves to its id. It is delivered if, and only
   * if, that transaction commits. A message that is refused fails the transaction too.
   */
  async add(message: NewOutboxMessage): Promise<string> {
    const [id] = await this.addAll([message]);
    return id;
  }

  /** Adds up to 1,000 messages in one statement, in their order, and resolves to their ids. */
  async addAll(messages: readonly NewOutboxMessage[]): Promise<string[]> {
    const transaction = this.transactions.current();
    if (!transaction) {
      throw new IdempotencyUsageError(
        'Outbox.add needs an open transaction, so that the message commits with what it tells of. Call it inside phases.transaction, inbox.once, dataSource.transaction or a transactional handler.',
      );
    }
    let stored: StoredMessage[];
    try {
      stored = this.encode(messages);
    } catch (error) {
      // A caller that catches the error must not commit a change that nobody will hear of.
      await transaction.send([{ text: FAIL_TRANSACTION }]).catch(() => undefined);
      throw error;
    }
    transaction.afterCommit(() => this.relay.wake());
    const keys = stored.map(({ key }) => key);
    // Sorted, so that two lists with overlapping keys lock them in the same order.
    const locked = [...new Set(keys)].filter(Boolean).sort();
    const lock = {
      text: LOCK_KEYS,
      values: [
        `payonce outbox in ${escapeIdentifier(this.database.schemaName)}: `,
        textArray(locked),
      ],
    };
    const insert = {
      text: this.database.sql(INSERT),
      values: [
        plainArray(stored.map(({ id }) => id)),
        textArray(stored.map(({ topic }) => topic)),
        textArray(keys),
        bytesArray(stored.map(({ content }) => content)),
      ],
    };
    await transaction.send(locked.length > 0 ? [lock, insert] : [insert]);
    return stored.map(({ id }) => id);
  }

  private encode(messages: readonly NewOutboxMessage[]): StoredMessage[] {
    if (!(Array.isArray(messages) && messages.length <= MAX_MESSAGES)) {
      throw new IdempotencyUsageError(
        `Outbox.addAll takes a list of at most ${MAX_MESSAGES} messages.`,
      );
    }
    return Array.from(messages, (message: NewOutboxMessage) => this.codec.encode(message));
  }
}
