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

const OF_ORDERS = `SELECT ${ENTRY} FROM payments WHERE ${CAPTURED} AND order_id = ANY ($2::uuid[])`;

type PagedEntry = ReconciliationEntry & { lastTime: string; lastId: string };

/**
 * The captured payments of an account or, for `null`, of all. They are read a page at a time, so
 * that no connection is held for long.
 */
@Injectable()
export class LedgerStore {
  constructor(private readonly dataSource: DataSource) {}

  ofOrders(accountId: string | null, orderIds: string[]): Promise<ReconciliationEntry[]> {
    return this.rows(OF_ORDERS, [accountId, orderIds]);
  }

  async *ofPeriod(
    accountId: string | null,
    { from, to }: Period,
  ): AsyncGenerator<ReconciliationEntry> {
    let after = ['-infinity', '00000000-0000-0000-0000-000000000000'];
    for (;;) {
      const page = await this.rows<PagedEntry>(OF_PERIOD, [accountId, from, to, ...after]);
      for (const { lastTime, lastId, ...entry } of page) {
        after = [lastTime, lastId];
        yield entry;
      }
      if (page.length < PAGE_SIZE) return;
    }
  }

  // Rows that stay in the driver's array last until a full collection: 300 MB for a million.
  private async rows<Row>(sql: string, parameters: unknown[]): Promise<Row[]> {
    return (await this.dataSource.query<Row[]>(sql, parameters)).splice(0);
  }
}
