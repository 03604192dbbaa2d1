import { Injectable } from '@nestjs/common';
import { Database } from '../postgres/database';
import { textArray } from '../postgres/parameters';
import type { OpenTransaction } from '../postgres/transaction';
import type { Marker } from './event-id';

/** Providers let an operator send a webhook again for 30 days. */
export const INBOX_RETENTION_MS = 35 * 24 * 3_600_000;

/** The ids of the events that have been handled. */
@Injectable()
export class InboxStore {
  constructor(private readonly database: Database) {}

  /** Says whether every id is new. It waits for an open transaction that has marked one of them. */
  async mark(transaction: OpenTransaction, { consumer, scope, ids }: Marker): Promise<boolean> {
    const [{ command }] = await transaction.send([
      {
        text: `INSERT INTO ${this.database.schema}.idempotency_inbox (consumer, scope, id, expires_at)
          VALUES ($1, $2, unnest($3::text[]), now() + interval '${INBOX_RETENTION_MS} ms')
          ON CONFLICT DO NOTHING`,
        values: [consumer, scope, textArray(ids)],
      },
    ]);
    return command === `INSERT 0 ${ids.length}`;
  }

  /** Deletes the oldest expired ids, and returns how many. */
  async deleteOldest(limit: number): Promise<number> {
    const { schema } = this.database;
    const [{ count }] = await this.database.query<{ count: number }>(
      `WITH deleted AS (
        DELETE FROM ${schema}.idempotency_inbox WHERE ctid = ANY (ARRAY(
          SELECT ctid FROM ${schema}.idempotency_inbox WHERE expires_at <= now()
          ORDER BY expires_at LIMIT $1 FOR UPDATE SKIP LOCKED))
        RETURNING 1
      )
      SELECT count(*) FROM deleted`,
      [limit],
    );
    return count;
  }
}
