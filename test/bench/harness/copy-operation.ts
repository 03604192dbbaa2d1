import { randomUUID } from 'node:crypto';
import { queryAt } from '../../support/database';

const TABLES = ['idempotency_keys', 'idempotency_phases'];

/**
 * Fills a database with copies of one operation that PayOnce itself wrote there, each under a
 * random key and one of the scopes that wrk uses.
 *
 * @param changes SQL for the columns that differ. `n` counts the copies.
 */
export async function copyOperation(
  url: string,
  copies: number,
  changes: Record<string, string>,
): Promise<void> {
  const [original] = await queryAt<{ scope: string; key: string }>(
    url,
    'SELECT scope, key FROM idempotency_keys LIMIT 1',
  );
  const values = [original.scope, original.key, randomUUID(), copies];
  const changed: typeof changes = {
    key: 'new_key',
    scope: `'acct_' || right(new_key, 3)`,
    ...changes,
  };
  for (const table of TABLES) {
    const columns = await columnsOf(url, table);
    await queryAt(
      url,
      `INSERT INTO ${table} (${columns.join()})
      SELECT ${columns.map((name) => changed[name] ?? name).join()}
      FROM (SELECT * FROM ${table} WHERE scope = $1 AND key = $2 OFFSET 0) original,
        (
          SELECT n, md5($3 || n)::uuid::text AS new_key
          FROM (SELECT generate_series(1, $4::int) AS n) numbers
          OFFSET 0
        ) copies`,
      values,
    );
  }
}

async function columnsOf(url: string, table: string): Promise<string[]> {
  const columns = await queryAt<{ name: string }>(
    url,
    'SELECT column_name AS name FROM information_schema.columns WHERE table_name = $1',
    [table],
  );
  return columns.map(({ name }) => name);
}
