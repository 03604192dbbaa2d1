import { escapeIdentifier, escapeLiteral, type PoolClient } from 'pg';
import { describeError, IdempotencySetupError } from '../../core/errors';
import { BorrowedConnection } from '../connections';
import type { Database } from '../database';
import { sqlState } from '../sql-errors';
import { MIGRATIONS } from './migrations';

const INSUFFICIENT_PRIVILEGE = '42501';
const DUPLICATE_TABLE = '42P07';

/** The schema version that this release works with. */
export const LATEST_VERSION = MIGRATIONS.at(-1)!.version;

/** The SQL that takes a schema from a version to the latest. Run it in one transaction. */
export function migrationSql(schemaName = 'public', fromVersion = 0): string {
  const schema = escapeIdentifier(schemaName);
  const versions = `${schema}.idempotency_migrations`;
  const steps = MIGRATIONS.filter(({ version }) => version > fromVersion).map(
    ({ version, sql }) => `${sql(schema)}\n\nINSERT INTO ${versions} VALUES (${version}, now());`,
  );
  // Not IF NOT EXISTS, which needs the right to create schemas even where there is one.
  const first = `DO $setup$ BEGIN
  IF to_regnamespace(${escapeLiteral(schema)}) IS NULL THEN CREATE SCHEMA ${schema}; END IF;
END $setup$;

CREATE TABLE ${versions} (version integer PRIMARY KEY, applied_at timestamptz NOT NULL);`;
  return [...(fromVersion === 0 ? [first] : []), ...steps].join('\n');
}

/** Reads and raises the version of the library's tables. */
export class Migrator {
  constructor(private readonly database: Database) {}

  /** 0 where the tables do not exist. */
  version(): Promise<number> {
    return this.inTransaction((client) => this.readVersion(client));
  }

  /** Brings the tables up to date, and returns the version that they had. Instances take turns. */
  async migrate(): Promise<number> {
    const { schemaName } = this.database;
    try {
      return await this.inTransaction(async (client) => {
        const lock = `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`;
        await client.query(lock, [`payonce migrations in ${schemaName}`]);
        const version = await this.readVersion(client);
        this.refuseNewer(version);
        if (version < LATEST_VERSION) await client.query(migrationSql(schemaName, version));
        return version;
      });
    } catch (error) {
      if (sqlState(error) === DUPLICATE_TABLE) {
        throw new IdempotencySetupError(
          `A name that PayOnce needs is taken (${describeError(error)}). Rename that table, or give PayOnce a schema of its own with the option "schema".`,
        );
      }
      if (sqlState(error) !== INSUFFICIENT_PRIVILEGE) throw error;
      throw new IdempotencySetupError(
        `This database role may not create PayOnce's tables (${describeError(error)}). Run "npx payonce migrate" as a role that may, and set "migrate: false".`,
      );
    }
  }

  /** Throws unless the tables are exactly what this release needs. */
  async check(): Promise<void> {
    const version = await this.version();
    this.refuseNewer(version);
    if (version === LATEST_VERSION) return;
    throw new IdempotencySetupError(
      `PayOnce's tables in the schema ${this.database.schema} are at version ${version}, and this release needs ${LATEST_VERSION}. Run "npx payonce migrate" ("--print" shows the SQL), or remove "migrate: false".`,
    );
  }

  private refuseNewer(version: number): void {
    if (version <= LATEST_VERSION) return;
    throw new IdempotencySetupError(
      `PayOnce's tables in the schema ${this.database.schema} are at version ${version}, from a newer release; this one knows ${LATEST_VERSION}. Upgrade the payonce package.`,
    );
  }

  private async readVersion(client: PoolClient): Promise<number> {
    // A query on the catalogue sees what the previous holder of the lock made; a cache may not.
    const exists = await client.query(
      `SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'idempotency_migrations'`,
      [this.database.schemaName],
    );
    if (exists.rowCount === 0) return 0;
    const { rows } = await client.query<{ version: number | null }>(
      `SELECT max(version) AS version FROM ${this.database.schema}.idempotency_migrations`,
    );
    return Number(rows[0].version);
  }

  private async inTransaction<T>(work: (client: PoolClient) => Promise<T>): Promise<T> {
    const connection = new BorrowedConnection(await this.database.applicationPool.connect());
    try {
      await connection.client.query(
        `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '60s'`,
      );
      const result = await work(connection.client);
      await connection.client.query('COMMIT');
      connection.release();
      return result;
    } catch (error) {
      await connection.rollBack();
      throw error;
    }
  }
}
