import { Injectable } from '@nestjs/common';
import { Database } from '../../postgres/database';
import { encodeAnswer } from '../../core/answer';
import type { PhaseRecord } from '../../core/phase-record';
import { RecordsStore } from '../../core/records.store';
import { type Settlement, SettlementsStore } from '../../core/settlements.store';
import type { TakenOperation } from '../../core/takeovers.store';
import { Settings } from '../../nest/settings';
import type { Erasure } from './views';

const NOT_KEPT = encodeAnswer({ kind: 'not_kept' });
const ERASE_BATCH = 1000;

/** An operator's writes. Those to an operation that was taken over are fenced by its owner token. */
@Injectable()
export class InterventionsStore {
  constructor(
    private readonly database: Database,
    private readonly records: RecordsStore,
    private readonly settlements: SettlementsStore,
    private readonly settings: Settings,
  ) {}

  /** Adds the records, gives the lease up and makes the operation due, all in one commit. */
  async reopen(taken: TakenOperation, records: PhaseRecord[]): Promise<void> {
    const write = { ownership: taken, records, retentionMs: this.retentionOf(taken), delayMs: 0 };
    // Without an entry the completer could only park it again.
    const due = {
      text: `UPDATE ${this.database.schema}.idempotency_keys
        SET state = 'open', resume_at = now(),
          open_since = CASE WHEN state = 'parked' THEN now() ELSE open_since END
        WHERE scope = $1 AND key = $2 AND entry IS NOT NULL`,
      values: [taken.scope, taken.key],
    };
    await this.database.send([
      this.records.fencingStatement(write),
      this.settlements.statement([this.released(taken)]),
      due,
    ]);
  }

  /** Gives the lease up, and leaves the operation where it stood. */
  async release(taken: TakenOperation): Promise<void> {
    await this.settlements.settle(this.released(taken));
  }

  /** Completes the operation with no answer to give, so that retries get 410. */
  async close(taken: TakenOperation): Promise<void> {
    const answer = { ownership: taken, answer: NOT_KEPT, retentionMs: this.retentionOf(taken) };
    await this.database.send([this.settlements.fencingStatement(answer, true)]);
  }

  /** Goes through the scope in short transactions, so that its requests go on meanwhile. */
  async erase(scope: string): Promise<Erasure> {
    const total = { erased: 0, left: 0 };
    for (let after = ''; ;) {
      const [{ last }] = await this.database.querySlowly<{ last: string | null }>(
        `SELECT max(key) AS last FROM (
          SELECT key FROM ${this.database.schema}.idempotency_keys
          WHERE scope = $1 AND key > $2 ORDER BY key LIMIT $3) batch`,
        [scope, after, ERASE_BATCH],
      );
      if (last === null) return total;
      const { erased, left } = await this.eraseRange([scope, after, last]);
      total.erased += erased;
      total.left += left;
      after = last;
    }
  }

  private async eraseRange(range: [scope: string, after: string, last: string]): Promise<Erasure> {
    const { schema } = this.database;
    const inRange = 'scope = $1 AND key > $2 AND key <= $3';
    // A new owner token fences an attempt whose lease has only lapsed.
    const [erasure] = await this.database.querySlowly<Erasure>(
      `WITH holding AS (
        SELECT key FROM ${schema}.idempotency_keys WHERE ${inRange} AND CASE
          WHEN state = 'completed' THEN answer IS DISTINCT FROM $4
          ELSE expires_at IS NULL OR last_error IS NOT NULL
            OR ${schema}.idempotency_is_live(lease_until, owner) END
      ), idle AS (
        SELECT key FROM ${schema}.idempotency_keys
        WHERE ${inRange} AND key = ANY (ARRAY(SELECT key FROM holding)) AND expires_at IS NOT NULL
          AND NOT ${schema}.idempotency_is_live(lease_until, owner)
        FOR NO KEY UPDATE SKIP LOCKED
      ), erased AS (
        UPDATE ${schema}.idempotency_keys SET
          answer = CASE WHEN state = 'completed' THEN $4 END,
          owner = CASE WHEN state = 'completed' AND answer IS NULL
            THEN gen_random_uuid() ELSE owner END,
          lease_until = CASE WHEN state <> 'completed' THEN lease_until END,
          arguments = NULL, entry = NULL, last_error = NULL,
          open_since = NULL, resume_at = NULL, retention_ms = NULL
        WHERE scope = $1 AND key = ANY (ARRAY(SELECT key FROM idle))
        RETURNING key
      ), records AS (
        DELETE FROM ${schema}.idempotency_phases
        WHERE scope = $1 AND key = ANY (ARRAY(SELECT key FROM erased))
      )
      SELECT count(*) AS erased, (SELECT count(*) FROM holding) - count(*) AS left FROM erased`,
      [...range, NOT_KEPT],
    );
    return erasure;
  }

  private released(taken: TakenOperation): Settlement {
    const error = taken.lastError ?? undefined;
    return { ownership: taken, ending: 'released', retentionMs: this.retentionOf(taken), error };
  }

  private retentionOf({ retentionMs }: TakenOperation): number {
    return retentionMs ?? this.settings.handler.retentionMs;
  }
}
