import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Batcher } from '../postgres/batcher';
import { Database } from '../postgres/database';
import { plainArray, textArray } from '../postgres/parameters';
import type { ClaimedMessage, Lane, LaneEnd } from './lane';

const MAX_CLAIM_MESSAGES = 500;
const MAX_CLAIM_BYTES = 4 * 1024 * 1024;

/** What a relay asks for. */
export interface ClaimRequest {
  maxLanes: number;
  leaseMs: number;
  /** Skips the messages that were due before an earlier claim's `resumeAt`. */
  since?: string;
}

/** What a relay gets. */
export interface Claim {
  lanes: Lane[];
  /** Set if more may be due. */
  resumeAt?: string;
}

type Row = ClaimedMessage & { resumeAt: string | null };

/** The relay's statements. The long ones stay off the connections that requests need. */
@Injectable()
export class LanesStore {
  private readonly ends = new Batcher({ run: (ends: LaneEnd[]) => this.settleAll(ends) });

  constructor(private readonly database: Database) {}

  /** Leases the keys whose first messages have been due the longest. */
  async claim({ maxLanes, leaseMs, since = '-infinity' }: ClaimRequest): Promise<Claim> {
    const owner = randomUUID();
    const leasedUntil = performance.now() + leaseMs;
    const rows = await this.database.querySlowly<Row>(
      `SELECT key, position, id, topic, content, created_ms AS "createdMs", attempts, strikes,
        abandoned, resume_at AS "resumeAt"
      FROM ${this.database.schema}.idempotency_outbox_claim($1, $2, $3, $4, $5, $6)`,
      [owner, leaseMs, maxLanes, MAX_CLAIM_MESSAGES, MAX_CLAIM_BYTES, since],
    );
    const resumeAt = rows.at(-1)?.resumeAt ?? undefined;
    if (resumeAt) rows.pop();

    rows.sort((one, other) => one.position - other.position);
    const byKey = Map.groupBy(rows, ({ key, position }) => key || position);
    const lanes = Array.from(byKey.values(), (messages) => {
      const bytes = messages.reduce((sum, { content }) => sum + content.length, 0);
      return { key: messages[0].key, owner, messages, bytes, leasedUntil };
    });
    return { lanes, resumeAt };
  }

  /** Extends the leases that still belong to these lanes. */
  async renew(lanes: Lane[], leaseMs: number): Promise<void> {
    const { schema } = this.database;
    const leasedUntil = performance.now() + leaseMs;
    const renewed = await this.database.query<{ item: number }>(
      `UPDATE ${schema}.idempotency_outbox m SET lease_until = now() + $4 * interval '1 ms'
      FROM unnest($1::text[], $2::uuid[], $3::bigint[])
          WITH ORDINALITY AS a (key, owner, position, item),
        LATERAL (
          SELECT ctid AS place FROM ${schema}.idempotency_outbox
          WHERE key = a.key AND position = a.position AND owner = a.owner
          FOR NO KEY UPDATE SKIP LOCKED
        ) held
      WHERE m.ctid = held.place
      RETURNING item`,
      [...leasesOf(lanes), leaseMs],
    );
    for (const { item } of renewed) lanes[item - 1].leasedUntil = leasedUntil;
  }

  /** Deletes what was delivered and ends the lease, unless another relay has taken the key over. */
  settle(end: LaneEnd): Promise<void> {
    return this.ends.add(end);
  }

  private async settleAll(ends: LaneEnd[]): Promise<void[]> {
    const hasStop = ({ lane, delivered }: LaneEnd): boolean => delivered < lane.messages.length;
    const stopped = ends.filter(hasStop);
    const all = [...stopped, ...ends.filter((end) => !hasStop(end))];
    await this.database.querySlowly(
      `SELECT ${this.database.schema}.idempotency_outbox_settle($1, $2, $3, $4, $5, $6, $7, $8)`,
      [
        ...leasesOf(all.map(({ lane }) => lane)),
        plainArray(
          all.map(({ lane, delivered }) =>
            delivered ? lane.messages[delivered - 1].position : 'NULL',
          ),
        ),
        plainArray(stopped.map(({ lane, delivered }) => lane.messages[delivered].position)),
        textArray(stopped.map(({ setback }) => setback?.error.replaceAll('\0', ''))),
        plainArray(stopped.map(({ setback }) => (setback?.blamed ? 1 : 0))),
        plainArray(stopped.map(({ setback }) => (setback ? (setback.delayMs ?? 'NULL') : 0))),
      ],
    );
    return [];
  }
}

/** The keys, the owners, and the positions of the messages that hold the leases. */
function leasesOf(lanes: Lane[]): [Buffer, string, string] {
  return [
    textArray(lanes.map(({ key }) => key)),
    plainArray(lanes.map(({ owner }) => owner)),
    plainArray(lanes.map(({ messages }) => messages[0].position)),
  ];
}
