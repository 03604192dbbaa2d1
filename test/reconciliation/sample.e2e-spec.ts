import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SandboxControl } from '../../apps/sandbox/src/control/sandbox-control';
import { createDatabase, HAS_SERVER, type TestDatabase } from '../support/database';
import { Sample } from '../support/sample';
import { SampleClient } from '../support/sample-client';
import { ServerProcess } from '../support/server-process';
import { until } from '../support/until';

async function upload(client: SampleClient, body: string, query = '', type = 'text/csv') {
  const headers = { Authorization: `Bearer ${client.apiKey}`, 'Content-Type': type };
  const response = await fetch(`${client.url}/reconciliations?${query}`, {
    method: 'POST',
    headers,
    body,
  });
  return { status: response.status, body: (await response.json()) as any };
}

function startUpload({ url, apiKey }: SampleClient, more: object) {
  const headers = { Authorization: `Bearer ${apiKey}`, 'Content-Type': 'text/csv', ...more };
  const unfinished = request(`${url}/reconciliations`, { method: 'POST', headers });
  unfinished.on('error', () => {}).write('order,amount,currency\n');
  return unfinished;
}

async function paidOrder(client: SampleClient, amount = 1250, currency = 'eur') {
  const order = await client.order(amount, currency);
  expect((await client.pay(order)).status).toBe(201);
  return order;
}

(HAS_SERVER ? describe : describe.skip)("the sample's reconciliation", () => {
  let database: TestDatabase;
  let sample: Sample;

  beforeAll(async () => {
    database = await createDatabase();
    sample = await Sample.start({ databaseUrl: database.url, webhooks: false });
  });

  afterAll(async () => {
    await sample?.stop();
    await database?.close();
  });

  const settlementOf = async (orderId: string) =>
    (await fetch(`${sample.sandbox.url}/sandbox/settlement.csv?orderId=${orderId}`)).text();

  describe('of an uploaded file', () => {
    it('finds a double charge planted at the sandbox', async () => {
      const client = sample.newAccount();
      const order = await paidOrder(client);
      const planted = await sample.sandbox.plantDoubleCharge(order.id);
      const { body } = await upload(client, await settlementOf(order.id));
      expect(body.counts).toMatchObject({ matched: 1, charged_twice: 1 });
      expect(body.discrepancies).toMatchObject([
        { settlement: { id: planted.id, reference: order.id, amount: 1250, line: 3 } },
      ]);
    });

    it.each(['jpy', 'kwd', 'huf'])('matches a payment in %s', async (currency) => {
      const client = sample.newAccount();
      const order = await paidOrder(client, 12_340, currency);
      const { body } = await upload(client, await settlementOf(order.id));
      expect([body.counts.matched, body.discrepancies]).toEqual([1, []]);
    });

    it("tells an account nothing of another's payments", async () => {
      const [owner, other] = [sample.newAccount(), sample.newAccount()];
      const order = await paidOrder(owner);
      const file = `order,amount,currency\n${order.id},1.00,EUR`;
      const { body } = await upload(other, file, 'from=2020-01-01&to=2999-01-01');
      expect(body.discrepancies).toEqual([
        {
          kind: 'missing_in_ledger',
          settlement: { reference: order.id, amount: 100, currency: 'EUR', line: 2 },
        },
      ]);
    });

    it('pages through the period, and takes earlier payments only if the file names them', async () => {
      const client = sample.newAccount();
      const [named, unnamed] = [await paidOrder(client), await paidOrder(client)];
      await sample.sql(
        `WITH made AS (
           INSERT INTO orders SELECT gen_random_uuid(), $1, 100, 'eur', '2099-06-30 23:59:59.9995Z', 'paid', gen_random_uuid()
           FROM generate_series(1, 5001) RETURNING *)
         INSERT INTO payments (id, account_id, amount, currency, created_at, order_id, status)
         SELECT gen_random_uuid(), account_id, amount, currency, created_at, id, 'captured' FROM made`,
        [named.accountId],
      );
      const file = `Juni\nOrder ID;Amount;Currency;Date\n${named.id};12,50;EUR;30.06.2099\nTotal;12,50;;`;
      const { body } = await upload(client, file);
      expect(body.period).toEqual({ from: '2099-06-30', to: '2099-06-30' });
      expect(body.counts).toMatchObject({ matched: 1, missing_in_settlement: 5001 });
      expect(JSON.stringify(body)).not.toContain(unnamed.id);
    });

    it('names the line of an ambiguous amount, and takes the file once it is told', async () => {
      const client = sample.newAccount();
      const order = await paidOrder(client, 123_400);
      const file = `order;amount;currency\n${order.id};1.234;EUR`;
      expect(await upload(client, file)).toMatchObject({
        status: 422,
        body: { line: 2, message: expect.stringContaining('"1.234" is ambiguous') },
      });
      expect((await upload(client, file, 'decimalMark=comma')).body.counts.matched).toBe(1);
    });

    it('answers a large file whose header lacks a column', async () => {
      const file = `order,amount\n${'a,1.00\n'.repeat(1_000_000)}`;
      const { status, body } = await upload(sample.newAccount(), file);
      expect([status, body.message]).toEqual([422, expect.stringContaining('no currency column')]);
    });

    it('takes one file of an account at a time, and the next when a sender hangs up', async () => {
      const client = sample.newAccount();
      const statusOfNext = async () => (await upload(client, 'order,amount,currency')).status;
      const both = [startUpload(client, {}), startUpload(client, {})];
      const [response] = await Promise.race(both.map((one) => once(one, 'response')));
      expect(response.statusCode).toBe(429);
      for (const unfinished of both) unfinished.destroy();
      await until(async () => (await statusOfNext()) === 200);
    });

    it('refuses a file above the limit before it has arrived', async () => {
      const unfinished = startUpload(sample.newAccount(), { 'Content-Length': 300 * 2 ** 20 });
      const [response] = await once(unfinished, 'response');
      unfinished.destroy();
      expect(response.statusCode).toBe(413);
    });

    it.each([
      [415, '', 'application/x-www-form-urlencoded'],
      [400, 'from=2026-06-01', 'text/csv'],
      [400, 'from=2026-02-30&to=2026-03-01', 'text/csv'],
      [400, 'from=2026-06-02&to=2026-06-01', 'text/csv'],
    ])('answers %d to "%s" as %s', async (status, query, type) => {
      const reply = await upload(sample.newAccount(), 'order,amount,currency', query, type);
      expect(reply.status).toBe(status);
    });
  });

  it('runs for each day that has ended, and shows each account its own double charges', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'payonce-daily-'));
    const JOURNAL_FILE = join(folder, 'sandbox.jsonl');
    await using cleanUp = new AsyncDisposableStack();
    cleanUp.defer(() => rmSync(folder, { recursive: true }));
    async function startBoth() {
      const sandbox = await ServerProcess.start('apps/sandbox/src/main', { JOURNAL_FILE });
      cleanUp.defer(() => sandbox.kill());
      return { sandbox, service: await sample.startInstance({ SANDBOX_URL: sandbox.url }) };
    }

    const before = await startBoth();
    const [owner, other] = [sample.newAccount(before.service), sample.newAccount(before.service)];
    const [twice, later, late] = [
      await paidOrder(owner),
      await paidOrder(owner),
      await paidOrder(other),
    ];
    const control = new SandboxControl(before.sandbox.url);
    const doubles = [
      await control.plantDoubleCharge(twice.id),
      await control.plantDoubleCharge(later.id),
    ];
    const [lateCharge] = await control.ledger({ orderId: late.id });
    await Promise.all([before.service.kill(), before.sandbox.kill()]);

    // Three days pass. One double, and one payment's only charge, fall on the day after the rest.
    const dayOf = (ago: number) =>
      new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10);
    const [first, second] = [dayOf(3), dayOf(2)];
    const lines = readFileSync(JOURNAL_FILE, 'utf8')
      .split('\n')
      .map((line) => {
        const day = [doubles[1], lateCharge].some(({ id }) => line.includes(id)) ? second : first;
        return line.replace(/(?<="createdAt":")[\d-]+/g, day);
      });
    writeFileSync(JOURNAL_FILE, lines.join('\n'));
    await sample.sql(`UPDATE payments SET created_at = $1 WHERE order_id = ANY ($2)`, [
      `${first} 12:00Z`,
      [twice.id, later.id, late.id],
    ]);
    await sample.sql(`TRUNCATE reconciled_days CASCADE`);
    await sample.sql(`INSERT INTO reconciled_days VALUES ($1, '{}')`, [dayOf(4)]);

    const { service } = await startBoth();
    const reportOf = ({ apiKey }: SampleClient, day: string) =>
      until(
        async () =>
          (await new SampleClient(service.url, apiKey).get<any>(`/reconciliations/${day}`)).body
            .discrepancies,
      );
    for (const [at, day] of [first, second].entries()) {
      expect(await reportOf(owner, day)).toMatchObject([
        { kind: 'charged_twice', settlement: { id: doubles[at].id } },
      ]);
      expect(await reportOf(other, day)).toEqual([]);
    }
    await until(() => service.output.includes(`The settlement of ${first} disagrees`));
  });
});
