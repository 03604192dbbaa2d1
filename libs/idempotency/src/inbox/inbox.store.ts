import { Injectable } from '@nestjs/common';
import { Database } from '../postgres/database';
import { bytesArray, textArray } from '../postgres/parameters';
import type { Statement } from '../postgres/pg-internals';
import type { OpenTransaction } from '../postgres/transactions';
import type { Marker } from './event-id';

/** Providers let an operator send a webhook again for 30 days. */
export const INBOX_RETENTION_MS = 35 * 24 * 3_600_000;

const INSERT_IDS = `
  INSERT INTO public.idempotency_inbox (consumer, scope, id, expires_at)
  VALUES ($1, $2, unnest($3::text[]), now() + interval '${INBOX_RETENTION_MS} ms')
  ON CONFLICT DO NOTHING`;

const READ_ACKNOWLEDGEMENTS = `
  SELECT id, acknowledgement AS content FROM public.idempotency_inbox
  WHERE consumer = $1 AND scope = $2 AND id = ANY ($3::text[]) AND acknowledgement IS NOT NULL`;

const SAVE_ACKNOWLEDGEMENTS = `
  UPDATE public.idempotency_inbox
  SET acknowledgement = ($4::bytea[])[array_position($3::text[], id)]
  WHERE consumer = $1 AND scope = $2 AND id = ANY ($3::text[])`;

/** What a webhook's sender was told, as it is stored beside one of the event's ids. */
export interface StoredAcknowledgement {
  id: string;
  content: Buffer;
}

/** The ids of the events that have been handled. */
@Injectable()
export class InboxStore {
  constructor(private readonly database: Database) {}

  /**
   * Inserts the ids, after any open transaction that has inserted one of them has ended. On request
   * it reads their acknowledgements in the same round trip.
   */
  async mark(
    transaction: OpenTransaction,
    marker: Marker,
    readAcknowledgements: boolean,
  ): Promise<{ isNew: boolean; acknowledgements: StoredAcknowledgement[] }> {
    // Two statements, because only the second one's snapshot sees what the first has waited for.
    const texts = readAcknowledgements ? [INSERT_IDS, READ_ACKNOWLEDGEMENTS] : [INSERT_IDS];
    const results = await transaction.send(texts.map((text) => this.statement(text, marker)));
    return {
      isNew: results[0].command === `INSERT 0 ${marker.ids.length}`,
      acknowledgements: (results.at(1)?.rows ?? []) as StoredAcknowledgement[],
    };
  }

  /** The acknowledgements of those of the event's ids that have one. */
  async readAcknowledgements(marker: Marker): Promise<StoredAcknowledgement[]> {
    const [{ rows }] = await this.database.send([this.statement(READ_ACKNOWLEDGEMENTS, marker)]);
    return rows as StoredAcknowledgement[];
  }

  /** Stores one content for each id, in their order. Without a transaction it commits by itself. */
  async saveAcknowledgements(
    marker: Marker,
    contents: Buffer[],
    transaction?: OpenTransaction,
  ): Promise<void> {
    const statement = this.statement(SAVE_ACKNOWLEDGEMENTS, marker, bytesArray(contents));
    await (transaction ?? this.database).send([statement]);
  }

  /** Deletes the oldest expired ids, and returns how many. */
  async deleteOldest(limit: number): Promise<number> {
    const [{ count }] = await this.database.query<{ count: number }>(
      `WITH deleted AS (
        DELETE FROM public.idempotency_inbox WHERE ctid = ANY (ARRAY(
          SELECT ctid FROM public.idempotency_inbox WHERE expires_at <= now()
          ORDER BY expires_at LIMIT $1 FOR UPDATE SKIP LOCKED))
        RETURNING 1
      )
      SELECT count(*) FROM deleted`,
      [limit],
    );
    return count;
  }

  private statement(text: string, { consumer, scope, ids }: Marker, ...more: Buffer[]): Statement {
    return { text: this.database.sql(text), values: [consumer, scope, textArray(ids), ...more] };
  }
}
