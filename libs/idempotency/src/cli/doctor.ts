import type { Command } from 'commander';
import { LATEST_VERSION, Migrator, type SchemaVersion } from '../postgres/migrations/migrator';
import { examples } from './options';
import { EXIT, type Session } from './session';
import { table } from './text';

// It needs no privilege, and works on a standby.
const READ_FACTS = `
  SELECT current_setting('fsync') AS fsync,
    current_setting('full_page_writes') AS "fullPageWrites",
    current_setting('synchronous_commit') AS "synchronousCommit",
    current_setting('synchronous_standby_names') AS "synchronousStandbys",
    current_setting('transaction_read_only') AS "readOnly",
    current_setting('autovacuum') AS autovacuum,
    pg_is_in_recovery() AS "inRecovery",
    (SELECT count(*) FROM pg_stat_replication) AS standbys,
    (SELECT string_agg(relname, ', ' ORDER BY relname)
      FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
      WHERE nspname = $1 AND relname LIKE 'idempotency%' AND relkind = 'r'
        AND relpersistence = 'u') AS "unloggedTables"`;

/** What a server says about itself. Settings are as the connected role gets them. */
interface ServerFacts {
  fsync: string;
  fullPageWrites: string;
  synchronousCommit: string;
  synchronousStandbys: string;
  readOnly: string;
  autovacuum: string;
  inRecovery: boolean;
  standbys: number;
  unloggedTables: string | null;
}

/** The result of one check. A `problem` breaks a promise; a `warning` may. */
interface Finding {
  check: string;
  level: 'ok' | 'warning' | 'problem';
  message?: string;
}

type Check = [name: string, level: Finding['level'], applies: boolean, message: string];

/** Adds `payonce doctor`. */
export function addDoctor(program: Command, session: Session): void {
  program
    .command('doctor')
    .description("name what would break the promises; run it as the application's role")
    .addHelpText('after', examples('doctor', 'doctor --schema billing --json'))
    .action(async () => {
      const database = await session.database();
      const version = await new Migrator(database).version();
      const [facts] = await database.query<ServerFacts>(READ_FACTS, [database.schemaName]);
      const findings = diagnose(facts, version);
      if (findings.some(({ level }) => level === 'problem')) session.exitCode = EXIT.refused;
      session.print(
        { findings },
        table(findings.map(({ level, check, message }) => [level, check, message ?? ''])),
      );
    });
}

/** Judges a server, and the version of the library's tables on it. */
function diagnose(facts: ServerFacts, { version, isUsable }: SchemaVersion): Finding[] {
  // The library raises `off` to `on`, which waits, and leaves `local` as it is.
  const waitsForStandby = facts.synchronousStandbys !== '' && facts.synchronousCommit !== 'local';
  const checks: Check[] = [
    [
      'primary',
      'problem',
      facts.inRecovery || facts.readOnly === 'on',
      'This is a replica or a read-only connection, where no key can be claimed. Connect to the primary.',
    ],
    [
      'schema',
      'problem',
      !isUsable,
      `The tables are at version ${version}, and this release needs ${LATEST_VERSION}. ${version < LATEST_VERSION ? 'Run "payonce migrate".' : 'Upgrade the payonce package.'}`,
    ],
    [
      'fsync',
      'problem',
      facts.fsync === 'off',
      'It is off, so a power cut can lose or corrupt keys. Set fsync = on.',
    ],
    [
      'synchronous_commit',
      'ok',
      facts.synchronousCommit === 'off',
      "It is off. PayOnce raises it for its own commits, so a crash forgets no key. The application's other commits can still be lost.",
    ],
    [
      'logged tables',
      'problem',
      facts.unloggedTables !== null,
      `A crash empties ${facts.unloggedTables}. Use ALTER TABLE … SET LOGGED.`,
    ],
    [
      'failover',
      'warning',
      facts.standbys > 0 && !waitsForStandby,
      'Commits wait for no replica, so a failover can forget keys. Set synchronous_standby_names, with synchronous_commit = on.',
    ],
    [
      'full_page_writes',
      'warning',
      facts.fullPageWrites === 'off',
      'It is off, so a power cut can corrupt keys, unless the storage never tears a page.',
    ],
    [
      'autovacuum',
      'warning',
      facts.autovacuum === 'off',
      'It is off, so the space of expired keys is not used again. Set autovacuum = on.',
    ],
  ];
  return checks.map(([check, level, applies, message]) =>
    applies ? { check, level, message } : { check, level: 'ok' },
  );
}
