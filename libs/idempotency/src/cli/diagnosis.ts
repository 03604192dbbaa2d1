import { LATEST_VERSION, type SchemaVersion } from '../postgres/migrations/migrator';
import type { ServerFacts } from './doctor.store';

/** The result of one check. A `problem` breaks a promise; a `warning` may. */
export interface Finding {
  check: string;
  level: 'ok' | 'warning' | 'problem';
  message?: string;
}

type Check = [name: string, level: Finding['level'], fails: boolean, message: string];

/** Judges a server, and the version of the library's tables on it. */
export function diagnose(facts: ServerFacts, { version, isUsable }: SchemaVersion): Finding[] {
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
      'problem',
      facts.synchronousCommit === 'off',
      'It is off, so a crash can forget a key whose charge was made. Set synchronous_commit = on.',
    ],
    [
      'logged tables',
      'problem',
      facts.unloggedTables !== null,
      `A crash empties ${facts.unloggedTables}. Use ALTER TABLE … SET LOGGED.`,
    ],
    [
      'roles',
      'warning',
      facts.hastyRoles !== null,
      `synchronous_commit is off for ${facts.hastyRoles}. The application must not connect as such a role.`,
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
  return checks.map(([check, level, fails, message]) =>
    fails ? { check, level, message } : { check, level: 'ok' },
  );
}
