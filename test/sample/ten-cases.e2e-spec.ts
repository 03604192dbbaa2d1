import { randomUUID } from 'node:crypto';
import { sendOnce } from 'payonce/client';
import type { Order } from '../../apps/payments/src/orders/order.entity';
import { Cluster, postgresPrograms } from '../support/cluster';
import { Sample } from '../support/sample';
import { finalReply, SampleClient } from '../support/sample-client';
import { until } from '../support/until';
import { CommitGate } from './commit-gate';
import { describeOnServer } from './describe-on-server';

const DECLINED = 'pm_card_chargeDeclined';

function payWithClient(client: SampleClient, order: Order, options: object) {
  return sendOnce(`${client.url}/payments`, {
    method: 'POST',
    key: order.idempotencyKey,
    headers: { Authorization: `Bearer ${client.apiKey}`, 'Content-Type': 'application/json' },
    body: JSON.stringify({ orderId: order.id, amount: order.amount, card: 'pm_card_visa' }),
    ...options,
  });
}

describeOnServer('the sample on two instances', () => {
  let sample: Sample;
  let first: SampleClient;
  let second: SampleClient;
  let order: Order;

  const paid = () => until(async () => (await first.status(order)).status === 'paid');
  const startClient = async (env = {}) => {
    const instance = await sample.startInstance({ COMPLETER: 'off', ...env });
    return { instance, client: new SampleClient(instance.url, first.apiKey) };
  };

  beforeAll(async () => {
    sample = await Sample.start({ instances: 2, webhooks: false });
  });
  beforeEach(async () => {
    first = sample.newAccount();
    second = new SampleClient(sample.instances[1].url, first.apiKey);
    order = await first.order();
  });
  afterEach(() => sample.sandbox.release());
  afterAll(() => sample.stop());

  it("1: reads unknown, then captured, when the gateway's response is lost", async () => {
    await sample.sandbox.arm({ kind: 'lose_response', match: order.id, times: 1000 });
    expect(await first.pay(order)).toMatchObject({
      status: 503,
      body: { code: 'idempotency_outcome_unknown' },
    });
    expect(await first.status(order)).toMatchObject({
      status: 'paying',
      payment: { status: 'unknown' },
    });
    expect(await sample.charges(order.id)).toHaveLength(1);

    await sample.sandbox.release();
    await paid();
    expect((await finalReply(() => second.pay(order))).body.status).toBe('captured');
    expect(await sample.charges(order.id)).toHaveLength(1);
  });

  it('2: gives a second tab the first payment, during its charge and after', async () => {
    await sample.sandbox.arm({ kind: 'slow', match: order.id });
    const firstTab = first.pay(order);
    await sample.held(order.id);
    const during = await second.pay(order, 'pm_card_mastercard', randomUUID());
    await sample.sandbox.release();
    const { id } = (await firstTab).body;
    const after = await second.pay(order, 'pm_card_mastercard', randomUUID());

    expect(during).toMatchObject({ status: 202, body: { id, status: 'pending' } });
    expect(after).toMatchObject({ status: 201, body: { id, status: 'captured' } });
    expect(await sample.charges(order.id)).toMatchObject([{ card: 'pm_card_visa' }]);
  });

  it('2: charges once for twenty tabs with twenty keys', async () => {
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, n) =>
        (n % 2 ? first : second).pay(order, 'pm_card_visa', randomUUID()),
      ),
    );
    const charges = await sample.charges(order.id);
    expect(charges).toHaveLength(1);
    for (const { body } of replies) expect(body.id).toBe(charges[0].reference);
  });

  it("2: takes another card after a decline, under the order's new key", async () => {
    expect((await first.pay(order, DECLINED)).status).toBe(402);
    expect((await first.pay(order)).body.code).toBe('idempotency_key_reused');
    const reopened = await first.status(order);
    expect(reopened).toMatchObject({ status: 'open', payment: { status: 'declined' } });
    expect((await first.pay(reopened)).status).toBe(201);
    expect(await first.status(order)).toMatchObject({ payment: { status: 'captured' } });
    expect(await sample.charges(order.id)).toHaveLength(1);
  });

  it("3: sees only the order's key from a client that times out and retries", async () => {
    const sent = jest.spyOn(globalThis, 'fetch');
    const keysSent = () =>
      sent.mock.calls
        .filter(([url]) => url === `${first.url}/payments`)
        .map(([, init]) => new Headers(init?.headers).get('Idempotency-Key'));
    try {
      await sample.sandbox.arm({ kind: 'late_response', match: order.id });
      const paying = payWithClient(first, order, { timeoutMs: 500, attempts: 20 });
      await until(() => keysSent().length > 1);
      await sample.sandbox.release();
      expect((await paying).outcome).toBe('succeeded');
      expect(new Set(keysSent())).toEqual(new Set([order.idempotencyKey]));
      expect(await sample.charges(order.id)).toHaveLength(1);
    } finally {
      sent.mockRestore();
    }
  });

  it('4: charges once for twenty requests with one key', async () => {
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, n) => (n % 2 ? first : second).pay(order)),
    );
    const runs = replies.filter(({ status, replayed }) => status !== 409 && !replayed);
    expect(runs).toMatchObject([{ status: 201 }]);
    for (const { replayed, text } of replies) if (replayed) expect(text).toBe(runs[0].text);
    expect(await sample.sandbox.ledger({ orderId: order.id })).toHaveLength(1);
  });

  it('5: refuses a retry with another amount, and replays one with its fields reordered', async () => {
    const { text } = await first.pay(order);
    expect(await second.pay({ ...order, amount: 1 })).toMatchObject({
      status: 422,
      body: { code: 'idempotency_key_reused' },
    });
    const reordered = { card: 'pm_card_visa', amount: order.amount, orderId: order.id };
    expect(await second.post('/payments', reordered, order.idempotencyKey)).toMatchObject({
      replayed: true,
      text,
    });
    expect(await sample.charges(order.id)).toHaveLength(1);
  });

  it('6: finishes a payment whose process is killed after the charge, with no client', async () => {
    const { instance, client } = await startClient();
    await sample.sandbox.arm({ kind: 'late_response', match: order.id });
    const request = client.pay(order).catch(() => 'no answer');
    await sample.held(order.id);
    await instance.kill('SIGKILL');
    expect(await request).toBe('no answer');

    await paid();
    const charges = await sample.charges(order.id);
    expect(charges).toHaveLength(1);
    expect(await finalReply(() => first.pay(order))).toMatchObject({
      status: 201,
      body: { status: 'captured', gatewayId: charges[0].id },
    });
  });

  it.each([
    ['before', 'INSERT', 500, 0],
    ['after', 'UPDATE', 503, 1],
  ])(
    '7: succeeds once a deploy that fails %s the charge is undone',
    async (_, write, status, charges) => {
      await sample.sql(`
      CREATE FUNCTION bad_deploy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'bug'; END $$;
      CREATE TRIGGER bad_deploy BEFORE ${write} ON payments FOR EACH ROW EXECUTE FUNCTION bad_deploy()`);
      const broken = await first.pay(order);
      const chargedMeanwhile = await sample.charges(order.id);
      await sample.sql('DROP FUNCTION bad_deploy CASCADE');

      expect(broken.status).toBe(status);
      expect(chargedMeanwhile).toHaveLength(charges);
      expect((await finalReply(() => second.pay(order))).status).toBe(201);
      expect(await sample.charges(order.id)).toHaveLength(1);
    },
  );

  it('7: replays a decline, and asks the issuer once', async () => {
    const declined = await first.pay(order, DECLINED);
    expect(declined).toMatchObject({
      status: 402,
      body: { code: 'card_declined', payment: { declineCode: 'generic_decline' } },
    });
    await sample.sandbox.forgetKeys();
    expect(await second.pay(order, DECLINED)).toEqual({ ...declined, replayed: true });
    expect(await sample.sandbox.ledger({ orderId: order.id })).toHaveLength(1);
  });

  it('8: charges once when a retry comes after every key has expired', async () => {
    const { instance, client } = await startClient({ RETENTION_MS: '1000' });
    const { body: payment } = await client.pay(order);
    await instance.kill('SIGTERM');
    const stored = () =>
      sample.sql('SELECT FROM idempotency_keys WHERE key = $1', [order.idempotencyKey]);
    await until(async () => (await stored()).length === 0);
    await sample.sandbox.forgetKeys();

    const old = await payWithClient(first, order, {
      createdAt: new Date(Date.now() - 49 * 3_600_000),
      status: async () => ((await first.status(order)).status === 'paid' ? 'succeeded' : 'unknown'),
    });
    expect(old.outcome).toBe('succeeded');
    expect(await stored()).toEqual([]);

    expect(await first.pay(order)).toMatchObject({ status: 201, replayed: false, body: payment });
    expect(await sample.charges(order.id)).toHaveLength(1);
  });

  it('10: credits once when a webhook comes twice and under two ids', async () => {
    const match = order.id;
    await sample.sandbox.sendWebhooksTo(sample.instances.map(({ url }) => `${url}/webhooks`));
    await sample.sandbox.arm(
      { kind: 'webhook_early', match },
      { kind: 'webhook_duplicate', match },
      { kind: 'webhook_two_ids', match },
    );
    expect((await first.pay(order)).status).toBe(201);
    await sample.sandbox.sendWebhooksTo([]);
    await sample.outboxDrained();
    expect(await first.balance()).toBe(order.amount);
  });
});

describeOnServer('the sample whose consumer is killed', () => {
  it.each(['before', 'after'] as const)('10: credits once, %s the credit commits', async (when) => {
    const sample = await Sample.start({ webhooks: false });
    const gate = await CommitGate.install(sample.databaseUrl);
    try {
      const client = sample.newAccount();
      const order = await client.order();
      await gate.stop(when, 'the wallet credit', {
        start: () => client.pay(order),
        kill: () => sample.instances[0].kill('SIGKILL'),
      });
      const { url } = await sample.startInstance();
      await sample.outboxDrained();
      expect(await new SampleClient(url, client.apiKey).balance()).toBe(order.amount);
    } finally {
      await gate.close();
      await sample.stop();
    }
  });
});

(postgresPrograms() ? describeOnServer : describe.skip)(
  'the sample on a primary and a standby',
  () => {
    let primary: Cluster;
    let standby: Cluster;
    let sample: Sample;
    let client: SampleClient;

    beforeAll(async () => {
      primary = await Cluster.create();
      sample = await Sample.start({ databaseUrl: primary.url, webhooks: false });
      // It receives everything at once, and shows it an hour later.
      standby = await primary.createStandby({ recovery_min_apply_delay: '1h' });
      client = sample.newAccount();
    });
    afterAll(async () => {
      await sample?.stop();
      await standby?.destroy();
      await primary.destroy();
    });

    it('9: misses no key while the replica lags', async () => {
      const instance = await sample.startInstance({ DATABASE_REPLICA_URL: standby.url });
      const reader = new SampleClient(instance.url, client.apiKey);
      const order = await reader.order();
      const { body, text } = await reader.pay(order);

      expect((await reader.get(`/payments/${body.id}`)).status).toBe(404);
      expect(await reader.pay(order)).toMatchObject({ status: 201, replayed: true, text });
      expect((await reader.pay(order, 'pm_card_visa', randomUUID())).body.id).toBe(body.id);
      expect((await reader.status(order)).status).toBe('paid');
      expect(await sample.charges(order.id)).toHaveLength(1);
      await instance.kill();
    });

    it('9: forgets no acknowledged key when the database crashes under load', async () => {
      const orders = await Promise.all(Array.from({ length: 40 }, () => client.order()));
      const [midCharge] = orders;
      await sample.sandbox.arm({ kind: 'late_response', match: midCharge.id });
      const waiting = client.pay(midCharge);
      await sample.held(midCharge.id);

      const requests = orders.slice(1).map((order) => client.pay(order));
      await Promise.race(requests);
      await primary.stop('immediate');
      await sample.sandbox.release();
      const before = await Promise.all([waiting, ...requests]);
      expect(before[0].status).toBeGreaterThanOrEqual(500);
      expect(before.map(({ status }) => status)).toContain(201);
      await primary.start();

      for (const [n, order] of orders.entries()) {
        const after = await finalReply(() => client.pay(order));
        expect(after).toMatchObject({ status: 201, body: { status: 'captured' } });
        if (before[n].status === 201) expect(after.text).toBe(before[n].text);
        expect(await sample.charges(order.id)).toMatchObject([{ id: after.body.gatewayId }]);
      }
    });
  },
);
