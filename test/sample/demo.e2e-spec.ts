import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SandboxControl } from '../../apps/sandbox/src/control/sandbox-control';
import { finalReply, SampleClient } from '../support/sample-client';
import { ROOT, ServerProcess } from '../support/server-process';
import { until } from '../support/until';

const PROGRAM = 'apps/payments/src/demo';

describe('npm start, on the embedded database', () => {
  const DATA_DIRECTORY = mkdtempSync(join(tmpdir(), 'payonce-demo-'));
  let demo: ServerProcess;
  let sandbox: SandboxControl;
  let client: SampleClient;

  const start = (env = {}) =>
    ServerProcess.start(PROGRAM, { DATA_DIRECTORY, DATABASE_URL: '', ...env });
  const servicePids = () =>
    [...demo.output.matchAll(/kill -9 (\d+)\n/g)].map(([, pid]) => Number(pid));
  const isDown = (url: string) =>
    fetch(url).then(
      () => false,
      () => true,
    );

  async function startDemo() {
    demo = await start();
    await until(() => servicePids().length);
    sandbox = new SandboxControl(/curl '(\S+)\/sandbox/.exec(demo.output)![1]);
    client = new SampleClient(demo.url);
  }

  /** Sends what `curl` would, on a machine that may not have it. */
  function sendPrintedRequest() {
    const printed = (pattern: RegExp) => [...demo.output.matchAll(pattern)];
    return fetch(printed(/curl -i (\S+)/g)[0][1], {
      method: 'POST',
      headers: printed(/-H '(.+): (.+)'/g).map(([, name, value]) => [name, value]),
      body: printed(/-d '(.+)'/g)[0][1],
    });
  }

  beforeAll(startDemo);
  afterAll(async () => {
    await demo.kill('SIGTERM');
    rmSync(DATA_DIRECTORY, { recursive: true });
  });

  it('is the program under test', () => {
    const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    expect(scripts.start).toBe(`node dist/${PROGRAM}.js`);
  });

  it('prints a request that, sent twice, shows one charge and a replay', async () => {
    const [first, second] = [await sendPrintedRequest(), await sendPrintedRequest()];
    expect([first.status, first.headers.get('Idempotent-Replayed')]).toEqual([201, null]);
    expect([second.status, second.headers.get('Idempotent-Replayed')]).toEqual([201, 'true']);
    expect(await second.text()).toBe(await first.text());
    const ledger = await fetch(/curl '(\S+)'/.exec(demo.output)![1]);
    expect(await ledger.json()).toMatchObject([{ type: 'charge', status: 'succeeded' }]);
  });

  it('restarts a service that is killed after the charge, which then finishes the payment', async () => {
    const order = await client.order();
    await sandbox.arm(
      { kind: 'late_response', match: order.id },
      { kind: 'webhook_lost', match: order.id },
    );
    const request = client.pay(order).catch(() => 'no answer');
    await until(async () => (await sandbox.faults()).held.length);
    process.kill(servicePids()[0], 'SIGKILL');
    expect(await request).toBe('no answer');

    await until(() => servicePids().length === 2);
    await until(async () => (await client.status(order)).status === 'paid');
    expect((await finalReply(() => client.pay(order))).status).toBe(201);
    expect(await sandbox.ledger({ orderId: order.id })).toHaveLength(1);
  });

  it('refuses to run twice on the same data', async () => {
    await expect(start()).rejects.toThrow(/ended/);
    expect((await client.pay(await client.order())).status).toBe(201);
  });

  it.each(['SIGTERM', 'SIGKILL'] as const)(
    'takes its children along on %s, and starts again with a ledger that agrees',
    async (signal) => {
      const order = await client.order();
      await sandbox.arm(
        { kind: 'lose_response', match: order.id, times: 1000 },
        { kind: 'webhook_lost', match: order.id },
      );
      expect((await client.pay(order)).status).toBe(503);
      const before = await sandbox.ledger();

      await demo.kill(signal);
      await until(async () => (await isDown(demo.url)) && isDown(sandbox.url));
      await startDemo();

      await until(async () => (await client.status(order)).status === 'paid');
      expect(await sandbox.ledger()).toEqual(before);
      const total = before.reduce((sum, { amount }) => sum + amount, 0);
      await until(async () => (await client.balance()) === total);
    },
  );
});
