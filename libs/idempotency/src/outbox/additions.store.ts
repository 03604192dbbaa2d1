import { Injectable } from '@nestjs/common';
import { Database } from '../postgres/database';
import { bytesArray, plainArray, textArray } from '../postgres/parameters';
import type { OpenTransaction } from '../postgres/transaction';
import type { StoredMessage } from './message';

/** Writes messages. It reads and updates no row, so it adds no conflict at any isolation level. */
@Injectable()
export class AdditionsStore {
  constructor(private readonly database: Database) {}

  /** Waits for other open transactions that have added a message with one of the keys. */
  async insert(transaction: OpenTransaction, messages: StoredMessage[]): Promise<void> {
    const { schema } = this.database;
    const keys = messages.map(({ key }) => key);
    // Held until the commit, so that a key's positions are drawn in the order of its commits.
    // Sorted, so that two lists with overlapping keys lock them in the same order.
    const locked = [...new Set(keys)].filter(Boolean).sort();
    const lock = {
      text: `SELECT pg_advisory_xact_lock(hashtextextended($1 || unnest($2::text[]), 0))`,
      values: [`payonce outbox in ${schema}: `, textArray(locked)],
    };
    const insert = {
      text: `INSERT INTO ${schema}.idempotency_outbox (id, topic, key, content)
        SELECT * FROM unnest($1::uuid[], $2::text[], $3::text[], $4::bytea[])`,
      values: [
        plainArray(messages.map(({ id }) => id)),
        textArray(messages.map(({ topic }) => topic)),
        textArray(keys),
        bytesArray(messages.map(({ content }) => content)),
      ],
    };
    await transaction.send(locked.length > 0 ? [lock, insert] : [insert]);
  }

  /** Makes sure that the transaction cannot commit. */
  async fail(transaction: OpenTransaction): Promise<void> {
    const text = `DO $$ BEGIN RAISE 'An outbox message was refused'; END $$`;
    await transaction.send([{ text }]).catch(() => undefined);
  }
}
