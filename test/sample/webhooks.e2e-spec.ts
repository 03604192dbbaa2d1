import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import Stripe from 'stripe';
import { SANDBOX_WEBHOOK_SECRET } from '../../apps/sandbox/src/credentials';
import { Sample } from '../support/sample';
import { finalReply, type SampleClient } from '../support/sample-client';
import { until } from '../support/until';
import { describeOnServer } from './describe-on-server';

describeOnServer("the sample's webhooks", () => {
  let sample: Sample;
  let client: SampleClient;

  async function post(type: string, object: object, signing = {}) {
    const payload = JSON.stringify({
      id: `evt_${randomUUID()}`,
      object: 'event',
      type,
      data: { object },
    });
    const signature = Stripe.webhooks.generateTestHeaderString({
      payload,
      secret: SANDBOX_WEBHOOK_SECRET,
      ...signing,
    });
    const headers = { 'Content-Type': 'application/json', 'Stripe-Signature': signature };
    return (await fetch(`${client.url}/webhooks`, { method: 'POST', headers, body: payload }))
      .status;
  }

  async function fund(amount: number) {
    const { body } = await client.pay(await client.order(amount));
    await until(() => client.balance());
    await sample.webhooksDelivered();
    return body;
  }

  beforeAll(async () => {
    sample = await Sample.start({
      instances: 2,
      env: { COMPLETER: 'off' },
    });
  });
  beforeEach(() => void (client = sample.newAccount()));
  afterEach(() => sample.sandbox.release());
  afterAll(() => sample.stop());

  it.each([
    ['pm_card_visa', 'captured', 201, 1000],
    ['pm_card_chargeDeclined', 'declined', 402, 0],
  ])(
    'settle a payment with %s before its own response does',
    async (card, status, answer, balance) => {
      const order = await client.order(1000);
      await sample.sandbox.arm(
        { kind: 'webhook_early', match: order.id },
        { kind: 'late_response', match: order.id },
      );
      const request = client.pay(order, card);
      await sample.held(order.id);
      const early = await client.status(order);
      expect(early.payment?.status).toBe(status);

      await sample.sandbox.release();
      expect((await request).status).toBe(answer);
      await sample.outboxDrained();
      expect(await client.status(order)).toEqual(early);
      expect(await client.balance()).toBe(balance);
    },
  );

  it('change nothing when they come late, even the decline of an order that is paid by now', async () => {
    const order = await client.order(1000);
    await sample.sandbox.arm({ kind: 'webhook_late', match: order.id, times: 2 });
    await client.pay(order, 'pm_card_chargeDeclined');
    await client.pay(await client.status(order));
    const paid = await client.status(order);
    await sample.sandbox.release();
    await sample.webhooksDelivered();
    await sample.outboxDrained();
    expect(await client.status(order)).toEqual({ ...paid, status: 'paid' });
    expect(await client.balance()).toBe(1000);
  });

  it('capture a payment for which the gateway only ever replays a 500', async () => {
    const order = await client.order();
    await sample.sandbox.arm(
      { kind: 'saved_error', match: order.id },
      { kind: 'webhook_late', match: order.id },
    );
    expect((await client.pay(order)).status).toBe(503);
    expect((await client.pay(order)).status).toBe(503);
    await sample.sandbox.release();
    await sample.webhooksDelivered();
    expect((await client.status(order)).payment?.status).toBe('captured');
    expect((await client.pay(order)).body.status).toBe('captured');
    expect(await sample.charges(order.id)).toHaveLength(1);
  });

  it('settle a refund for which the gateway only ever replays a 500', async () => {
    const payment = await fund(1000);
    const match = randomUUID();
    await sample.sandbox.arm({ kind: 'saved_error', match }, { kind: 'webhook_late', match });
    expect((await client.refund(payment.id, 100, match)).status).toBe(503);
    expect((await client.refund(payment.id, 100, match)).status).toBe(503);
    await sample.sandbox.release();
    await sample.webhooksDelivered();
    expect((await client.refund(payment.id, 100, match)).body.status).toBe('succeeded');
    expect(await sample.sandbox.ledger({ orderId: payment.orderId, type: 'refund' })).toHaveLength(
      1,
    );
  });

  it('accept a status that the sample does not know, and take it for no verdict', async () => {
    const payment = await fund(1000);
    const { body: refund } = await client.refund(payment.id, 100);
    const { body: payout } = await client.payOut(300);
    const status = 'under_review';

    const refundNews = { id: refund.gatewayId, status, metadata: { reference: refund.id } };
    expect(await post('refund.updated', refundNews)).toBe(204);
    const transferNews = { id: payout.transferId, status, reference: payout.id };
    expect(await post('bank_transfer.updated', transferNews)).toBe(204);
    expect(await client.balance()).toBe(600);

    const order = await client.order();
    await sample.sandbox.arm({ kind: 'lose_request', match: order.id });
    await client.pay(order);
    const metadata = { reference: (await client.status(order)).payment!.id };
    const intent = { id: 'pi_1', status, metadata, last_payment_error: { code: 'earlier' } };
    expect(await post('payment_intent.payment_failed', intent)).toBe(204);
    expect(await client.status(order)).toMatchObject({ payment: { status: 'unknown' } });
  });

  it('return a reversed payout to the wallet once, though the reversal comes first', async () => {
    await fund(1000);
    const match = randomUUID();
    await sample.sandbox.arm({ kind: 'webhook_late', match });
    const { body: payout } = await client.payOut(300, match);
    await sample.sandbox.arm(
      { kind: 'webhook_duplicate', match },
      { kind: 'webhook_two_ids', match },
    );
    await sample.sandbox.move(payout.transferId!, 'reversed');
    await until(async () => (await client.balance()) > 700);
    await sample.sandbox.release();
    await sample.webhooksDelivered();
    expect((await client.get(`/payouts/${payout.id}`)).body).toMatchObject({ status: 'reversed' });
    expect(await client.balance()).toBe(1000);
  });

  it('let no late response undo a reversal', async () => {
    await fund(1000);
    const match = randomUUID();
    await sample.sandbox.arm(
      { kind: 'reverse', match, delayMs: 0 },
      { kind: 'late_response', match },
    );
    const request = client.payOut(300, match);
    await sample.held(match);
    await until(async () => (await client.balance()) === 1000);
    await sample.sandbox.release();
    expect(await request).toMatchObject({ status: 402, body: { payout: { status: 'reversed' } } });
    expect(await client.balance()).toBe(1000);
  });

  it('free the amount of a refund that fails later, in whichever order they come', async () => {
    const payment = await fund(1000);
    const match = randomUUID();
    await sample.sandbox.arm({ kind: 'webhook_late', match });
    const { body: refund } = await client.refund(payment.id, 1000, match);
    await sample.sandbox.move(refund.gatewayId!, 'failed');
    await until(() => client.balance());
    await sample.sandbox.release();
    await sample.webhooksDelivered();
    expect((await client.get(`/refunds/${refund.id}`)).body).toMatchObject({ status: 'failed' });
    expect((await client.get(`/payments/${payment.id}`)).body).toMatchObject({ refunded: 0 });
    expect(await client.balance()).toBe(1000);
  });

  it("end in the bank's last word, in any order and with any duplicates", async () => {
    await fund(1000);
    const news = fc.shuffledSubarray([
      'pending',
      'pending',
      'paid',
      'paid',
      'reversed',
      'reversed',
    ]);
    const property = fc.asyncProperty(news, fc.boolean(), async (statuses, atOnce) => {
      const before = await client.balance();
      const key = randomUUID();
      await sample.sandbox.arm({ kind: 'lose_request', match: key });
      await client.payOut(10, key);
      const [{ id: reference }] = (await client.get<any>('/payouts')).body;
      const tell = (status: string) =>
        post('bank_transfer.updated', { id: `tr_${key}`, reference, status });
      if (atOnce) await Promise.all(statuses.map(tell));
      else for (const status of statuses) await tell(status);

      const last = ['reversed', 'paid'].find((status) => statuses.includes(status)) ?? 'pending';
      expect((await client.get<any>(`/payouts/${reference}`)).body.status).toBe(last);
      expect(await client.balance()).toBe(last === 'reversed' ? before : before - 10);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('count only with a right and recent signature', async () => {
    const order = await client.order();
    await sample.sandbox.arm({ kind: 'lose_request', match: order.id });
    await client.pay(order);
    const { payment } = await client.status(order);
    const intent = { id: 'pi_untrue', status: 'succeeded', metadata: { reference: payment!.id } };

    expect(await post('payment_intent.succeeded', intent, { secret: 'whsec_other' })).toBe(400);
    expect(await post('payment_intent.succeeded', intent, { timestamp: 1 })).toBe(400);
    expect((await fetch(`${client.url}/webhooks`, { method: 'POST' })).status).toBe(400);
    expect((await client.status(order)).payment?.status).toBe('unknown');
    expect((await finalReply(() => client.pay(order))).body.gatewayId).not.toBe('pi_untrue');
  });

  it.each([
    ['customer.created', { id: 'cus_1' }],
    ['payment_intent.succeeded', { id: 'pi_1', status: 'succeeded', metadata: {} }],
    ['payment_intent.succeeded', { id: 'pi_2', status: 'succeeded', metadata: { reference: 'x' } }],
    ['refund.failed', { id: 're_1', status: 'failed', metadata: { reference: randomUUID() } }],
  ])("accept another system's %s", async (type, object) => {
    expect(await post(type, object)).toBe(204);
  });
});
