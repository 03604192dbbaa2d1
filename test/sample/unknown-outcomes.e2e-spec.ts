import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { answer, scriptedServer, type Step } from '../client/scripted-server';
import { Sample } from '../support/sample';
import { finalReply, SampleClient } from '../support/sample-client';
import { until } from '../support/until';
import { describeOnServer } from './describe-on-server';

const UNKNOWN = { status: 503, body: { code: 'idempotency_outcome_unknown' } };

let sample: Sample;
let client: SampleClient;
let key: string;

async function fund(amount = 1000) {
  const { body } = await client.pay(await client.order(amount));
  await until(() => client.balance());
  return body;
}

describeOnServer('the sample, when a provider answers with a status that it does not know', () => {
  const status = 'under_review';
  let provider: Awaited<ReturnType<typeof scriptedServer>>;
  let reply: Step;
  /** The same account, at an instance whose providers answer everything with `reply`. */
  let puzzled: SampleClient;

  beforeAll(async () => {
    provider = await scriptedServer((response) => reply(response));
    sample = await Sample.start({ env: { COMPLETER: 'off' }, webhooks: false });
    await sample.startInstance({ SANDBOX_URL: provider.url });
  });
  beforeEach(() => {
    client = sample.newAccount();
    puzzled = new SampleClient(sample.instances[1].url, client.apiKey);
    key = randomUUID();
  });
  afterAll(async () => {
    await sample.stop();
    await provider[Symbol.asyncDispose]();
  });

  const earlier = { type: 'card_error', code: 'card_declined' };
  it.each([
    ['alone', 200, { id: 'pi_1', status }],
    ['beside an error', 200, { id: 'pi_1', status, last_payment_error: earlier }],
    ['inside an error', 402, { error: { ...earlier, payment_intent: { id: 'pi_1', status } } }],
    ['that is missing', 200, {}],
  ])('does not reopen the order of a charge with a status %s', async (_, code, body) => {
    reply = answer(code, {}, body);
    const order = await client.order();
    expect(await puzzled.pay(order)).toMatchObject(UNKNOWN);
    expect(await client.status(order)).toMatchObject({
      status: 'paying',
      payment: { status: 'unknown' },
    });
  });

  it('neither confirms a refund nor frees its amount', async () => {
    const { id } = await fund();
    reply = answer(200, {}, { id: 're_1', status });
    expect(await puzzled.refund(id, 600, key)).toMatchObject(UNKNOWN);
    expect((await client.refund(id, 600)).body.code).toBe('refund_exceeds_charge');
    expect(await client.balance()).toBe(400);
  });

  it.each([status, 'PAID', undefined])('keeps a payout that is %s open', async (status) => {
    await fund();
    const transfer = { id: `tr_${key}`, status };
    reply = answer(201, {}, transfer);
    expect(await puzzled.payOut(300, key)).toMatchObject(UNKNOWN);
    reply = answer(200, {}, { data: [transfer] });
    expect(await puzzled.payOut(300, key)).toMatchObject(UNKNOWN);

    reply = answer(200, {}, { data: [{ ...transfer, status: 'paid' }] });
    expect((await puzzled.payOut(300, key)).body.status).toBe('paid');
    expect(await client.balance()).toBe(700);
    const sends = provider.arrivals.filter(({ body }) => body.includes(key));
    expect(sends).toHaveLength(1);
  });

  it('does not call a tip declined', async () => {
    reply = answer(200, {}, { id: 'pi_1', status });
    const tip = { amount: 200, currency: 'usd', card: 'pm_card_visa' };
    expect((await puzzled.post('/tips', tip, key)).status).toBeGreaterThanOrEqual(500);
  });
});

describeOnServer('the sample, when the gateway is away for longer than its keys live', () => {
  const KEY_LIFETIME_MS = 3000;
  const env = {
    GATEWAY_KEY_LIFETIME_MS: String(KEY_LIFETIME_MS),
    GATEWAY_SETTLE_MS: '100',
    CALL_TIMEOUT_MS: '1000',
  };

  /** The first send meets `kind`. Nothing gets through after it, until the keys are gone. */
  async function outage(
    kind: 'lose_response' | 'lose_request',
    match: string,
    send: () => Promise<unknown>,
  ) {
    await sample.sandbox.arm(
      { kind, match, times: 100_000 },
      { kind: 'error_before', on: 'inquiry', times: 100_000 },
    );
    expect(await send()).toMatchObject(UNKNOWN);
    await sleep(KEY_LIFETIME_MS);
    await sample.sandbox.forgetKeys();
    await sample.sandbox.release();
  }

  beforeAll(async () => void (sample = await Sample.start({ env, webhooks: false })));
  beforeEach(() => {
    client = sample.newAccount();
    key = randomUUID();
  });
  afterAll(() => sample.stop());

  describe.each(['lose_response', 'lose_request'] as const)('after %s', (kind) => {
    it('pays the order with one charge, though its client has gone', async () => {
      const order = await client.order();
      await outage(kind, order.id, () => client.pay(order));
      await until(async () => (await client.status(order)).status === 'paid');
      const { body } = await finalReply(() => client.pay(order));
      expect(await sample.charges(order.id)).toMatchObject([{ id: body.gatewayId }]);
    });

    it('makes a refund once, and tells it from an equal one', async () => {
      const { id } = await fund();
      await client.refund(id, 300);
      await outage(kind, key, () => client.refund(id, 300, key));
      const { body } = await finalReply(() => client.refund(id, 300, key));
      expect(body.status).toBe('succeeded');
      expect(await sample.sandbox.ledger({ note: key })).toMatchObject([{ id: body.gatewayId }]);
      expect(await client.balance()).toBe(400);
    });
  });

  it('reopens an order whose card was declined unheard', async () => {
    const order = await client.order();
    await outage('lose_response', order.id, () => client.pay(order, 'pm_card_chargeDeclined'));
    await until(async () => (await client.status(order)).status === 'open');
    expect(await sample.sandbox.ledger({ orderId: order.id })).toMatchObject([
      { status: 'declined' },
    ]);
  });
});
