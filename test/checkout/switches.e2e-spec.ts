import { createDatabase, HAS_SERVER, type TestDatabase } from '../support/database';
import { Sample } from '../support/sample';
import type { SampleClient } from '../support/sample-client';

(HAS_SERVER ? describe : describe.skip)("the checkout page's routes", () => {
  let database: TestDatabase;
  let sample: Sample;

  beforeAll(async () => {
    database = await createDatabase();
    sample = await Sample.start({ databaseUrl: database.url });
  });

  afterAll(async () => {
    await sample?.stop();
    await database?.close();
  });

  const setSwitches = ({ url, apiKey }: SampleClient, orderId: string, on: unknown) =>
    fetch(`${url}/checkout/orders/${orderId}/switches`, {
      method: 'PUT',
      headers: { Authorization: `Bearer ${apiKey}`, 'Content-Type': 'application/json' },
      body: JSON.stringify({ on }),
    });

  it('do not exist without the sandbox', async () => {
    const real = await sample.startInstance({
      SANDBOX_URL: '',
      STRIPE_SECRET_KEY: 'unused',
      WEBHOOK_SECRET: 'unused',
      BANK_URL: sample.sandbox.url,
      BANK_SECRET_KEY: 'unused',
      COMPLETER: 'off',
    });
    const client = sample.newAccount(real);
    const { id } = await client.order();
    for (const path of ['/', '/checkout/main.js', `/checkout/orders/${id}/timeline`]) {
      expect((await client.get(path)).status).toBe(404);
    }
    expect((await setSwitches(client, id, ['kill'])).status).toBe(404);
    await real.kill();
  });

  it("neither show nor spoil another account's payment", async () => {
    const [owner, other] = [sample.newAccount(), sample.newAccount()];
    const order = await owner.order();
    expect((await setSwitches(other, order.id, ['decline'])).status).toBe(404);
    expect((await owner.pay(order)).status).toBe(201);

    const timeline = (id: string) => `/checkout/orders/${id}/timeline?key=${order.idempotencyKey}`;
    expect((await owner.get<any>(timeline(order.id))).body.steps).not.toEqual([]);
    expect((await other.get(timeline(order.id))).status).toBe(404);
    expect((await other.get<any>(timeline((await other.order()).id))).body.steps).toEqual([]);
  });

  it('refuse to kill a server that nothing would restart', async () => {
    const client = sample.newAccount();
    const order = await client.order();
    const response = await setSwitches(client, order.id, ['kill']);
    expect(await response.json()).toMatchObject({ statusCode: 409, code: 'not_supervised' });
    expect((await client.pay(order)).status).toBe(201);
  });

  it("serve only the page's own files", async () => {
    expect((await sample.newAccount().get('/checkout/..%2Fsrc%2Fmain.ts')).status).toBe(404);
  });
});
