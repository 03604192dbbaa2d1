// Writes this release's fixture: npm run build && node dist/test/formats/write-fixture.js
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cluster, postgresPrograms } from '../support/cluster';
import { createDatabase } from '../support/database';
import { ROOT } from '../support/server-process';
import { fill } from './instance';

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
    const { url } = await createDatabase(cluster.url);
    await fill(url);
    const sql = dump(url);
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
