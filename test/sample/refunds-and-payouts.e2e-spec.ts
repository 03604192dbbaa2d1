import { randomUUID } from 'node:crypto';
import type { Payment } from '../../apps/payments/src/payments/payment.entity';
import { Sample } from '../support/sample';
import { finalReply, SampleClient } from '../support/sample-client';
import { until } from '../support/until';
import { describeOnServer } from './describe-on-server';

describeOnServer("the sample's money going out", () => {
  let sample: Sample;
  let client: SampleClient;
  let other: SampleClient;
  let payment: Payment;
  let key: string;

  const noted = async (note: string) =>
    (await sample.sandbox.ledger()).filter((entry) => entry.note === note);
  const twenty = <T>(send: (client: SampleClient) => Promise<T>) =>
    Promise.all(Array.from({ length: 20 }, (_, n) => send(n % 2 ? client : other)));
  const startImpatient = async () => {
    const instance = await sample.startInstance({
      COMPLETER: 'off',
      CALL_TIMEOUT_MS: '300',
      BANK_SETTLE_MS: '600000',
    });
    return { instance, impatient: new SampleClient(instance.url, client.apiKey) };
  };

  beforeAll(async () => {
    const env = { COMPLETER: 'off', CALL_TIMEOUT_MS: '2000', BANK_SETTLE_MS: '100' };
    sample = await Sample.start({
      instances: 2,
      webhooks: false,
      env,
    });
  });
  beforeEach(async () => {
    client = sample.newAccount();
    other = new SampleClient(sample.instances[1].url, client.apiKey);
    payment = (await client.pay(await client.order(1000))).body;
    await until(() => client.balance());
    key = randomUUID();
  });
  afterEach(() => sample.sandbox.release());
  afterAll(() => sample.stop());

  describe('refunds', () => {
    const refunded = async () =>
      (await client.get<Payment>(`/payments/${payment.id}`)).body.refunded;

    it('never exceed the charge, however many race', async () => {
      const replies = await twenty((at) => {
        const key = randomUUID();
        return finalReply(() => at.refund(payment.id, 300, key));
      });
      expect(replies.filter(({ status }) => status === 201)).toHaveLength(3);
      expect(replies.filter(({ body }) => body.code === 'refund_exceeds_charge')).toHaveLength(17);
      expect(
        await sample.sandbox.ledger({ orderId: payment.orderId, type: 'refund' }),
      ).toHaveLength(3);
      expect([await refunded(), await client.balance()]).toEqual([900, 100]);
    });

    it('are made once for one key', async () => {
      const replies = await twenty((at) => finalReply(() => at.refund(payment.id, 300, key)));
      expect(new Set(replies.map(({ text }) => text)).size).toBe(1);
      expect(await noted(key)).toMatchObject([{ amount: 300, id: replies[0].body.gatewayId }]);
      expect(await client.balance()).toBe(700);
    });

    it('keep their amount while the outcome is unknown', async () => {
      await sample.sandbox.arm({ kind: 'lose_response', match: key });
      expect((await client.refund(payment.id, 600, key)).status).toBe(503);
      expect((await client.refund(payment.id, 600)).body.code).toBe('refund_exceeds_charge');
      expect((await other.refund(payment.id, 600, key)).body.status).toBe('succeeded');
      expect(await noted(key)).toHaveLength(1);
    });

    it('free their amount when the gateway fails them', async () => {
      await sample.sandbox.arm({ kind: 'decline', match: key });
      expect(await client.refund(payment.id, 1000, key)).toMatchObject({
        status: 402,
        body: { code: 'refund_failed' },
      });
      expect([await refunded(), await client.balance()]).toEqual([0, 1000]);
      expect((await client.refund(payment.id, 1000)).status).toBe(201);
    });

    it('are refused for a payment that is not captured', async () => {
      const order = await client.order();
      await client.pay(order, 'pm_card_chargeDeclined');
      const declined = (await client.status(order)).payment!;
      expect((await client.refund(declined.id, 1)).body.code).toBe('refund_exceeds_charge');
    });

    it('of money that was paid out become a debt, which blocks payouts until it is covered', async () => {
      await client.payOut(1000);
      expect((await client.refund(payment.id, 400)).status).toBe(201);
      expect((await client.get('/wallets')).body).toMatchObject([{ balance: 0, debt: 400 }]);
      expect((await client.payOut(1)).body).toMatchObject({
        code: 'insufficient_funds',
        message: expect.stringContaining('a debt of 400'),
      });

      await client.pay(await client.order(500));
      await until(() => client.balance());
      expect((await client.get('/wallets')).body).toMatchObject([{ balance: 100, debt: 0 }]);
      expect((await client.payOut(101)).body.code).toBe('insufficient_funds');
      expect((await client.payOut(100)).status).toBe(201);
    });

    it.each(['a\u0000b', '\ud800', 'x'.repeat(201)])('refuse the note %#', async (note) => {
      const reply = await client.post('/refunds', { paymentId: payment.id, amount: 1, note }, key);
      expect(reply).toMatchObject({ status: 400, text: expect.stringContaining('note') });
    });
  });

  describe('payouts', () => {
    it('never overdraw the wallet, however many race', async () => {
      const before = await sample.sandbox.ledger({ type: 'transfer' });
      const replies = await twenty((at) => {
        const key = randomUUID();
        return finalReply(() => at.payOut(300, key));
      });
      expect(replies.filter(({ status }) => status === 201)).toHaveLength(3);
      expect(replies.filter(({ body }) => body.code === 'insufficient_funds')).toHaveLength(17);
      expect(await sample.sandbox.ledger({ type: 'transfer' })).toHaveLength(before.length + 3);
      expect(await client.balance()).toBe(100);
      expect((await client.get('/payouts')).body).toHaveLength(3);
    });

    it('are made once for one key', async () => {
      const replies = await twenty((at) => finalReply(() => at.payOut(300, key)));
      expect(new Set(replies.map(({ text }) => text)).size).toBe(1);
      expect(await noted(key)).toMatchObject([{ amount: 300, id: replies[0].body.transferId }]);
    });

    it('stay refused when the money arrives later, and keep currencies apart', async () => {
      expect((await client.payOut(1, key, 'eur')).body.code).toBe('insufficient_funds');
      await client.pay(await client.order(1000, 'eur'));
      await until(() => client.balance('eur'));
      expect(await client.payOut(1, key, 'eur')).toMatchObject({ status: 402, replayed: true });
    });

    it.each(['lose_response', 'error_after', 'lose_request', 'error_before'] as const)(
      'reach the bank once after %s',
      async (kind) => {
        await sample.sandbox.arm({ kind, match: key });
        expect((await client.payOut(300, key)).body.code).toBe('idempotency_outcome_unknown');
        const { body } = await finalReply(() => other.payOut(300, key));
        expect(body.status).toBe('paid');
        expect(await noted(key)).toMatchObject([{ id: body.transferId }]);
        expect(await client.balance()).toBe(700);
      },
    );

    it('are not sent again while the first may be on its way', async () => {
      const { instance, impatient } = await startImpatient();
      await sample.sandbox.arm({ kind: 'slow', on: 'transfer', match: key });
      for (let n = 0; n < 3; n++) expect((await impatient.payOut(300, key)).status).toBe(503);
      expect(await noted(key)).toEqual([]);
      await sample.sandbox.release();
      expect((await finalReply(() => impatient.payOut(300, key))).status).toBe(201);
      expect(await noted(key)).toHaveLength(1);
      await instance.kill('SIGTERM');
    });

    it('are not sent again while the inquiry is down', async () => {
      await sample.sandbox.arm(
        { kind: 'lose_response', match: key },
        { kind: 'error_before', on: 'inquiry', times: 3 },
      );
      for (let n = 0; n < 4; n++) expect((await client.payOut(300, key)).status).toBe(503);
      expect((await client.payOut(300, key)).status).toBe(201);
      expect(await noted(key)).toHaveLength(1);
    });

    it.each([
      ['paid', 201, 700],
      ['rejected', 402, 1000],
    ] as const)(
      'wait while the bank has them pending, until they are %s',
      async (status, answer, balance) => {
        const completer = await sample.startInstance({ COMPLETER: 'on' });
        await sample.sandbox.arm({ kind: 'pending', match: key });
        expect((await client.payOut(300, key)).status).toBe(503);
        const [transfer] = await noted(key);
        const payout = async () => (await client.get<any>(`/payouts/${transfer.reference}`)).body;
        expect([(await payout()).status, await client.balance()]).toEqual(['pending', 700]);

        await sample.sandbox.move(transfer.id, status);
        await until(async () => (await payout()).status === status);
        expect((await finalReply(() => client.payOut(300, key))).status).toBe(answer);
        expect(await client.balance()).toBe(balance);
        expect(await noted(key)).toHaveLength(1);
        await completer.kill('SIGTERM');
      },
    );
  });
});
