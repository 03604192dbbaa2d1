import { randomUUID } from 'node:crypto';
import { answer, scriptedServer } from '../client/scripted-server';
import { Sample } from '../support/sample';
import { finalReply, SampleClient } from '../support/sample-client';
import { until } from '../support/until';
import { describeOnServer } from './describe-on-server';

describeOnServer('the sample, when a provider calls its request invalid', () => {
  let sample: Sample;
  let provider: Awaited<ReturnType<typeof scriptedServer>>;
  let client: SampleClient;
  /** The same account, at an instance whose providers answer everything with 400. */
  let refused: SampleClient;
  let key: string;

  async function fund() {
    const { body } = await client.pay(await client.order(1000));
    await until(() => client.balance());
    return body;
  }

  beforeAll(async () => {
    provider = await scriptedServer(answer(400, {}, { error: { type: 'invalid_request_error' } }));
    sample = await Sample.start({ env: { COMPLETER: 'off' }, webhooks: false });
    await sample.startInstance({ SANDBOX_URL: provider.url });
  });
  beforeEach(() => {
    client = sample.newAccount();
    refused = new SampleClient(sample.instances[1].url, client.apiKey);
    key = randomUUID();
  });
  afterAll(async () => {
    await sample.stop();
    await provider[Symbol.asyncDispose]();
  });

  it('declines a payment on its first send', async () => {
    expect((await refused.pay(await client.order())).body.code).toBe('card_declined');
  });

  it('does not reopen an order whose first send may have charged', async () => {
    const order = await client.order();
    await sample.sandbox.arm({ kind: 'lose_response', match: order.id });
    expect((await client.pay(order)).status).toBe(503);
    expect((await refused.pay(order)).body.code).toBe('idempotency_outcome_unknown');
    expect((await client.pay(order, 'pm_card_mastercard', key)).status).toBe(202);
    expect((await finalReply(() => client.pay(order))).status).toBe(201);
    expect(await sample.charges(order.id)).toHaveLength(1);
  });

  it('does not free the amount of a refund whose first send may have paid', async () => {
    const { id } = await fund();
    await sample.sandbox.arm({ kind: 'lose_response', match: key });
    expect((await client.refund(id, 400, key)).status).toBe(503);
    expect((await refused.refund(id, 400, key)).body.code).toBe('idempotency_outcome_unknown');
    expect((await finalReply(() => client.refund(id, 400, key))).body.status).toBe('succeeded');
    expect(await client.balance()).toBe(600);
  });

  it('returns a payout to the wallet', async () => {
    await fund();
    expect(await refused.payOut(300)).toMatchObject({
      status: 402,
      body: { code: 'payout_failed', payout: { status: 'rejected', transferId: null } },
    });
    expect(await client.balance()).toBe(1000);
  });

  it('does not take a refused inquiry for a refused payout', async () => {
    await fund();
    await sample.sandbox.arm({ kind: 'lose_response', match: key });
    expect((await client.payOut(300, key)).status).toBe(503);
    expect((await refused.payOut(300, key)).body.code).toBe('idempotency_outcome_unknown');
    expect((await finalReply(() => client.payOut(300, key))).body.status).toBe('paid');
    expect(await client.balance()).toBe(700);
  });
});
