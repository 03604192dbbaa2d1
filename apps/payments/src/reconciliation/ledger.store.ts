import { Injectable } from '@nestjs/common';
import type { ReconciliationEntry } from 'payonce';
import { DataSource } from 'typeorm';

/** Days in UTC, as YYYY-MM-DD. Both ends belong to it. */
export interface Period {
  from: string;
  to: string;
}

const PAGE_SIZE = 5000;

const ENTRY = `order_id AS reference, amount, upper(currency) AS currency, gateway_id AS id,
  to_char(created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD') AS date`;
const CAPTURED = `status = 'captured' AND ($1::text IS NULL OR account_id = $1)`;
const IN_PERIOD = `created_at >= $2::date::timestamp AT TIME ZONE 'UTC'
  AND created_at < ($3::date + 1)::timestamp AT TIME ZONE 'UTC'`;

// The time travels as text, because a `Date` would lose its microseconds.
const OF_PERIOD = `
  SELECT ${ENTRY}, created_at::text AS "lastTime", id AS "lastId" FROM payments p
  WHERE ${CAPTURED} AND ${IN_PERIOD} AND (created_at, p.id) > ($4::timestamptz, $5::uuid)
  ORDER BY created_at, p.id LIMIT ${PAGE_SIZE}`;

const OF_ORDERS = `
  SELECT ${ENTRY} FROM payments
  WHERE ${CAPTURED} AND (${IN_PERIOD}) IS NOT TRUE AND order_id = ANY ($4::uuid[])`;

type PagedEntry = ReconciliationEntry & { lastTime: string; lastId: string };

/** The captured payments, a page at a time, so that no connection is held for long. */
@Injectable()
export class LedgerStore {
  constructor(private readonly dataSource: DataSource) {}

  /**
   * Those made in the period, and those of the given orders from any other time.
   *
   * @param accountId `null` for every account.
   */
  async *entries(
    accountId: string | null,
    period: Period | null,
    orderIds: string[],
  ): AsyncGenerator<ReconciliationEntry> {
    const bounds = [accountId, period?.from, period?.to];
    if (period) yield* this.ofPeriod(bounds);
    for (let at = 0; at < orderIds.length; at += PAGE_SIZE) {
      const page = orderIds.slice(at, at + PAGE_SIZE);
      yield* await this.dataSource.query<ReconciliationEntry[]>(OF_ORDERS, [...bounds, page]);
    }
  }

  private async *ofPeriod(bounds: unknown[]): AsyncGenerator<ReconciliationEntry> {
    let after = ['-infinity', '00000000-0000-0000-0000-000000000000'];
    for (;;) {
      const page = await this.dataSource.query<PagedEntry[]>(OF_PERIOD, [...bounds, ...after]);
      for (const { lastTime, lastId, ...entry } of page) {
        after = [lastTime, lastId];
        yield entry;
      }
      if (page.length < PAGE_SIZE) return;
    }
  }
}
