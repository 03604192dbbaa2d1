import { Injectable } from '@nestjs/common';
import type { Discrepancy, ReconciliationReport } from 'payonce';
import { DataSource } from 'typeorm';
import { isOrderId } from './reconciliation.service';

// Also the days that were missed while the service was down.
const DUE_DAYS = `
  SELECT to_char(yesterday - back, 'YYYY-MM-DD') AS day
  FROM (SELECT (now() AT TIME ZONE 'UTC')::date - 1 AS yesterday) AS clock,
    generate_series(0, coalesce(yesterday - (SELECT max(day) FROM reconciled_days) - 1, 0)) AS back
  ORDER BY day`;

// One statement, so that a day is saved whole, and by only one of the instances that ran it.
const SAVE = `
  WITH saved AS (
    INSERT INTO reconciled_days VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING day
  ), listed AS (
    INSERT INTO discrepancies
    SELECT day, position, (SELECT account_id FROM orders WHERE id = order_id), details::json
    FROM saved, unnest($3::uuid[], $4::text[]) WITH ORDINALITY AS found (order_id, details, position)
  )
  SELECT day FROM saved`;

const OF_ACCOUNT = `
  SELECT (
    SELECT coalesce(json_agg(details ORDER BY position), '[]') FROM discrepancies
    WHERE day = $1 AND account_id = $2
  ) AS discrepancies
  FROM reconciled_days WHERE day = $1`;

/** The reports of the daily reconciliation. */
@Injectable()
export class ReportsStore {
  constructor(private readonly dataSource: DataSource) {}

  /** The days in UTC that have ended and have no report, oldest first. */
  async dueDays(): Promise<string[]> {
    return (await this.dataSource.query<{ day: string }[]>(DUE_DAYS)).map(({ day }) => day);
  }

  /** Whether this is the day's first report. A later one is dropped. */
  async save(day: string, { counts, discrepancies }: ReconciliationReport): Promise<boolean> {
    const details = discrepancies.map((found) => JSON.stringify(found));
    const parameters = [day, JSON.stringify(counts), discrepancies.map(orderIdOf), details];
    return (await this.dataSource.query<unknown[]>(SAVE, parameters)).length > 0;
  }

  /** What was found about an account's orders, or nothing if the day has no report. */
  async find(day: string, accountId: string): Promise<Discrepancy[] | undefined> {
    type Row = { discrepancies: Discrepancy[] };
    return (await this.dataSource.query<Row[]>(OF_ACCOUNT, [day, accountId])).at(0)?.discrepancies;
  }
}

function orderIdOf(found: Discrepancy): string | null {
  const { reference } = 'settlement' in found ? found.settlement : found.ledger;
  return isOrderId(reference) ? reference : null;
}
