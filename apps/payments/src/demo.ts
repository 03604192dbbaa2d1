import { hash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { resolve } from 'node:path';
import { SandboxControl } from '../../sandbox/src/control/sandbox-control';
import { Child } from './demo/child';
import { welcome } from './demo/welcome';

/** Short, so that a recovery can be watched. A variable that is already set is kept. */
const TIMINGS = {
  LEASE_MS: '3000',
  POLL_MS: '500',
  MAX_BACKOFF_MS: '5000',
  CALL_TIMEOUT_MS: '10000',
  BANK_SETTLE_MS: '10000',
};

// A ledger belongs to one database, and lasts as long, or the two would disagree after a restart.
const { DATABASE_URL, DATA_DIRECTORY = '.data' } = process.env;
const name = DATABASE_URL ? `server-${hash('sha256', DATABASE_URL).slice(0, 12)}` : 'embedded';
const folder = resolve(DATA_DIRECTORY, name);

const portFile = resolve(folder, 'sandbox.port');

let sandbox: Child | undefined;
let service: Child | undefined;
let stopping = false;

/** The one that it had last time, if that is free: PayOnce repeats a call only to the same origin. */
async function sandboxPort(): Promise<string> {
  if (!existsSync(portFile)) return '0';
  const port = readFileSync(portFile, 'utf8');
  const probe = createServer();
  try {
    await once(probe.listen(Number(port), '127.0.0.1'), 'listening');
    await once(probe.close(), 'close');
    return port;
  } catch {
    return '0';
  }
}

async function run(): Promise<void> {
  sandbox = new Child('sandbox', require.resolve('../../sandbox/src/main'), {
    PORT: await sandboxPort(),
    JOURNAL_FILE: resolve(folder, 'sandbox.jsonl'),
  });
  void sandbox.ended.then(() => stop(new Error('The sandbox has ended.')));
  const sandboxUrl = await sandbox.url;
  const startService = (env: NodeJS.ProcessEnv = {}): Child =>
    new Child('service', require.resolve('./main'), {
      ...TIMINGS,
      ...process.env,
      HOST: '127.0.0.1',
      SANDBOX_URL: sandboxUrl,
      DATABASE_DIRECTORY: resolve(folder, 'database'),
      ...env,
    });

  service = startService();
  const url = await service.url;
  writeFileSync(portFile, new URL(sandboxUrl).port);
  await new SandboxControl(sandboxUrl).sendWebhooksTo([`${url}/webhooks`]);
  console.log(await welcome(url, sandboxUrl));
  console.log(`The data is in ${folder}. Ctrl-C stops everything.`);

  for (;;) {
    console.log(`The service is up. To crash it: kill -9 ${service.pid}`);
    await service.ended;
    if (stopping) return;
    console.log('The service has died. Starting it again…');
    service = startService({ PORT: new URL(url).port });
    await service.url;
  }
}

async function stop(failure?: Error): Promise<void> {
  if (stopping) return;
  stopping = true;
  if (failure) console.error(failure.message);
  await service?.stop();
  await sandbox?.stop();
  process.exit(failure ? 1 : 0);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void stop());
run().catch(stop);
