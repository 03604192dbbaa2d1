/** One step of the schema. A released step never changes. */
export interface Migration {
  version: number;
  /**
   * The SQL for the given quoted schema name. It replaces routines, because TypeORM's `dropSchema`
   * drops only the tables.
   */
  sql: (schema: string) => string;
}

/**
 * For a routine that looks rows up one at a time. PL/pgSQL keeps its plans without any session state
 * that a pooler would lose, and this keeps a plan made on an empty table from scanning it for ever.
 */
export const NO_TABLE_SCANS = 'SET enable_seqscan = off';

/** The same for one that looks up every item of a batch, and would be planned anew for each size. */
export const BATCH_PLANS = `${NO_TABLE_SCANS} SET plan_cache_mode = force_generic_plan`;

/** The same for a routine with joins. Each setting costs a few microseconds a call. */
export const INDEX_PLANS_ONLY = `
  ${BATCH_PLANS} SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off`;

/** The library's SQL names the schema `public`, so that it can be pasted into psql as it stands. */
export function inSchema(text: string, quotedSchema: string): string {
  return text.replaceAll('public.idempotency_', `${quotedSchema}.idempotency_`);
}
