import { randomUUID } from 'node:crypto';
import { Sample } from '../support/sample';
import { finalReply, SampleClient } from '../support/sample-client';
import { until } from '../support/until';
import { describeOnServer } from './describe-on-server';

describeOnServer("the sample's orders and payments", () => {
  let sample: Sample;
  let client: SampleClient;

  beforeAll(async () => {
    sample = await Sample.start({
      instances: 4,
      webhooks: false,
    });
  });
  beforeEach(() => void (client = sample.newAccount()));
  afterEach(() => sample.sandbox.release());
  afterAll(() => sample.stop());

  it('migrates once when four instances start together', async () => {
    const names = await sample.sql('SELECT name FROM migrations GROUP BY name HAVING count(*) > 1');
    expect(names).toEqual([]);
    expect(sample.instances.map(({ output }) => output.trim().split('\n').length)).toEqual([
      1, 1, 1, 1,
    ]);
  });

  it.each([
    [{ amount: 0, currency: 'usd' }, 'amount'],
    [{ amount: 10.5, currency: 'usd' }, 'amount'],
    [{ amount: '1000', currency: 'usd' }, 'amount'],
    [{ amount: 100_000_000, currency: 'usd' }, 'amount'],
    [{ amount: 1000, currency: 'dollars' }, 'currency'],
    [{ amount: 1000, currency: 'MGA' }, 'currency mga is not supported'],
    [{ amount: 1000, currency: 'usd', status: 'paid' }, 'status'],
  ])('refuses the order %j', async (body, field) => {
    expect(await client.post('/orders', body)).toMatchObject({
      status: 400,
      text: expect.stringContaining(field),
    });
  });

  it('checks the amount against the order, and then accepts the right one', async () => {
    const order = await client.order(1000, 'EUR');
    expect(await client.pay({ ...order, amount: 999 })).toMatchObject({
      status: 422,
      body: { code: 'amount_mismatch' },
    });
    expect((await client.pay(order, '4242424242424242')).status).toBe(400);
    expect(await sample.sandbox.ledger({ orderId: order.id })).toEqual([]);
    expect((await client.pay(order)).status).toBe(201);
    expect(await sample.charges(order.id)).toMatchObject([{ amount: 1000, currency: 'eur' }]);
  });

  it.each(['/payments', '/refunds', '/payouts'])('needs a key for %s', async (path) => {
    expect((await client.post(path, {})).body.code).toBe('idempotency_key_missing');
  });

  it('reopens the order when the gateway does not know the card', async () => {
    const order = await client.order();
    expect(await client.pay(order, 'pm_nobody')).toMatchObject({
      status: 402,
      body: { payment: { declineCode: 'resource_missing' } },
    });
    expect((await client.pay(await client.status(order))).status).toBe(201);
  });

  it.each(['lose_request', 'error_before', 'error_after', 'slow', 'late_response'] as const)(
    'takes %s at the gateway for unknown, never for a failure',
    async (kind) => {
      const waits = kind === 'slow' || kind === 'late_response';
      const instance = waits ? await sample.startInstance({ CALL_TIMEOUT_MS: '300' }) : undefined;
      const order = await client.order();
      await sample.sandbox.arm({ kind, match: order.id, times: 1000 });
      expect(
        (await new SampleClient(instance?.url ?? client.url, client.apiKey).pay(order)).status,
      ).toBe(503);
      expect((await client.status(order)).payment?.status).toBe('unknown');
      await instance?.kill('SIGTERM');
      await sample.sandbox.release();
      expect((await finalReply(() => client.pay(order))).status).toBe(201);
      expect(await sample.charges(order.id)).toHaveLength(1);
    },
  );

  it('expires an unpaid order, but none that is paid or may be', async () => {
    const [unpaid, declined, paid, unknown, young] = await Promise.all(
      [1, 2, 3, 4, 5].map((n) => client.order(n)),
    );
    await sample.sandbox.arm({ kind: 'lose_response', match: unknown.id, times: 1000 });
    await Promise.all([
      client.pay(declined, 'pm_card_chargeDeclined'),
      client.pay(paid),
      client.pay(unknown),
    ]);
    await sample.sql(
      `UPDATE orders SET created_at = now() - interval '49 hours' WHERE id = ANY ($1)`,
      [[unpaid, declined, paid, unknown].map(({ id }) => id)],
    );
    const status = async (order: typeof paid) => (await client.status(order)).status;
    await until(
      async () => (await status(unpaid)) === 'expired' && (await status(declined)) === 'expired',
    );

    expect(await Promise.all([paid, unknown, young].map(status))).toEqual([
      'paid',
      'paying',
      'open',
    ]);
    expect(await client.pay(unpaid)).toMatchObject({
      status: 402,
      body: { code: 'order_expired' },
    });
    expect(await sample.sandbox.ledger({ orderId: unpaid.id })).toEqual([]);
  });

  it('shows an account nothing of another, and lets it touch nothing', async () => {
    const order = await client.order();
    const { body: payment } = await client.pay(order);
    await until(() => client.balance());
    const { body: refund } = await client.refund(payment.id, 1);
    const { body: payout } = await client.payOut(1);
    const other = sample.newAccount();

    for (const path of [
      `/orders/${order.id}`,
      `/payments/${payment.id}`,
      `/refunds/${refund.id}`,
      `/payouts/${payout.id}`,
    ]) {
      expect((await client.get(path)).status).toBe(200);
      expect((await other.get(path)).status).toBe(404);
    }
    expect((await other.get('/wallets')).body).toEqual([]);
    expect((await other.get('/payouts')).body).toEqual([]);
    expect(await other.pay(order)).toMatchObject({ status: 404, replayed: false });
    expect((await other.refund(payment.id, 1)).status).toBe(404);
    expect((await other.payOut(1)).body.code).toBe('insufficient_funds');
  });

  it('replays nothing to a caller without a valid API key', async () => {
    const order = await client.order();
    await client.pay(order);
    expect(await new SampleClient(client.url, randomUUID()).pay(order)).toMatchObject({
      status: 401,
      replayed: false,
    });
  });

  it('describes its API, with the key header', async () => {
    const { body } = await client.get<any>('/docs-json');
    expect(body.paths['/payments'].post.parameters).toContainEqual(
      expect.objectContaining({ in: 'header', name: 'Idempotency-Key' }),
    );
    expect((await fetch(`${client.url}/docs`)).status).toBe(200);
  });
});
