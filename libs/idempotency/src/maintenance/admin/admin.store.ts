import { Injectable } from '@nestjs/common';
import { encodeAnswer } from '../../core/answer';
import type { Mark, OperationId, PhaseRecord, TakenOperation } from '../../core/store';
import { Settings } from '../../nest/settings';
import { Database } from '../../postgres/database';
import { textArray } from '../../postgres/parameters';
import { PostgresStore } from '../../postgres/store';
import type { Position } from './page';
import type { Backlog, Erasure, OperationFilter, OperationSummary } from './views';

const NOT_KEPT = encodeAnswer({ kind: 'not_kept' });
const ERASE_BATCH = 1000;

// An operation whose owner died after an effect is interrupted from the moment that its lease
// lapses, though nothing has written that yet. 0.1.0 stored the application's words in last_error.
const READ_OPERATIONS = `
  SELECT k.scope, k.key, attempts, entry, created_at AS "createdAt", open_since AS "openSince",
    resume_at AS "resumeAt", expires_at AS "expiresAt", answer IS NOT NULL AS answered, running, effect,
    CASE WHEN state = 'open' AND open_since IS NULL AND effect IS NOT NULL AND NOT running
      THEN 'interrupted' ELSE state END AS state,
    CASE WHEN error IS NULL AND last_error IS NOT NULL
      THEN 'An error from before the upgrade, which is shown with the content.' ELSE last_error END AS "lastError"
  FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS wanted (scope, key, place)
  JOIN public.idempotency_keys k ON k.scope = wanted.scope AND k.key = wanted.key
  CROSS JOIN public.idempotency_is_leased(k.scope, owner, lease_until) AS running
  LEFT JOIN LATERAL (
    SELECT CASE kind WHEN 'request' THEN detail WHEN 'write' THEN 'write' ELSE 'unseen' END AS effect
    FROM public.idempotency_marks
    WHERE scope = k.scope AND key = k.key AND kind IN ('write', 'request', 'declared')
    ORDER BY marked_at LIMIT 1
  ) first_mark ON true
  ORDER BY place`;

const READ_CONTENT = `
  SELECT answer, arguments, error, CASE WHEN error IS NULL THEN last_error END AS "plainError"
  FROM public.idempotency_keys WHERE scope = $1 AND key = $2`;

const READ_RECORDS = `
  SELECT name, kind, recorded_at AS "recordedAt", CASE WHEN $3 OR kind = 'sent' THEN content END AS content
  FROM public.idempotency_phases WHERE scope = $1 AND key = $2 ORDER BY attempt, recorded_at`;

// The first half follows the index of unfinished operations, and the second the table of marks.
// IS NOT DISTINCT FROM keeps the planner off the primary key, where a scope has all its keys.
const LIST = `
  SELECT scope, key, (extract(epoch FROM since) * 1000000)::bigint::text AS micros FROM (
    (SELECT scope, key, open_since AS since FROM public.idempotency_keys k
    WHERE expires_at IS NULL AND open_since >= timestamptz 'epoch' + $1::bigint * interval '1 microsecond'
      AND (open_since, scope, key) > (timestamptz 'epoch' + $1::bigint * interval '1 microsecond', $2, $3)
      AND ($4::text IS NULL OR scope IS NOT DISTINCT FROM $4)
      AND CASE $5::text
        WHEN 'stuck' THEN state = 'parked' OR open_since < now() - interval '5 minutes'
        WHEN 'parked' THEN state = 'parked'
        WHEN 'interrupted' THEN state = 'parked' AND EXISTS (
          SELECT FROM public.idempotency_marks
          WHERE scope = k.scope AND key = k.key AND kind IN ('write', 'request', 'declared'))
        ELSE true END
    ORDER BY open_since, scope, key LIMIT $6)
    UNION ALL
    SELECT scope, key, created_at FROM public.idempotency_interrupted()
    WHERE (created_at, scope COLLATE "C", key COLLATE "C")
        > (timestamptz 'epoch' + $1::bigint * interval '1 microsecond', $2, $3)
      AND ($4::text IS NULL OR scope = $4) AND $5::text IS DISTINCT FROM 'parked'
  ) unfinished
  ORDER BY since, scope, key LIMIT $6`;

// After five minutes the completer has had about eight tries.
const BACKLOG = `
  SELECT count(*) FILTER (WHERE state = 'open') AS open,
    count(*) FILTER (WHERE state = 'parked') AS parked,
    (SELECT count(*) FROM public.idempotency_interrupted()) AS interrupted,
    count(*) FILTER (WHERE state = 'parked' OR open_since < now() - interval '5 minutes') AS stuck,
    greatest(0, round(1000 * extract(epoch FROM now() - min(open_since) FILTER (WHERE state = 'open'))))
      AS "oldestOpenMs"
  FROM public.idempotency_keys WHERE expires_at IS NULL`;

const DELETE_MARKS = `
  DELETE FROM public.idempotency_marks WHERE scope = $1 AND key = $2 AND phase = ANY ($3::text[])`;

// Without an entry the completer could only park it again, so it stays where it is.
const REOPEN = `
  UPDATE public.idempotency_keys SET lease_until = NULL,
    state = CASE WHEN entry IS NOT NULL OR open_since IS NULL THEN 'open' ELSE state END,
    resume_at = CASE WHEN entry IS NOT NULL THEN now() ELSE resume_at END,
    open_since = CASE WHEN entry IS NOT NULL AND state = 'parked' THEN now() ELSE open_since END
  WHERE scope = $1 AND key = $2`;

const END_OF_RANGE = `
  SELECT max(key) AS last FROM (
    SELECT key FROM public.idempotency_keys WHERE scope = $1 AND key > $2 ORDER BY key LIMIT $3) batch`;

// A new owner token fences an attempt whose lease has only lapsed.
const ERASE_RANGE = `
  WITH holding AS (
    SELECT key FROM public.idempotency_keys
    WHERE scope = $1 AND key > $2 AND key <= $3 AND CASE
      WHEN state = 'completed' THEN answer IS DISTINCT FROM $4
      ELSE expires_at IS NULL OR open_since IS NOT NULL OR last_error IS NOT NULL
        OR public.idempotency_is_leased(scope, owner, lease_until) END
  ), idle AS (
    SELECT key, state = 'completed' OR open_since IS NOT NULL AS ends FROM public.idempotency_keys
    WHERE scope = $1 AND key > $2 AND key <= $3 AND key = ANY (ARRAY(SELECT key FROM holding))
      AND expires_at IS NOT NULL AND NOT public.idempotency_is_leased(scope, owner, lease_until)
    FOR NO KEY UPDATE SKIP LOCKED
  ), erased AS (
    UPDATE public.idempotency_keys k
    SET answer = CASE WHEN ends THEN $4 END,
      state = CASE WHEN ends THEN 'completed' ELSE state END,
      owner = CASE WHEN ends AND answer IS NULL THEN gen_random_uuid() ELSE owner END,
      lease_until = CASE WHEN NOT ends THEN lease_until END,
      arguments = NULL, entry = NULL, service = NULL, last_error = NULL, error = NULL,
      open_since = NULL, resume_at = NULL, retention_ms = NULL
    FROM idle WHERE scope = $1 AND k.key = idle.key
    RETURNING k.key
  ), records AS (
    DELETE FROM public.idempotency_phases WHERE scope = $1 AND key = ANY (ARRAY(SELECT key FROM erased))
  )
  SELECT count(*) AS erased, (SELECT count(*) FROM holding) - count(*) AS left FROM erased`;

/** A phase record, and when it was written. */
export interface DatedRecord extends PhaseRecord {
  recordedAt: Date;
}

/** The columns of an operation that hold content. */
export interface StoredColumns {
  answer: Buffer | null;
  arguments: Buffer | null;
  error: Buffer | null;
  /** The error of an attempt of 0.1.0, which stored it in the clear. */
  plainError: string | null;
}

/** An operation as it was read. */
export interface Snapshot {
  operation: OperationSummary;
  records: DatedRecord[];
  content?: StoredColumns;
}

/** What an operator reads and writes. A write to an operation is fenced by its owner token. */
@Injectable()
export class AdminStore {
  constructor(
    private readonly database: Database,
    private readonly store: PostgresStore,
    private readonly settings: Settings,
  ) {}

  /** Without `withContent`, only the records of sends come with theirs. It locks nothing. */
  async read({ scope, key }: OperationId, withContent: boolean): Promise<Snapshot | undefined> {
    const [operation, records, content] = await this.database.send([
      { text: READ_OPERATIONS, values: [textArray([scope]), textArray([key])] },
      { text: READ_RECORDS, values: [scope, key, withContent] },
      ...(withContent ? [{ text: READ_CONTENT, values: [scope, key] }] : []),
    ]);
    if (operation.rows.length === 0) return undefined;
    return {
      operation: operation.rows[0] as OperationSummary,
      records: records.rows as DatedRecord[],
      content: withContent ? (content.rows[0] as StoredColumns) : undefined,
    };
  }

  /** Unfinished operations, oldest first. */
  async list(
    { only, scope }: OperationFilter,
    limit: number,
    [afterMicros, afterScope, afterKey]: Position = ['0', '', ''],
  ): Promise<[OperationSummary, Position][]> {
    const { database } = this;
    const values = [afterMicros, afterScope, afterKey, scope, only, limit];
    const found = await database.querySlowly<OperationId & { micros: string }>(LIST, values);
    const positions = new Map(
      found.map(({ micros, scope, key }) => [`${scope}\0${key}`, [micros, scope, key]]),
    );
    const operations = await database.querySlowly<OperationSummary>(READ_OPERATIONS, [
      textArray(found.map(({ scope }) => scope)),
      textArray(found.map(({ key }) => key)),
    ]);
    return operations.map((item) => [item, positions.get(`${item.scope}\0${item.key}`)!]);
  }

  async backlog(): Promise<Backlog> {
    const [backlog] = await this.database.querySlowly<Backlog>(BACKLOG);
    return { ...backlog, stuck: backlog.stuck + backlog.interrupted };
  }

  /**
   * Adds the records, deletes the marks of the given phases, gives the lease up and makes the
   * operation due, all in one commit.
   */
  async reopen(
    taken: TakenOperation,
    records: PhaseRecord[],
    unmark: Mark['phase'][],
  ): Promise<void> {
    const { scope, key } = taken;
    const write = { ownership: taken, records, retentionMs: this.retentionOf(taken), delayMs: 0 };
    await this.database.send([
      this.store.fencingStatement(write),
      { text: DELETE_MARKS, values: [scope, key, textArray(unmark)] },
      { text: REOPEN, values: [scope, key] },
    ]);
  }

  /** Gives the lease up, and leaves the operation where it stood. */
  async release(taken: TakenOperation): Promise<void> {
    const retentionMs = this.retentionOf(taken);
    await this.store.end({ ownership: taken, ending: 'released', retentionMs, delayMs: 0 });
  }

  /** Completes the operation with no answer to give, so that retries get 410. */
  async close(taken: TakenOperation): Promise<void> {
    const write = {
      ownership: taken,
      retentionMs: this.retentionOf(taken),
      hasRecords: true,
      hasMarks: true,
    };
    await this.database.send([
      this.store.fencingStatement({ ...write, ending: 'answered', answer: NOT_KEPT }),
    ]);
  }

  /** Goes through the scope in short transactions, so that its requests go on meanwhile. */
  async erase(scope: string): Promise<Erasure> {
    const { database } = this;
    const total = { erased: 0, left: 0 };
    for (let after = ''; ;) {
      const [{ last }] = await database.querySlowly<{ last: string | null }>(END_OF_RANGE, [
        scope,
        after,
        ERASE_BATCH,
      ]);
      if (last === null) return total;
      const [{ erased, left }] = await database.querySlowly<Erasure>(ERASE_RANGE, [
        scope,
        after,
        last,
        NOT_KEPT,
      ]);
      total.erased += erased;
      total.left += left;
      after = last;
    }
  }

  private retentionOf({ retentionMs }: TakenOperation): number {
    return retentionMs ?? this.settings.handler.retentionMs;
  }
}
