import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Batcher } from '../postgres/batcher';
import { Database } from '../postgres/database';
import { type Parameter, plainArray, textArray } from '../postgres/parameters';
import type { History, Subscription } from './delivery';
import type { StoredMessage } from './message';

const MAX_CLAIM_MESSAGES = 500;
const MAX_CLAIM_BYTES = 4 * 1024 * 1024;

const REGISTER = `SELECT public.idempotency_outbox_register($1, $2, $3)`;

const CLAIM = `SELECT key, position, id, topic, content, created_ms AS "createdMs", attempts,
    strikes AS "countedAttempts", abandoned, resume_at AS "resumeAt", consumer
  FROM public.idempotency_outbox_take($1, $2, $3, $4, $5, $6, $7, $8)`;

const RENEW = `WITH lease AS (
    SELECT * FROM unnest($1::text[], $2::uuid[], $3::bigint[], $4::text[])
      WITH ORDINALITY AS a (key, owner, position, consumer, item)
  ), messages AS (
    UPDATE public.idempotency_outbox m SET lease_until = now() + $5 * interval '1 ms'
    FROM lease, LATERAL (
      SELECT ctid AS place FROM public.idempotency_outbox
      WHERE key = lease.key AND position = lease.position AND owner = lease.owner
      FOR NO KEY UPDATE SKIP LOCKED
    ) held
    WHERE m.ctid = held.place RETURNING item
  ), copies AS (
    UPDATE public.idempotency_outbox_copies c SET lease_until = now() + $5 * interval '1 ms'
    FROM lease, LATERAL (
      SELECT ctid AS place FROM public.idempotency_outbox_copies
      WHERE key = lease.key AND consumer = lease.consumer AND position = lease.position
        AND owner = lease.owner
      FOR NO KEY UPDATE SKIP LOCKED
    ) held
    WHERE c.ctid = held.place RETURNING item
  )
  TABLE messages UNION ALL TABLE copies`;

const RELEASE = `SELECT public.idempotency_outbox_settle($1, $2, $3, $4, $5, $6, $7, $8)`;

const RELEASE_COPIES = `SELECT public.idempotency_outbox_release_copies($1, $2, $3, $4, $5, $6, $7, $8)`;

/** A message that a relay has read for delivery. */
export interface ClaimedMessage extends StoredMessage, History {
  position: number;
  createdMs: number;
  /** Set if it is one consumer's copy. */
  consumer: string | null;
}

/** A relay's hold on the next messages of one key, on one message without a key, or on one copy. */
export interface Lease {
  owner: string;
  messages: ClaimedMessage[];
  bytes: number;
  /** By `performance.now()`. The database's lease ends no sooner. */
  endsAt: number;
}

/** How far a relay got under a lease. */
export interface LeaseResult {
  lease: Lease;
  delivered: number;
  /** Set if the message after the delivered ones has failed. A dead letter has no delay. */
  failure?: { storedError: string; counts: boolean; delayMs: number | undefined };
}

/** What a relay asks for. */
export interface ClaimRequest {
  subscriptions: readonly Subscription[];
  maxLeases: number;
  leaseMs: number;
  /** Skips the messages that were due before an earlier claim's `resumeAt`. */
  since?: string;
}

/** What a relay gets. */
export interface Claim {
  leases: Lease[];
  /** Set if more may be due. */
  resumeAt?: string;
}

/** The relay's statements. The long ones stay off the connections that requests need. */
@Injectable()
export class RelayStore {
  private readonly messages = new Batcher({ run: (all: LeaseResult[]) => this.releaseAll(all) });
  private readonly copies = new Batcher({ run: (all: LeaseResult[]) => this.releaseCopies(all) });

  constructor(private readonly database: Database) {}

  /** From now on messages are kept for these consumers, which count as running for `leaseMs`. */
  async register(subscriptions: readonly Subscription[], leaseMs: number): Promise<void> {
    await this.database.query(REGISTER, [...subscriptionColumns(subscriptions), leaseMs]);
  }

  /** Leases what has been due the longest. */
  async claim({ subscriptions, maxLeases, leaseMs, since }: ClaimRequest): Promise<Claim> {
    const owner = randomUUID();
    const endsAt = performance.now() + leaseMs;
    const rows = await this.database.querySlowly<ClaimedMessage & { resumeAt: string | null }>(
      CLAIM,
      [
        owner,
        leaseMs,
        maxLeases,
        MAX_CLAIM_MESSAGES,
        MAX_CLAIM_BYTES,
        since ?? '-infinity',
        ...subscriptionColumns(subscriptions),
      ],
    );
    const resumeAt = rows.at(-1)?.resumeAt ?? undefined;
    if (resumeAt) rows.pop();

    rows.sort((one, other) => one.position - other.position);
    const groups = Map.groupBy(rows, (row) => (row.key && row.consumer === null ? row.key : row));
    const leases = Array.from(groups.values(), (messages) => {
      const bytes = messages.reduce((sum, { content }) => sum + content.length, 0);
      return { owner, messages, bytes, endsAt };
    });
    return { leases, resumeAt };
  }

  /** Extends the leases that no other relay has taken over. */
  async renew(leases: Lease[], leaseMs: number): Promise<void> {
    const endsAt = performance.now() + leaseMs;
    const values = [...leaseColumns(leases), consumerColumn(leases), leaseMs];
    const renewed = await this.database.query<{ item: number }>(RENEW, values);
    for (const { item } of renewed) leases[item - 1].endsAt = endsAt;
  }

  /** Deletes what was delivered and ends the lease, unless another relay has taken it over. */
  release(result: LeaseResult): Promise<void> {
    return (result.lease.messages[0].consumer === null ? this.messages : this.copies).add(result);
  }

  private async releaseAll(results: LeaseResult[]): Promise<void[]> {
    const stopped = results.filter((result) => !isComplete(result));
    const all = [...stopped, ...results.filter(isComplete)];
    await this.database.querySlowly(RELEASE, [
      ...leaseColumns(all.map(({ lease }) => lease)),
      plainArray(
        all.map(({ lease, delivered }) =>
          delivered ? lease.messages[delivered - 1].position : 'NULL',
        ),
      ),
      plainArray(stopped.map(({ lease, delivered }) => lease.messages[delivered].position)),
      ...failureColumns(stopped),
    ]);
    return [];
  }

  private async releaseCopies(results: LeaseResult[]): Promise<void[]> {
    const leases = results.map(({ lease }) => lease);
    await this.database.querySlowly(RELEASE_COPIES, [
      ...leaseColumns(leases),
      consumerColumn(leases),
      plainArray(results.map((result) => String(isComplete(result)))),
      ...failureColumns(results),
    ]);
    return [];
  }
}

function isComplete({ lease, delivered }: LeaseResult): boolean {
  return delivered === lease.messages.length;
}

function subscriptionColumns(subscriptions: readonly Subscription[]): Parameter[] {
  return [
    textArray(subscriptions.map(({ consumer }) => consumer)),
    textArray(subscriptions.map(({ topic }) => topic)),
  ];
}

/** A lease is held by the row of its first message. */
function leaseColumns(leases: Lease[]): Parameter[] {
  return [
    textArray(leases.map(({ messages }) => messages[0].key)),
    plainArray(leases.map(({ owner }) => owner)),
    plainArray(leases.map(({ messages }) => messages[0].position)),
  ];
}

function consumerColumn(leases: Lease[]): Parameter {
  return textArray(leases.map(({ messages }) => messages[0].consumer));
}

/** A message that was not tried is due again at once. */
function failureColumns(results: LeaseResult[]): Parameter[] {
  return [
    textArray(results.map(({ failure }) => failure?.storedError)),
    plainArray(results.map(({ failure }) => (failure?.counts ? 1 : 0))),
    plainArray(results.map(({ failure }) => (failure ? (failure.delayMs ?? 'NULL') : 0))),
  ];
}
