import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import Stripe from 'stripe';
import { SandboxControl } from '../../apps/sandbox/src/control/sandbox-control';
import { SANDBOX_SECRET_KEY, SANDBOX_WEBHOOK_SECRET } from '../../apps/sandbox/src/credentials';
import { ServerProcess } from '../support/server-process';
import { until } from '../support/until';

const folder = mkdtempSync(join(tmpdir(), 'payonce-sandbox-'));
const JOURNAL_FILE = join(folder, 'journal.jsonl');
let server: ServerProcess;
let sandbox: SandboxControl;
let stripe: Stripe;
let orderId: string;

async function start(env = {}) {
  server = await ServerProcess.start('apps/sandbox/src/main', { JOURNAL_FILE, ...env });
  sandbox = new SandboxControl(server.url);
  stripe = new Stripe(SANDBOX_SECRET_KEY, {
    host: '127.0.0.1',
    port: new URL(server.url).port,
    protocol: 'http',
    maxNetworkRetries: 0,
    httpClient: Stripe.createFetchHttpClient(),
  });
}

const charge = (params = {}, idempotencyKey = orderId) =>
  stripe.paymentIntents.create(
    {
      amount: 1050,
      currency: 'usd',
      payment_method: 'pm_card_visa',
      confirm: true,
      metadata: { orderId },
      ...params,
    },
    { idempotencyKey },
  );

async function bank(query: string, body?: object): Promise<any> {
  const response = await fetch(`${server.url}/bank/transfers${query}`, {
    method: body ? 'POST' : 'GET',
    headers: { Authorization: `Bearer ${SANDBOX_SECRET_KEY}`, 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
  });
  return response.json();
}

const transfer = () =>
  bank('', { reference: orderId, amount: 500, currency: 'usd', destination: 'acct' });
const inquire = async () => (await bank(`?reference=${orderId}`)).data.map((t: any) => t.status);
const held = () => until(async () => (await sandbox.faults()).held.length);

beforeAll(() => start());
beforeEach(() => void (orderId = randomUUID()));
afterEach(() => sandbox.release());
afterAll(async () => {
  await server.kill();
  rmSync(folder, { recursive: true });
});

describe("the sandbox's gateway", () => {
  it('replays a key, and refuses it with other parameters', async () => {
    const first = await charge();
    expect(first).toMatchObject({ status: 'succeeded', amount: 1050, metadata: { orderId } });
    expect(await charge()).toEqual(first);
    await expect(charge({ amount: 1 })).rejects.toBeInstanceOf(
      Stripe.errors.StripeIdempotencyError,
    );
    expect(await sandbox.ledger({ orderId })).toHaveLength(1);
  });

  it('answers 409 while a key is in flight', async () => {
    await sandbox.arm({ kind: 'slow', match: orderId });
    const first = charge();
    await held();
    await expect(charge()).rejects.toMatchObject({ statusCode: 409 });
    await sandbox.release(orderId);
    expect((await first).status).toBe('succeeded');
  });

  it('charges again once it has forgotten the key', async () => {
    await charge();
    await sandbox.forgetKeys();
    await charge();
    expect(await sandbox.ledger({ orderId })).toHaveLength(2);
  });

  it('declines with a card error, and leaves the key of an invalid request free', async () => {
    await expect(charge({ payment_method: 'pm_none' })).rejects.toMatchObject({ statusCode: 400 });
    await expect(charge({ payment_method: 'pm_card_chargeDeclined' })).rejects.toMatchObject({
      type: 'StripeCardError',
      decline_code: 'generic_decline',
      payment_intent: { status: 'requires_payment_method' },
    });
  });

  it('refunds no more than the charge', async () => {
    const { id } = await charge();
    const refund = (amount: number) => stripe.refunds.create({ payment_intent: id, amount });
    await refund(1000);
    await expect(refund(51)).rejects.toMatchObject({ code: 'amount_too_large' });
    expect((await refund(50)).status).toBe('succeeded');
  });

  it('finds a charge by its reference, and lists its refunds page by page', async () => {
    const search = () =>
      stripe.paymentIntents.search({ query: `metadata['reference']:'${orderId}'` });
    expect((await search()).data).toEqual([]);
    const { id } = await charge({ metadata: { reference: orderId } });
    expect((await search()).data).toMatchObject([{ id, status: 'succeeded' }]);

    for (const amount of [1, 2, 3]) await stripe.refunds.create({ payment_intent: id, amount });
    const pages = stripe.refunds.list({ payment_intent: id, limit: 2 });
    const refunds = await pages.autoPagingToArray({ limit: 10 });
    expect(refunds.map(({ amount }) => amount)).toEqual([3, 2, 1]);
  });

  it('refuses another API key', async () => {
    const response = await fetch(`${server.url}/v1/payment_intents`, { method: 'POST' });
    expect(response.status).toBe(401);
  });
});

describe("the sandbox's faults", () => {
  it.each([
    ['lose_request', 0],
    ['error_before', 0],
    ['lose_response', 1],
    ['error_after', 1],
  ] as const)('%s fails one request of its order, leaving %i charges', async (kind, charges) => {
    await sandbox.arm({ kind, match: orderId });
    await charge({ metadata: { orderId: 'another' } }, randomUUID());
    await expect(charge()).rejects.toThrow();
    expect(await sandbox.ledger({ orderId })).toHaveLength(charges);
    await charge();
    expect(await sandbox.ledger({ orderId })).toHaveLength(1);
  });

  it('replays a saved 500', async () => {
    await sandbox.arm({ kind: 'saved_error' });
    await expect(charge()).rejects.toMatchObject({ statusCode: 500 });
    await expect(charge()).rejects.toMatchObject({ statusCode: 500 });
    expect(await sandbox.ledger({ orderId })).toHaveLength(1);
  });

  it('strikes the same requests for the same seed', async () => {
    const run = async (seed: number) => {
      await sandbox.randomize({ seed, rates: { error_before: 0.5 } });
      let outcomes = '';
      for (let i = 0; i < 24; i++)
        outcomes += await charge()
          .then(() => 'o')
          .catch(() => 'x');
      return outcomes;
    };
    const first = await run(1);
    expect(await run(1)).toBe(first);
    expect(await run(2)).not.toBe(first);
  });

  it('names what is wrong with a fault', async () => {
    await expect(sandbox.arm({ kind: 'fire' } as any)).rejects.toThrow('kind must be one of');
    await expect(sandbox.randomize({ seed: 1, rates: { slow: 2 } })).rejects.toThrow('rates.slow');
  });
});

describe("the sandbox's bank", () => {
  it('makes a transfer of every request', async () => {
    await transfer();
    await transfer();
    expect(await inquire()).toEqual(['paid', 'paid']);
  });

  it('knows nothing of a transfer that is still on its way', async () => {
    await sandbox.arm({ kind: 'slow', on: 'transfer' });
    const sent = transfer();
    await held();
    expect(await inquire()).toEqual([]);
    await sandbox.release();
    await sent;
    expect(await inquire()).toEqual(['paid']);
  });

  it('keeps a transfer pending, pays it and reverses it', async () => {
    await sandbox.arm({ kind: 'pending', match: orderId });
    const { id } = await transfer();
    expect(await inquire()).toEqual(['pending']);
    await expect(sandbox.move(id, 'reversed')).rejects.toThrow('Only a paid transfer');
    await sandbox.release(orderId);
    await sandbox.move(id, 'reversed');
    expect(await inquire()).toEqual(['reversed']);
  });
});

describe("the sandbox's webhooks", () => {
  let received: any[];
  let accepting: boolean;
  let url: string;
  const receiver = createServer(async (request, response) => {
    const signature = request.headers['stripe-signature']!;
    const body = await text(request);
    const accepted = accepting && request.url === '/up';
    if (accepted)
      received.push(stripe.webhooks.constructEvent(body, signature, SANDBOX_WEBHOOK_SECRET));
    response.writeHead(accepted ? 200 : 500).end();
  });
  const delivered = () => until(async () => (await sandbox.webhooks()).undelivered === 0);

  beforeAll(async () => {
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  });
  beforeEach(async () => {
    [received, accepting] = [[], true];
    await sandbox.sendWebhooksTo([`${url}/down`, `${url}/up`]);
  });
  afterAll(async () => {
    await sandbox.sendWebhooksTo([]);
    receiver.close().closeAllConnections();
  });

  it('arrive signed, twice, under two ids and before the response', async () => {
    await sandbox.arm(
      { kind: 'webhook_early' },
      { kind: 'webhook_duplicate' },
      { kind: 'webhook_two_ids' },
    );
    const { id } = await charge();
    const event = { type: 'payment_intent.succeeded', data: { object: { id } } };
    expect(received).toMatchObject([event, event, event, event]);
    expect(new Set(received.map(({ id }) => id)).size).toBe(2);
  });

  it('overtake one that is late', async () => {
    await sandbox.arm({ kind: 'webhook_late' });
    await sandbox.move((await transfer()).id, 'reversed');
    await until(() => received.length);
    await sandbox.release();
    await delivered();
    expect(received.map((event) => event.data.object.status)).toEqual(['reversed', 'paid']);
  });

  it('survive a kill, as the ledger and the keys do', async () => {
    accepting = false;
    const first = await charge();
    const before = await sandbox.ledger();
    await server.kill();
    appendFileSync(JOURNAL_FILE, '[["ledger","cut sh');
    accepting = true;
    await start({ WEBHOOK_URLS: `${url}/up` });
    await delivered();
    expect(received).toMatchObject([{ data: { object: { id: first.id } } }]);
    expect(await charge()).toEqual(first);
    await server.kill();
    await start();
    expect(await sandbox.ledger()).toEqual(before);
  });
});

describe("the sandbox's settlement file", () => {
  const settlement = async () => {
    const response = await fetch(`${server.url}/sandbox/settlement.csv?orderId=${orderId}`);
    return parse(await response.text(), { columns: true });
  };

  it('lists a planted double charge, and no declined one', async () => {
    await charge({ payment_method: 'pm_card_chargeDeclined' }, randomUUID()).catch(() => {});
    const first = await charge();
    const second = await sandbox.plantDoubleCharge(orderId);
    expect(await settlement()).toMatchObject([
      { id: first.id, order_id: orderId, amount: '10.50', currency: 'usd' },
      { id: second.id, order_id: orderId, amount: '10.50', currency: 'usd' },
    ]);
  });

  it("writes each currency's decimals, and keeps text from becoming a formula", async () => {
    await charge({ currency: 'jpy', metadata: { orderId, reference: '=1,"2"' } });
    expect(await settlement()).toMatchObject([{ amount: '1050', reference: `'=1,"2"` }]);
  });
});
