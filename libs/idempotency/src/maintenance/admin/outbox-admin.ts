// What an operator does with the outbox: its dead letters and its consumers.

import { Injectable } from '@nestjs/common';
import { Cipher } from '../../core/cipher';
import { Codec } from '../../core/codec';
import { MessageCodec, type MessageContent, type StoredMessage } from '../../outbox/message';
import { Database } from '../../postgres/database';
import { IdempotencyAdminError } from './contract';
import { type Page, type PageRequest, readPage } from './page';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

const LIST = `SELECT id, topic, nullif(key, '') AS key, consumer, attempts, last_error AS "lastError",
    created_at AS "createdAt", dead_at AS "deadAt", position::text AS cursor
  FROM (
    (SELECT id, topic, key, NULL AS consumer, attempts, last_error, created_at, dead_at, position
    FROM public.idempotency_outbox
    WHERE dead_at IS NOT NULL AND position > $2 AND ($4::text IS NULL OR topic = $4)
    ORDER BY position LIMIT $1)
    UNION ALL
    (SELECT id, topic, key, consumer, attempts, last_error, created_at, dead_at, position
    FROM public.idempotency_outbox_copies
    WHERE dead_at IS NOT NULL AND (position, consumer) > ($2, $3) AND ($4::text IS NULL OR topic = $4)
    ORDER BY position, consumer LIMIT $1)
  ) dead ORDER BY position, consumer LIMIT $1`;

const FIND = `SELECT id, topic, nullif(key, '') AS key, NULL AS consumer, attempts,
    last_error AS "lastError", created_at AS "createdAt", dead_at AS "deadAt",
    position::text AS cursor, content
  FROM public.idempotency_outbox WHERE dead_at IS NOT NULL AND id = $1 AND $2::text IS NULL
  UNION ALL
  SELECT id, topic, nullif(key, ''), consumer, attempts, last_error, created_at, dead_at,
    position::text, content
  FROM public.idempotency_outbox_copies
  WHERE dead_at IS NOT NULL AND id = $1 AND ($2::text IS NULL OR consumer = $2)
  ORDER BY consumer`;

const RETRY = `WITH messages AS (
    UPDATE public.idempotency_outbox SET dead_at = NULL, due_at = now(), attempts = 0, strikes = 0
    WHERE dead_at IS NOT NULL AND ($1::uuid IS NULL OR id = $1)
      AND ($2::text IS NULL OR topic = $2) AND $3::text IS NULL
    RETURNING 1
  ), copies AS (
    UPDATE public.idempotency_outbox_copies SET dead_at = NULL, due_at = now(), attempts = 0, strikes = 0
    WHERE dead_at IS NOT NULL AND ($1::uuid IS NULL OR id = $1)
      AND ($2::text IS NULL OR topic = $2) AND ($3::text IS NULL OR consumer = $3)
    RETURNING 1
  )
  SELECT (SELECT count(*) FROM messages) + (SELECT count(*) FROM copies) AS count`;

const DISCARD = `SELECT public.idempotency_outbox_discard($1, $2) AS discarded`;

const GAUGES = `SELECT greatest(round(1000 * extract(epoch FROM now() - min(created_at))), 0) AS "lagMs",
    (SELECT count(*) FROM public.idempotency_outbox WHERE dead_at IS NOT NULL)
      + (SELECT count(*) FROM public.idempotency_outbox_copies WHERE dead_at IS NOT NULL) AS "deadLetters"
  FROM (
    -- Those that have waited longest, those that have just been woken, and those that are failing.
    (SELECT created_at FROM public.idempotency_outbox WHERE due_at IS NOT NULL ORDER BY due_at LIMIT 2000)
    UNION ALL
    (SELECT created_at FROM public.idempotency_outbox WHERE due_at IS NOT NULL ORDER BY due_at DESC LIMIT 2000)
    UNION ALL
    SELECT min(created_at) FROM public.idempotency_outbox WHERE attempts > 0 AND dead_at IS NULL
    UNION ALL
    SELECT waiting.created_at FROM public.idempotency_outbox_consumers c, LATERAL (
      SELECT created_at FROM public.idempotency_outbox_copies
      WHERE consumer = c.consumer AND subscription = c.topic AND due_at IS NOT NULL
      ORDER BY due_at LIMIT 2000
    ) waiting
    UNION ALL
    SELECT min(created_at) FROM public.idempotency_outbox_copies WHERE attempts > 0 AND dead_at IS NULL
  ) oldest`;

/** Relays wait while copies are deleted, so a large backlog goes in many short steps. */
const COPIES_PER_STEP = 1000;

const LIST_CONSUMERS = `SELECT consumer, nullif(topic, '') AS topic, registered_at AS "registeredAt",
    running_until > now() AS running, (
      SELECT count(*) FROM public.idempotency_outbox_copies
      WHERE consumer = c.consumer AND subscription = c.topic
    ) AS waiting
  FROM public.idempotency_outbox_consumers c ORDER BY c.consumer, c.topic`;

const RETIRE = `SELECT outcome, discarded FROM public.idempotency_outbox_retire($1, $2, $3)`;

/** A message that has failed too often. It holds back the later messages of its key. */
export interface DeadLetter {
  id: string;
  topic: string;
  key: string | null;
  /** Set if it is one consumer's copy of the message. */
  consumer: string | null;
  attempts: number;
  /** What has failed, and the error's class. The error's message is content. */
  lastError: string;
  createdAt: Date;
  deadAt: Date;
  /** Its place in the outbox, as digits. */
  cursor: string;
}

/** The parts of a dead letter that may hold personal data. */
export interface DeadLetterContent extends MessageContent {
  /** The message of its last error. */
  error: string;
}

/** Picks one consumer's copy, where a message is dead for several. */
export interface Whose {
  consumer?: string;
}

/** How the outbox is doing. */
export interface OutboxGauges {
  /** The age of the oldest message that is neither dead nor behind another; 0 if there is none. */
  lagMs: number;
  deadLetters: number;
}

type Row = DeadLetter & Pick<StoredMessage, 'content'>;

/** The outbox's messages that have failed too often. It needs no running application. */
@Injectable()
export class DeadLetters {
  private readonly codec: MessageCodec;

  constructor(
    private readonly database: Database,
    cipher: Cipher,
    codec: Codec,
  ) {
    this.codec = new MessageCodec(cipher, codec);
  }

  /** Oldest first, without their content. */
  list({ topic, ...page }: PageRequest & { topic?: string } = {}): Promise<Page<DeadLetter>> {
    return readPage(page, async (limit, [position, consumer = ''] = ['0']) => {
      const rows = await this.database.querySlowly<DeadLetter>(LIST, [
        limit,
        position,
        consumer,
        topic,
      ]);
      return rows.map((row) => [this.summarise(row), [row.cursor, row.consumer ?? '']]);
    });
  }

  /** One dead letter, without its content. */
  async find(id: string, whose: Whose = {}): Promise<DeadLetter | undefined> {
    const [row] = await this.read(id, whose);
    return row && this.summarise(row);
  }

  /** Its payload, its headers and its error's message. Throws if they cannot be decrypted. */
  async content(id: string, whose: Whose = {}): Promise<DeadLetterContent | undefined> {
    const [row] = await this.read(id, whose);
    if (!row) return undefined;
    const message = { ...row, key: row.key ?? '' };
    return { ...this.codec.decode(message), error: this.codec.errorDetail(message, row.lastError) };
  }

  /** Sends it again, with all its attempts ahead of it. */
  async retry(id: string, { consumer }: Whose = {}): Promise<void> {
    if (UUID.test(id) && (await this.makeDue({ id, consumer })) > 0) return;
    throw IdempotencyAdminError.noDeadLetter();
  }

  /** Sends them all again, or those of one topic or consumer, and resolves to how many. */
  retryAll({ topic, consumer }: Whose & { topic?: string } = {}): Promise<number> {
    return this.makeDue({ topic, consumer });
  }

  /** Deletes it undelivered, with its content, so that its key moves on. */
  async discard(id: string, whose: Whose = {}): Promise<void> {
    const rows = await this.read(id, whose);
    if (rows.length === 0) throw IdempotencyAdminError.noDeadLetter();
    if (rows.length > 1) {
      const names = rows.map(({ consumer }) => consumer).join(', ');
      const message = `This message is dead for several consumers. Name one of them: ${names}.`;
      throw new IdempotencyAdminError('invalid', message);
    }
    const [{ discarded }] = await this.database.querySlowly<{ discarded: boolean }>(DISCARD, [
      id,
      rows[0].consumer,
    ]);
    if (!discarded) throw IdempotencyAdminError.noDeadLetter();
  }

  /** @internal Its cost does not grow with the backlog. */
  async gauges(): Promise<OutboxGauges> {
    const [gauges] = await this.database.querySlowly<OutboxGauges>(GAUGES);
    return gauges;
  }

  /** Text that is no UUID names no message, and is no error. */
  private async read(id: string, { consumer }: Whose): Promise<Row[]> {
    return UUID.test(id) ? this.database.querySlowly<Row>(FIND, [id, consumer]) : [];
  }

  private async makeDue(filter: Whose & { id?: string; topic?: string }): Promise<number> {
    const values = [filter.id, filter.topic, filter.consumer];
    const [{ count }] = await this.database.querySlowly<{ count: number }>(RETRY, values);
    return count;
  }

  private summarise(letter: DeadLetter): DeadLetter {
    const { id, topic, key, consumer, attempts, createdAt, deadAt, cursor } = letter;
    const lastError = this.codec.errorSummary(letter.lastError);
    return { id, topic, key, consumer, attempts, lastError, createdAt, deadAt, cursor };
  }
}

/** A consumer's registration for one topic. */
export interface OutboxConsumer {
  consumer: string;
  /** Null for the option `publish`, which gets every topic. */
  topic: string | null;
  registeredAt: Date;
  /** Whether an instance has run it within the last `leaseMs`. */
  running: boolean;
  /** How many copies of messages are kept for it, dead letters included. */
  waiting: number;
}

interface Step {
  outcome: 'not_found' | 'running' | 'more' | 'retired';
  discarded: number;
}

/** The consumers for which the outbox keeps messages. */
@Injectable()
export class OutboxConsumers {
  constructor(private readonly database: Database) {}

  /** One entry for each consumer and topic, by name. */
  list(): Promise<OutboxConsumer[]> {
    return this.database.querySlowly<OutboxConsumer>(LIST_CONSUMERS);
  }

  /** Forgets a consumer that no longer runs, or one of its topics, and deletes what waits for it. */
  async retire(
    consumer: string,
    { topic }: { topic?: string } = {},
  ): Promise<{ discarded: number }> {
    let discarded = 0;
    let step: Step;
    do {
      [step] = await this.database.querySlowly<Step>(RETIRE, [consumer, topic, COPIES_PER_STEP]);
      discarded += step.discarded;
    } while (step.outcome === 'more');

    if (step.outcome === 'retired') return { discarded };
    throw step.outcome === 'running'
      ? new IdempotencyAdminError(
          'in_use',
          'An instance still runs this consumer. Deploy without it, wait for "leaseMs" (30 seconds by default), and retire it then.',
        )
      : new IdempotencyAdminError('not_found', 'No such consumer is registered.');
  }
}
