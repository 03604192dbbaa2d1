import { setTimeout as sleep } from 'node:timers/promises';
import { escapeIdentifier, escapeLiteral, type PoolClient } from 'pg';
import { describeError, IdempotencySetupError } from '../../core/errors';
import { delayAfter } from '../../core/timing';
import { Loan } from '../connection';
import { type Database, inSchema } from '../database';
import { isConflict, sqlState } from '../sql-errors';
import { OPERATIONS } from './001-operations';
import { EVENTS } from './002-events';
import { INBOX_CHANGES } from './003-inbox';
import { OPERATION_CHANGES } from './003-operations';
import { OUTBOX_CHANGES } from './003-outbox';

const INSUFFICIENT_PRIVILEGE = '42501';
const DUPLICATE_TABLE = '42P07';
const LOCK_NOT_AVAILABLE = '55P03';
/** About five minutes of tries. */
const MAX_TRIES = 60;
const BETWEEN_TRIES = { minDelayMs: 100, maxDelayMs: 5000 };

/** One step of the schema. A released step never changes. */
interface Migration {
  version: number;
  /** It replaces routines and does not only create them, because `dropSchema` drops only tables. */
  sql: string;
  /** A table that shows that it has run. */
  creates: string;
  /** Whether the release before it may still start and run. Every step after 2 says so. */
  admitsPreviousRelease?: boolean;
}

const MIGRATIONS: readonly Migration[] = [
  { version: 1, sql: OPERATIONS, creates: 'idempotency_phases' },
  { version: 2, sql: EVENTS, creates: 'idempotency_inbox' },
  {
    version: 3,
    sql: OPERATION_CHANGES + INBOX_CHANGES + OUTBOX_CHANGES,
    creates: 'idempotency_marks',
    admitsPreviousRelease: false,
  },
];

/** The schema version that this release works with. */
export const LATEST_VERSION = MIGRATIONS.at(-1)!.version;

/** The SQL that takes a schema from a version to the latest. Run it in one transaction. */
export function migrationSql(schemaName = 'public', fromVersion = 0): string {
  const schema = escapeIdentifier(schemaName);
  const steps = MIGRATIONS.filter(({ version }) => version > fromVersion).map(
    ({ version, sql, admitsPreviousRelease }) => {
      const row = [version, 'now()', admitsPreviousRelease].filter((value) => value !== undefined);
      return `${sql}\n\nINSERT INTO public.idempotency_migrations VALUES (${row.join(', ')});`;
    },
  );
  if (steps.length === 0) return '';
  // Not IF NOT EXISTS, which needs the right to create schemas even where there is one.
  const create = `DO $setup$ BEGIN
  IF to_regnamespace(${escapeLiteral(schema)}) IS NULL THEN CREATE SCHEMA ${schema}; END IF;
END $setup$;
CREATE TABLE public.idempotency_migrations (version integer PRIMARY KEY, applied_at timestamptz NOT NULL);`;
  // Every request would queue behind a migration that waits for a long transaction.
  const waitBriefly = `SET LOCAL lock_timeout = '1s';`;
  return inSchema([fromVersion === 0 ? create : waitBriefly, ...steps].join('\n'), schemaName);
}

/** Where a schema stands. */
export interface SchemaVersion {
  /** 0 where the tables do not exist. */
  version: number;
  /** It is this release's, or the next one and admits this release. */
  isUsable: boolean;
}

/** Reads and raises the version of the library's tables. */
export class Migrator {
  constructor(private readonly database: Database) {}

  version(): Promise<SchemaVersion> {
    return this.inTransaction((client) => this.readVersion(client));
  }

  /** Brings the tables up to date, and returns the version that they had. Instances take turns. */
  async migrate(): Promise<number> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.inTransaction((client) => this.migrateWith(client));
      } catch (error) {
        const isBusy = sqlState(error) === LOCK_NOT_AVAILABLE || isConflict(error);
        if (!isBusy || tries === MAX_TRIES) throw explained(error);
        await sleep(delayAfter(tries, BETWEEN_TRIES));
      }
    }
  }

  /** Throws unless this release can use the tables. */
  async check(): Promise<void> {
    const found = await this.version();
    if (found.isUsable) return;
    this.refuseNewer(found);
    throw new IdempotencySetupError(
      `${this.tables} are at version ${found.version}, and this release needs ${LATEST_VERSION}. Run "npx payonce migrate" ("--print" shows the SQL), or remove "migrate: false".`,
    );
  }

  private get tables(): string {
    return `PayOnce's tables in the schema ${escapeIdentifier(this.database.schemaName)}`;
  }

  private async migrateWith(client: PoolClient): Promise<number> {
    const { schemaName } = this.database;
    const lock = 'SELECT pg_advisory_xact_lock(hashtextextended($1, 0))';
    await client.query(lock, [`payonce migrations in ${schemaName}`]);
    const found = await this.readVersion(client);
    this.refuseNewer(found);
    if (!found.isUsable) await client.query(migrationSql(schemaName, found.version));
    return found.version;
  }

  private refuseNewer({ version, isUsable }: SchemaVersion): void {
    if (isUsable || version < LATEST_VERSION) return;
    throw new IdempotencySetupError(
      `${this.tables} are at version ${version}, from a newer release; this one knows ${LATEST_VERSION}. Upgrade the payonce package.`,
    );
  }

  private async readVersion(client: PoolClient): Promise<SchemaVersion> {
    // A query on the catalogue sees what the previous holder of the lock made; a cache may not.
    const { rows: tables } = await client.query<{ tablename: string }>(
      `SELECT tablename FROM pg_tables WHERE schemaname = $1 AND tablename LIKE 'idempotency%'`,
      [this.database.schemaName],
    );
    const exists = (name: string): boolean => tables.some(({ tablename }) => tablename === name);
    const shown = MIGRATIONS.findLast(({ creates }) => exists(creates))?.version ?? 0;
    if (!exists('idempotency_migrations')) {
      if (shown === 0) return { version: 0, isUsable: false };
      throw new IdempotencySetupError(
        `${this.tables} exist, but idempotency_migrations has been dropped. Restore it, even empty, or drop the other idempotency_ tables too.`,
      );
    }

    const { rows } = await client.query<{ version: number; admits_previous_release?: boolean }>(
      this.database.sql(
        'SELECT * FROM public.idempotency_migrations ORDER BY version DESC LIMIT 1',
      ),
    );
    const last = rows.at(0);
    // A test's clean-up or a dump of the schema alone leaves the tables without that row.
    const version = Number(last?.version ?? shown);
    const isAdmitted = version === LATEST_VERSION + 1 && last?.admits_previous_release === true;
    return { version, isUsable: version === LATEST_VERSION || isAdmitted };
  }

  private async inTransaction<T>(work: (client: PoolClient) => Promise<T>): Promise<T> {
    const loan = await Loan.from(this.database.applicationPool);
    try {
      await loan.client.query(
        `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '60s'`,
      );
      const result = await work(loan.client);
      await loan.client.query('COMMIT');
      loan.release();
      return result;
    } catch (error) {
      await loan.rollBack();
      throw error;
    }
  }
}

function explained(error: unknown): unknown {
  switch (sqlState(error)) {
    case DUPLICATE_TABLE:
      return new IdempotencySetupError(
        `A name that PayOnce needs is taken (${describeError(error)}). Rename that table, or give PayOnce a schema of its own with the option "schema".`,
      );
    case INSUFFICIENT_PRIVILEGE:
      return new IdempotencySetupError(
        `This database role may not create PayOnce's tables (${describeError(error)}). Run "npx payonce migrate" as a role that may, and set "migrate: false".`,
      );
    case LOCK_NOT_AVAILABLE:
      return new IdempotencySetupError(
        `PayOnce's tables cannot be updated, because a long transaction keeps them locked. Try again when it has ended.`,
      );
    default:
      return error;
  }
}
