import { queryAt } from '../../support/database';

/** Picks PayOnce's tables from `pg_stat_user_tables`. */
export const OWN_TABLES = `pg_stat_user_tables WHERE relname ~ '^idempotency_(?!migrations)'`;

/** The bytes on disk of all PayOnce's tables, and of their indexes. */
export async function diskBytes(url: string): Promise<{ tables: number; indexes: number }> {
  const [bytes] = await queryAt<{ tables: number; indexes: number }>(
    url,
    `SELECT coalesce(sum(pg_table_size(relid)), 0)::float8 AS tables,
      coalesce(sum(pg_indexes_size(relid)), 0)::float8 AS indexes
    FROM ${OWN_TABLES}`,
  );
  return bytes;
}
