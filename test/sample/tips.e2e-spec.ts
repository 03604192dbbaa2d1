import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SandboxControl } from '../../apps/sandbox/src/control/sandbox-control';
import { Sample } from '../support/sample';
import { type Reply, SampleClient } from '../support/sample-client';
import { ServerProcess } from '../support/server-process';
import { until } from '../support/until';
import { CommitGate } from './commit-gate';
import { describeOnServer } from './describe-on-server';

const UNKNOWN = { status: 503, body: { code: 'idempotency_outcome_unknown' } };

/** The key is also the note, by which the sandbox's faults and ledger know the charge. */
function tip(client: SampleClient, key: string, card = 'pm_card_visa') {
  return client.post<{ id: string }>(
    '/tips',
    { amount: 200, currency: 'usd', card, note: key },
    key,
  );
}

/** Retries until the service is back and the dead attempt's lease has lapsed. */
function retry(send: () => Promise<Reply<unknown>>) {
  return until(async () => {
    const reply = await send().catch(() => undefined);
    return reply?.status !== 409 && reply;
  });
}

describeOnServer('a tip, whose plain handler gives the gateway no key', () => {
  let sample: Sample;
  let client: SampleClient;
  let key: string;

  beforeAll(async () => void (sample = await Sample.start()));
  beforeEach(() => {
    client = sample.newAccount();
    key = randomUUID();
  });
  afterAll(() => sample.stop());

  it('is charged once, and then replayed', async () => {
    const first = await tip(client, key);
    expect(await tip(client, key)).toEqual({ ...first, status: 201, replayed: true });
    const charges = await sample.sandbox.ledger({ note: key });
    expect(charges).toMatchObject([{ id: first.body.id, status: 'succeeded', amount: 200 }]);
    expect(charges[0].idempotencyKey).toBeUndefined();
  });

  it('is declined once', async () => {
    const first = await tip(client, key, 'pm_card_chargeDeclined');
    expect(first).toMatchObject({ status: 402, body: { code: 'card_declined' } });
    expect((await tip(client, key, 'pm_card_chargeDeclined')).replayed).toBe(true);
    expect(await sample.sandbox.ledger({ note: key })).toHaveLength(1);
  });

  it("is no discrepancy in the gateway's settlement file", async () => {
    await tip(client, key);
    const file = await fetch(`${sample.sandbox.url}/sandbox/settlement.csv?note=${key}`);
    const report = await fetch(`${client.url}/reconciliations`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${client.apiKey}`, 'Content-Type': 'text/csv' },
      body: await file.text(),
    });
    expect(await report.json()).toMatchObject({ discrepancies: [] });
  });

  it("is not charged again after the gateway's response was lost", async () => {
    await sample.sandbox.arm({ kind: 'lose_response', match: key });
    expect((await tip(client, key)).status).toBeGreaterThanOrEqual(500);
    const retried = await retry(() => tip(client, key));
    expect(await sample.sandbox.ledger({ note: key })).toHaveLength(1);
    expect(retried).toMatchObject(UNKNOWN);
  });

  it('is not charged again after kill -9 between the answer of the gateway and its own', async () => {
    const gate = await CommitGate.install(sample.databaseUrl);
    const victim = await sample.startInstance();
    let request: Promise<unknown> | undefined;
    await gate.stop('before', 'the answer', {
      start: () => {
        request = tip(new SampleClient(victim.url, client.apiKey), key).catch(() => 'no answer');
      },
      kill: () => victim.kill('SIGKILL'),
    });
    await gate.close();
    expect(await request).toBe('no answer');

    const retried = await retry(() => tip(client, key));
    expect(await sample.sandbox.ledger({ note: key })).toHaveLength(1);
    expect(retried).toMatchObject(UNKNOWN);
  });
});

describe('a tip under npm start', () => {
  const DATA_DIRECTORY = mkdtempSync(join(tmpdir(), 'payonce-tips-'));
  let demo: ServerProcess;

  beforeAll(async () => {
    demo = await ServerProcess.start('apps/payments/src/demo', {
      DATA_DIRECTORY,
      DATABASE_URL: '',
    });
    await until(() => demo.output.includes('The service is up'));
  });
  afterAll(async () => {
    await demo.kill('SIGTERM');
    rmSync(DATA_DIRECTORY, { recursive: true });
  });

  it('is charged once when the kill switch strikes and the client retries', async () => {
    const sandbox = new SandboxControl(/curl '(\S+)\/sandbox/.exec(demo.output)![1]);
    const [client, key] = [new SampleClient(demo.url), randomUUID()];
    await fetch(`${demo.url}/checkout/tips/switches`, {
      method: 'PUT',
      headers: { Authorization: `Bearer ${client.apiKey}`, 'Content-Type': 'application/json' },
      body: JSON.stringify({ on: ['kill'] }),
    });
    expect(await tip(client, key).catch(() => 'no answer')).toBe('no answer');
    await until(() => demo.output.includes('The service has died'));

    const retried = await retry(() => tip(client, key));
    expect(await sandbox.ledger({ orderId: 'tip-demo-account-1' })).toHaveLength(1);
    expect(retried).toMatchObject(UNKNOWN);
  });
});
