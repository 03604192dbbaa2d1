import { Injectable } from '@nestjs/common';
import { delayAfter } from './backoff';
import { Database } from '../postgres/database';
import { type Parameter, plainArray, textArray } from '../postgres/parameters';
import { Settings } from '../nest/settings';
import type { OperationId, OperationState, Ownership } from './operation';
import { ownerParameters } from './owner-writes';
import type { RecordedPhase } from './phase-record';

/** An operation under its new owner, with all that earlier attempts left. */
export interface TakenOperation extends Ownership {
  fingerprint: Buffer;
  state: OperationState;
  attempts: number;
  entry: string | null;
  arguments: Buffer | null;
  retentionMs: number | null;
  /** How long it has had phases, if it has any. */
  openMs: number | null;
  lastError: string | null;
  records: RecordedPhase[];
}

/** Which due operations a completer can take. */
export interface DueSelection {
  entries: string[];
  /** Operations that this instance is still running. */
  except: OperationId[];
  limit: number;
}

/** An operation without records has one row, without an age. */
type RecordRow = Omit<RecordedPhase, 'at'> & { item: number; ageMs: number | null };

/** Gives operations whose lease has lapsed or was released a new owner. */
@Injectable()
export class TakeoversStore {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  /** Resolves to nothing if the operation is live, answered, gone, or has another fingerprint. */
  async takeOver(
    { scope, key, fingerprint }: OperationId & { fingerprint?: Buffer },
    leaseMs: number,
  ): Promise<TakenOperation | undefined> {
    const selection = `scope = $2 AND key = $3 AND fingerprint = coalesce($4, fingerprint)`;
    const [taken] = await this.take(selection, leaseMs, [scope, key, fingerprint]);
    return taken;
  }

  /** Takes the operations that have waited longest for the completer. */
  takeDue({ entries, except, limit }: DueSelection, leaseMs: number): Promise<TakenOperation[]> {
    // An entry that no instance knows any longer must be parked by one that does not.
    const selection = `resume_at <= now()
      AND (entry IS NULL OR entry = ANY ($2::text[])
        OR open_since < now() - $3::bigint * interval '1 ms')
      AND (scope, key) NOT IN (SELECT * FROM unnest($4::text[], $5::text[]))
      ORDER BY resume_at LIMIT $6`;
    return this.take(selection, leaseMs, [
      textArray(entries),
      this.settings.completer.parkAfterMs,
      textArray(except.map(({ scope }) => scope)),
      textArray(except.map(({ key }) => key)),
      limit,
    ]);
  }

  private async take(
    selection: string,
    leaseMs: number,
    values: Parameter[],
  ): Promise<TakenOperation[]> {
    const { schema } = this.database;
    const taken = await this.database.query<TakenOperation>(
      `WITH due AS MATERIALIZED (
        SELECT scope, key FROM ${schema}.idempotency_keys
        WHERE answer IS NULL AND NOT ${schema}.idempotency_is_live(lease_until, owner)
          AND ${selection}
        FOR NO KEY UPDATE SKIP LOCKED
      )
      UPDATE ${schema}.idempotency_keys k
      SET owner = gen_random_uuid(), attempts = attempts + 1,
        lease_until = now() + $1::int * interval '1 ms'
      FROM due WHERE k.scope = due.scope AND k.key = due.key
      RETURNING k.scope, k.key, owner, fingerprint, state, attempts, entry, arguments,
        retention_ms AS "retentionMs", last_error AS "lastError",
        extract(epoch FROM now() - open_since) * 1000 AS "openMs"`,
      [leaseMs, ...values],
    );
    for (const operation of taken) operation.records = [];
    const withPhases = taken.filter(({ openMs }) => openMs !== null);
    if (withPhases.length === 0) return taken;
    const owned = await this.loadRecords(withPhases);
    return taken.filter((operation) => operation.openMs === null || owned.has(operation));
  }

  /**
   * A statement of its own, whose snapshot has all that the last owner committed. It also sets the
   * backoff ahead of the attempt, so that one that kills its process backs off too.
   * Resolves to those that are still owned: after a pause, a successor may have erased the records.
   */
  private async loadRecords(taken: TakenOperation[]): Promise<Set<TakenOperation>> {
    const { schema } = this.database;
    const rows = await this.database.query<RecordRow>(
      `WITH taken AS (
        SELECT * FROM unnest($1::text[], $2::text[], $3::uuid[], $4::int[])
          WITH ORDINALITY AS a (scope, key, owner, delay_ms, item)
      ), postponed AS (
        UPDATE ${schema}.idempotency_keys k
        SET resume_at = k.lease_until + taken.delay_ms * interval '1 ms'
        FROM taken
        WHERE k.scope = taken.scope AND k.key = taken.key AND k.owner = taken.owner
          AND k.state = 'open'
      )
      SELECT item, name, kind, attempt, content,
        extract(epoch FROM now() - recorded_at) * 1000 AS "ageMs"
      FROM taken JOIN ${schema}.idempotency_keys USING (scope, key, owner)
        LEFT JOIN ${schema}.idempotency_phases USING (scope, key)
      ORDER BY attempt, recorded_at`,
      [
        ...ownerParameters(taken),
        plainArray(taken.map(({ attempts }) => delayAfter(attempts, this.settings.completer))),
      ],
    );
    const now = performance.now();
    for (const { item, ageMs, ...record } of rows) {
      if (ageMs !== null) taken[item - 1].records.push({ ...record, at: now - ageMs });
    }
    return new Set(rows.map(({ item }) => taken[item - 1]));
  }
}
