import { join } from 'node:path';
import type { SandboxControl } from '../../../apps/sandbox/src/control/sandbox-control';
import { Sample } from '../../support/sample';
import { ROOT } from '../../support/server-process';
import { TcpProxy } from '../../support/tcp-proxy';
import { SABOTAGES, type SabotageName } from '../sabotages';
import { SAMPLE_TIMINGS } from '../timings';
import { DatabasePair } from './database-pair';
import { Fleet } from './fleet';

const INSTANCES = 3;

const PLAIN_ROWS = `
  CREATE TABLE plain_rows (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(), amount integer NOT NULL, note text NOT NULL
  )`;

/** All that a run acts on. Every part listens on loopback. */
export interface World {
  database: DatabasePair;
  sandbox: SandboxControl;
  fleet: Fleet;
}

/** Starts it all. `parts` ends each part that has started, even if a later one fails. */
export async function startWorld(
  parts: AsyncDisposableStack,
  sabotage?: SabotageName,
): Promise<World> {
  const database = parts.use(await DatabasePair.start());
  await database.addStandby();

  const env = {
    ...SAMPLE_TIMINGS,
    NODE_OPTIONS: `--max-semi-space-size=32 --require ${JSON.stringify(join(__dirname, '../preload/main.js'))}`,
    NODE_COMPILE_CACHE: join(ROOT, '.data/compile-cache'),
    DATABASE_REPLICA_URL: '',
    SABOTAGE: sabotage ?? '',
  };
  const options = { databaseUrl: database.url, instances: 0, webhooks: false, env };
  const sample = parts.adopt(await Sample.start(options), (started) => started.stop());

  const fleet = new Fleet(sample);
  const addInstance = async (): Promise<void> =>
    fleet.add(parts.adopt(await TcpProxy.start(database.url), (network) => network.close()));
  await Promise.all(Array.from({ length: INSTANCES }, addInstance));

  await database.query(PLAIN_ROWS);
  const sql = sabotage && SABOTAGES[sabotage].sql;
  if (sql) await database.query(sql);
  return { database, sandbox: sample.sandbox, fleet };
}
