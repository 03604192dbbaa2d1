/** One step of the schema. A released step never changes. */
export interface Migration {
  version: number;
  /** The SQL for the given quoted schema name. */
  sql: (schema: string) => string;
}

/**
 * Settings for a function on the request path. PL/pgSQL keeps its plans without any session state
 * that a pooler would lose, and these keep a plan made on an empty table from scanning it for ever.
 */
export const INDEX_PLANS_ONLY = `
  SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off
  SET enable_mergejoin = off SET plan_cache_mode = force_generic_plan SET jit = off`;
