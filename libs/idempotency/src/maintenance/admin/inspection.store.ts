import { Injectable } from '@nestjs/common';
import { Database } from '../../postgres/database';
import type { OperationId } from '../../core/operation';
import type { PhaseRecord } from '../../core/phase-record';
import type { Position } from './page';
import type { Backlog, OperationFilter, OperationSummary } from './views';

// It is the condition of a partial index, so finished keys cost these queries nothing.
const UNFINISHED = 'expires_at IS NULL';

// By then the completer has had about eight tries.
const CONDITIONS = {
  stuck: `(state = 'parked' OR open_since < now() - interval '5 minutes')`,
  parked: `state = 'parked'`,
};

/** A phase record, and when it was written. */
export interface DatedRecord extends PhaseRecord {
  recordedAt: Date;
}

/** An operation as one moment saw it. */
export interface Snapshot {
  operation: OperationSummary;
  records: DatedRecord[];
  answer: Buffer | null;
  arguments: Buffer | null;
}

type SnapshotRow = OperationSummary & Pick<Snapshot, 'answer' | 'arguments'> & DatedRecord;

/** Reads operations for an operator. It locks nothing. */
@Injectable()
export class InspectionStore {
  private readonly summary: string;

  constructor(private readonly database: Database) {
    this.summary = `scope, key, state, attempts, entry, last_error AS "lastError",
      created_at AS "createdAt", open_since AS "openSince", resume_at AS "resumeAt",
      expires_at AS "expiresAt", answer IS NOT NULL AS answered,
      ${database.schema}.idempotency_is_live(lease_until, owner) AS running`;
  }

  /** Without `withContent`, only the records of sends come with theirs. */
  async read({ scope, key }: OperationId, withContent: boolean): Promise<Snapshot | undefined> {
    const { schema } = this.database;
    const rows = await this.database.query<SnapshotRow>(
      `SELECT ${this.summary}, name, kind, recorded_at AS "recordedAt",
        CASE WHEN $3 OR kind = 'sent' THEN content END AS content,
        CASE WHEN $3 AND row_number() OVER written = 1 THEN answer END AS answer,
        CASE WHEN $3 AND row_number() OVER written = 1 THEN arguments END AS arguments
      FROM ${schema}.idempotency_keys LEFT JOIN ${schema}.idempotency_phases USING (scope, key)
      WHERE scope = $1 AND key = $2
      WINDOW written AS (ORDER BY attempt, recorded_at)
      ORDER BY row_number() OVER written`,
      [scope, key, withContent],
    );
    const parts = rows.map(
      ({ name, kind, content, recordedAt, answer, arguments: values, ...operation }) => ({
        stored: { operation, answer, arguments: values },
        record: { name, kind, content, recordedAt },
      }),
    );
    const records = parts.map(({ record }) => record).filter(({ kind }) => kind !== null);
    return parts.length === 0 ? undefined : { ...parts[0].stored, records };
  }

  /** Unfinished operations, oldest first. */
  async list(
    { only, scope }: OperationFilter,
    limit: number,
    [afterMicros, afterScope, afterKey]: Position = ['0', '', ''],
  ): Promise<[OperationSummary, Position][]> {
    const since = `timestamptz 'epoch' + $1::bigint * interval '1 microsecond'`;
    // IS NOT DISTINCT FROM keeps the planner off the primary key, where a scope has all its keys.
    const rows = await this.database.querySlowly<OperationSummary & { micros: string }>(
      `SELECT ${this.summary}, (extract(epoch FROM open_since) * 1000000)::bigint::text AS micros
      FROM ${this.database.schema}.idempotency_keys
      WHERE ${UNFINISHED} AND ${only ? CONDITIONS[only] : 'true'}
        AND open_since >= ${since} AND (open_since > ${since} OR (scope, key) > ($2, $3))
        AND ($4::text IS NULL OR scope IS NOT DISTINCT FROM $4)
      ORDER BY open_since, scope, key LIMIT $5`,
      [afterMicros, afterScope, afterKey, scope, limit],
    );
    return rows.map(({ micros, ...item }) => [item, [micros, item.scope, item.key]]);
  }

  async backlog(): Promise<Backlog> {
    const [backlog] = await this.database.querySlowly<Backlog>(
      `SELECT count(*) FILTER (WHERE state = 'open') AS open,
        count(*) FILTER (WHERE ${CONDITIONS.parked}) AS parked,
        count(*) FILTER (WHERE ${CONDITIONS.stuck}) AS stuck,
        greatest(0, round(1000 * extract(epoch FROM
          now() - min(open_since) FILTER (WHERE state = 'open')))) AS "oldestOpenMs"
      FROM ${this.database.schema}.idempotency_keys WHERE ${UNFINISHED}`,
    );
    return backlog;
  }
}
