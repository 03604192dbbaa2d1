import { Injectable } from '@nestjs/common';
import { Cipher } from '../core/cipher';
import { Codec } from '../core/codec';
import { Database } from '../postgres/database';
import type { Parameter } from '../postgres/parameters';
import type { MessageContent, StoredMessage } from './message';
import { MessageCodec } from './message-codec';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** How many messages at each end of the due index the lag is read from. */
const LAG_SAMPLE = 2000;

/** A message that has failed too often. It holds back the later messages of its key. */
export interface DeadLetter {
  id: string;
  topic: string;
  key: string | null;
  attempts: number;
  lastError: string;
  createdAt: Date;
  deadAt: Date;
  /** Digits. Pass it as `after` for the dead letters that follow. */
  cursor: string;
}

/** How the outbox is doing. */
export interface OutboxGauges {
  /** The age of the oldest message that is neither dead nor behind another; 0 if there is none. */
  lagMs: number;
  deadLetters: number;
}

/** What an operator does with the outbox. It needs no relay, and no running application. */
@Injectable()
export class DeadLettersStore {
  private readonly table: string;
  private readonly codec: MessageCodec;

  constructor(
    private readonly database: Database,
    cipher: Cipher,
    codec: Codec,
  ) {
    this.table = `${database.schema}.idempotency_outbox`;
    this.codec = new MessageCodec(cipher, codec);
  }

  /** One page, oldest first. */
  list(page: { limit: number; after?: string; topic?: string }): Promise<DeadLetter[]> {
    return this.select(
      `position > $2 AND ($3::text IS NULL OR topic = $3) ORDER BY position LIMIT $1`,
      [page.limit, page.after ?? 0, page.topic],
    );
  }

  async find(id: string): Promise<DeadLetter | undefined> {
    return (await this.select('id = $1', [uuidOrNull(id)])).at(0);
  }

  /** Throws if the content cannot be decrypted. */
  async contentOf(id: string): Promise<MessageContent | undefined> {
    const [stored] = await this.database.querySlowly<StoredMessage>(
      `SELECT id, topic, key, content FROM ${this.table} WHERE dead_at IS NOT NULL AND id = $1`,
      [uuidOrNull(id)],
    );
    return stored && this.codec.decode(stored);
  }

  /** Makes it due, with all its attempts ahead of it. False if there is no such dead letter. */
  async retry(id: string): Promise<boolean> {
    return (await this.revive('id = $1', [uuidOrNull(id)])) > 0;
  }

  /** Retries every dead letter, or those of one topic, and returns how many. */
  retryAll(topic?: string): Promise<number> {
    return this.revive('($1::text IS NULL OR topic = $1)', [topic]);
  }

  /** Deletes it, so that its key moves on. False if there is no such dead letter. */
  async discard(id: string): Promise<boolean> {
    const rows = await this.database.querySlowly(
      `WITH deleted AS (
        DELETE FROM ${this.table} WHERE dead_at IS NOT NULL AND id = $1 RETURNING key, position
      )
      SELECT ${this.database.schema}.idempotency_outbox_wake(ARRAY[key], ARRAY[position])
      FROM deleted`,
      [uuidOrNull(id)],
    );
    return rows.length > 0;
  }

  /** Its cost does not grow with the backlog. */
  async gauges(): Promise<OutboxGauges> {
    const dueAtOneEnd = (order: string): string =>
      `SELECT created_at FROM ${this.table} WHERE due_at IS NOT NULL
      ORDER BY due_at ${order} LIMIT ${LAG_SAMPLE}`;
    const [gauges] = await this.database.querySlowly<OutboxGauges>(
      `SELECT greatest(round(1000 * extract(epoch FROM now() - min(created_at))), 0) AS "lagMs",
        (SELECT count(*) FROM ${this.table} WHERE dead_at IS NOT NULL) AS "deadLetters"
      FROM (
        -- Those that have waited longest, those that have just been woken, and those that are failing.
        (${dueAtOneEnd('ASC')}) UNION ALL (${dueAtOneEnd('DESC')}) UNION ALL
        SELECT min(created_at) FROM ${this.table} WHERE attempts > 0 AND dead_at IS NULL
      ) oldest`,
    );
    return gauges;
  }

  private select(selection: string, values: Parameter[]): Promise<DeadLetter[]> {
    return this.database.querySlowly(
      `SELECT id, topic, nullif(key, '') AS key, attempts, last_error AS "lastError",
        created_at AS "createdAt", dead_at AS "deadAt", position::text AS cursor
      FROM ${this.table} WHERE dead_at IS NOT NULL AND ${selection}`,
      values,
    );
  }

  private async revive(selection: string, values: Parameter[]): Promise<number> {
    const [{ count }] = await this.database.querySlowly<{ count: number }>(
      `WITH revived AS (
        UPDATE ${this.table} SET dead_at = NULL, due_at = now(), attempts = 0, strikes = 0
        WHERE dead_at IS NOT NULL AND ${selection} RETURNING 1
      )
      SELECT count(*) FROM revived`,
      values,
    );
    return count;
  }
}

/** Text that is no UUID names no message, and is no error. */
function uuidOrNull(id: string): string | null {
  return UUID.test(id) ? id : null;
}
