import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { encodeAnswer } from '../../core/answer';
import type { OperationId, Ownership, PhaseRecord } from '../../core/store';
import { Settings } from '../../nest/settings';
import { Database } from '../../postgres/database';
import { textArray } from '../../postgres/parameters';
import type { Statement } from '../../postgres/pg-internals';
import { LEASE_LOST, sqlState } from '../../postgres/sql-errors';
import { PostgresStore } from '../../postgres/store';
import type { Backlog, Erasure, OperationFilter, OperationSummary } from './contract';
import type { Position } from './page';

const NOT_KEPT = encodeAnswer({ kind: 'not_kept' });
const ERASE_BATCH = 1000;
const LOCK_NOT_AVAILABLE = '55P03';

// An operation whose owner died after an effect is interrupted from the moment that its lease
// lapses, though nothing has written that yet. 0.1.0 stored the application's words in last_error.
const READ_OPERATIONS = `
  SELECT k.scope, k.key, attempts, entry, created_at AS "createdAt", open_since AS "openSince",
    resume_at AS "resumeAt", expires_at AS "expiresAt", answer IS NOT NULL AS answered, running, effect,
    state = 'open' AND open_since IS NOT NULL AND expires_at IS NOT NULL AS paused,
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
  ) first_mark ON state <> 'completed'
  ORDER BY place`;

const READ_CONTENT = `
  SELECT answer, arguments, error, CASE WHEN error IS NULL THEN last_error END AS "plainError"
  FROM public.idempotency_keys WHERE scope = $1 AND key = $2`;

const READ_RECORDS = `
  SELECT name, kind, recorded_at AS "recordedAt", date_part('epoch', now() - recorded_at) * 1000 AS "ageMs",
    CASE WHEN $3 OR kind = 'sent' THEN content END AS content
  FROM public.idempotency_phases WHERE scope = $1 AND key = $2 ORDER BY attempt, recorded_at`;

// The version changes with all that an attempt can do: begin, record, mark and end.
const READ_VERSION = `
  SELECT retention_ms AS "retentionMs", concat_ws(' ', owner, lease_until IS NULL,
    (SELECT count(*) FROM public.idempotency_phases WHERE scope = $1 AND key = $2),
    (SELECT count(*) FROM public.idempotency_marks WHERE scope = $1 AND key = $2)) AS version
  FROM public.idempotency_keys WHERE scope = $1 AND key = $2`;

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

// A statement of its own, so that the next one sees all that the last owner has committed.
const LOCK = `
  SELECT FROM public.idempotency_keys WHERE scope = $1 AND key = $2 FOR NO KEY UPDATE NOWAIT`;

// The new owner token fences an attempt whose lease has only lapsed.
const TAKE_OVER_UNCHANGED = `
  UPDATE public.idempotency_keys SET owner = $4, attempts = attempts + 1, lease_until = now()
  WHERE scope = $1 AND key = $2 AND state <> 'completed'
    AND NOT public.idempotency_is_leased(scope, owner, lease_until)
    AND $3 = concat_ws(' ', owner, lease_until IS NULL,
      (SELECT count(*) FROM public.idempotency_phases WHERE scope = $1 AND key = $2),
      (SELECT count(*) FROM public.idempotency_marks WHERE scope = $1 AND key = $2))`;

const UNMARK_CALL = `
  DELETE FROM public.idempotency_marks WHERE scope = $1 AND key = $2 AND phase = $3`;

// A keyed request keeps its mark, which stops a repeat after its receiver has forgotten the key,
// unless the operator was shown that very method and origin as the effect.
const UNMARK_EFFECT = `
  DELETE FROM public.idempotency_marks WHERE scope = $1 AND key = $2 AND phase = ''
    AND (kind <> 'keyed' OR starts_with(detail, $3 || ' '))`;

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
    RETURNING k.key, ends
  ), records AS (
    DELETE FROM public.idempotency_phases WHERE scope = $1 AND key = ANY (ARRAY(SELECT key FROM erased))
  ), marks AS (
    DELETE FROM public.idempotency_marks
    WHERE scope = $1 AND key = ANY (ARRAY(SELECT key FROM erased WHERE ends))
  )
  SELECT count(*) AS erased, (SELECT count(*) FROM holding) - count(*) AS left FROM erased`;

/** A phase record, and when it was written. */
export interface DatedRecord extends PhaseRecord {
  recordedAt: Date;
  /** By the database's clock. */
  ageMs: number;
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
  version: string;
  retentionMs: number | null;
}

/**
 * What an operator reads and writes. A change takes the operation over and gives it up again in one
 * commit, and resolves to `false` if the operation is no longer as its snapshot has it.
 */
@Injectable()
export class AdminStore {
  constructor(
    private readonly database: Database,
    private readonly store: PostgresStore,
    private readonly settings: Settings,
  ) {}

  /** Without `withContent`, only the records of sends come with theirs. It locks nothing. */
  async read({ scope, key }: OperationId, withContent: boolean): Promise<Snapshot | undefined> {
    const [version, operation, records, content] = await this.database.send([
      // First, so that it is never newer than the rest.
      { text: READ_VERSION, values: [scope, key] },
      { text: READ_OPERATIONS, values: [textArray([scope]), textArray([key])] },
      { text: READ_RECORDS, values: [scope, key, withContent] },
      ...(withContent ? [{ text: READ_CONTENT, values: [scope, key] }] : []),
    ]);
    if (version.rows.length === 0 || operation.rows.length === 0) return undefined;
    return {
      ...(version.rows[0] as Pick<Snapshot, 'version' | 'retentionMs'>),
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

  /** Makes the operation due, with the record of what became of a call if one is given. */
  retry(seen: Snapshot, finding?: PhaseRecord): Promise<boolean> {
    if (!finding) return this.reopen(seen, [], []);
    const { scope, key } = seen.operation;
    return this.reopen(
      seen,
      [finding],
      [{ text: UNMARK_CALL, values: [scope, key, finding.name] }],
    );
  }

  /** Forgets the operation's effect, so that it can run again. */
  rerun(seen: Snapshot): Promise<boolean> {
    const { scope, key, effect } = seen.operation;
    return this.reopen(seen, [], [{ text: UNMARK_EFFECT, values: [scope, key, effect] }]);
  }

  /** Completes the operation with no answer to give, so that retries get 410. */
  close(seen: Snapshot): Promise<boolean> {
    return this.change(seen, (write) => [
      this.store.fencingStatement({
        ...write,
        ending: 'answered',
        answer: NOT_KEPT,
        hasRecords: true,
        hasMarks: true,
      }),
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

  private reopen(seen: Snapshot, records: PhaseRecord[], unmark: Statement[]): Promise<boolean> {
    const { scope, key } = seen.operation;
    return this.change(seen, (write) => [
      this.store.fencingStatement({ ...write, records, delayMs: 0 }),
      ...unmark,
      { text: REOPEN, values: [scope, key] },
    ]);
  }

  /** @param statements The first must fail unless the takeover has succeeded. */
  private async change(
    { operation: { scope, key }, version, retentionMs }: Snapshot,
    statements: (write: { ownership: Ownership; retentionMs: number }) => Statement[],
  ): Promise<boolean> {
    const ownership = { scope, key, owner: randomUUID() };
    try {
      await this.database.send([
        { text: LOCK, values: [scope, key] },
        { text: TAKE_OVER_UNCHANGED, values: [scope, key, version, ownership.owner] },
        ...statements({ ownership, retentionMs: retentionMs ?? this.settings.handler.retentionMs }),
      ]);
      return true;
    } catch (error) {
      if (sqlState(error) === LEASE_LOST || sqlState(error) === LOCK_NOT_AVAILABLE) return false;
      throw error;
    }
  }
}
