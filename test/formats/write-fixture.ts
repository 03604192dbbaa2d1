// Writes this release's fixture: npm run build && node dist/test/formats/write-fixture.js
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cluster, postgresPrograms } from '../support/cluster';
import { createDatabase, queryAt } from '../support/database';
import { ROOT } from '../support/server-process';
import { until } from '../support/until';
import { EFFECTS_TABLE, ENCRYPTION, SCOPES, startApplication } from './application';
import { States } from './states';

async function fill(serverUrl: string): Promise<string> {
  const database = await createDatabase(serverUrl);
  await queryAt(database.url, EFFECTS_TABLE);
  const scopes: States[] = [];
  for (const scope of SCOPES) {
    const app = await startApplication(database, scope === 'plain' ? undefined : ENCRYPTION);
    scopes.push(new States(app, scope));
  }
  for (const step of ['finished', 'deadLetter', 'events', 'unfinished'] as const) {
    for (const states of scopes) await states[step]();
  }
  await until(async () => (await queryAt(database.url, 'TABLE idempotency_renewals')).length);
  await queryAt(database.url, 'CREATE TABLE fixture AS SELECT now() AS written_at');
  return database.url;
}

/** Without psql's commands and the session's settings, so that any client can run it. */
function dump(url: string): string {
  const options = ['--column-inserts', '--rows-per-insert=1000', '--no-owner', '--no-privileges'];
  return execFileSync(join(postgresPrograms()!, 'pg_dump'), [...options, url], { encoding: 'utf8' })
    .replace(/^(--|\\|SET |SELECT pg_catalog\.set_config).*\n/gm, '')
    .replace(/\n{3,}/g, '\n\n');
}

async function main(): Promise<void> {
  const manifest = readFileSync(join(ROOT, 'package.json'), 'utf8');
  const { version } = JSON.parse(manifest) as { version: string };
  const file = `test/formats/releases/${version}.sql`;
  const cluster = await Cluster.create({ timezone: 'UTC' });
  try {
    const sql = dump(await fill(cluster.url));
    const title = `-- Written by payonce ${version}, with test/formats/write-fixture.ts.`;
    const begin = 'BEGIN;\nSET LOCAL check_function_bodies = false;';
    writeFileSync(join(ROOT, file), `${title}\n${begin}${sql}COMMIT;\n`);
  } finally {
    await cluster.destroy();
  }
  console.log(`Wrote ${file}`);
}

// The attempts that were left running never end.
void main().then(() => process.exit());
