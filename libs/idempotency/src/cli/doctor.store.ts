import type { Database } from '../postgres/database';

/** What a server says about itself. Settings are as the connected role gets them. */
export interface ServerFacts {
  fsync: string;
  fullPageWrites: string;
  synchronousCommit: string;
  synchronousStandbys: string;
  readOnly: string;
  autovacuum: string;
  inRecovery: boolean;
  standbys: number;
  /** The roles that turn `synchronous_commit` off for themselves. */
  hastyRoles: string | null;
  unloggedTables: string | null;
}

/** Reads the facts. It needs no privilege, and works on a standby. */
export async function readServerFacts(database: Database): Promise<ServerFacts> {
  const [facts] = await database.query<ServerFacts>(
    `SELECT current_setting('fsync') AS fsync,
      current_setting('full_page_writes') AS "fullPageWrites",
      current_setting('synchronous_commit') AS "synchronousCommit",
      current_setting('synchronous_standby_names') AS "synchronousStandbys",
      current_setting('transaction_read_only') AS "readOnly",
      current_setting('autovacuum') AS autovacuum,
      pg_is_in_recovery() AS "inRecovery",
      (SELECT count(*) FROM pg_stat_replication) AS standbys,
      (SELECT string_agg(DISTINCT rolname, ', ')
        FROM pg_db_role_setting JOIN pg_roles ON pg_roles.oid = setrole, unnest(setconfig) setting
        WHERE setting ~* '^synchronous_commit=(off|false|no|0)$' AND setdatabase IN
          (0, (SELECT oid FROM pg_database WHERE datname = current_database()))) AS "hastyRoles",
      (SELECT string_agg(relname, ', ' ORDER BY relname)
        FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
        WHERE nspname = $1 AND relname LIKE 'idempotency%' AND relkind = 'r'
          AND relpersistence = 'u') AS "unloggedTables"`,
    [database.schemaName],
  );
  return facts;
}
