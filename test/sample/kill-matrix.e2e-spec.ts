import type { Order } from '../../apps/payments/src/orders/order.entity';
import { Sample } from '../support/sample';
import { finalReply, SampleClient } from '../support/sample-client';
import type { ServerProcess } from '../support/server-process';
import { until } from '../support/until';
import { type Commit, CommitGate } from './commit-gate';
import { describeOnServer } from './describe-on-server';

/** What a dead process has left: the key's state, the payment's status, and the charges. */
type Left = [key: string | undefined, payment: string | undefined, charges: number];
type Point = [when: 'before' | 'after', what: Commit | 'the charge', left: Left];

const POINTS: Point[] = [
  ['before', 'the claim', [undefined, undefined, 0]],
  ['after', 'the claim', ['open', undefined, 0]],
  ['before', 'the pending payment', ['open', undefined, 0]],
  ['after', 'the pending payment', ['open', 'pending', 0]],
  ['before', 'the record of the call', ['open', 'pending', 0]],
  ['after', 'the record of the call', ['open', 'pending', 0]],
  ['before', 'the charge', ['open', 'pending', 0]],
  ['after', 'the charge', ['open', 'pending', 1]],
  ['before', 'the settled payment', ['open', 'pending', 1]],
  ['after', 'the settled payment', ['open', 'captured', 1]],
  ['before', 'the answer', ['open', 'captured', 1]],
  ['after', 'the answer', ['completed', 'captured', 1]],
];

const WAYS = [
  { way: 'a retry', retries: true, completer: false },
  { way: 'the completer alone', retries: false, completer: true },
  { way: 'a retry and the completer, racing on two instances', retries: true, completer: true },
];

describeOnServer.each(WAYS)('a payment whose process is killed, finished by $way', (way) => {
  let sample: Sample;
  let gate: CommitGate;
  let survivor: SampleClient;
  let completer: ServerProcess | undefined;
  let nextVictim: Promise<ServerProcess>;

  beforeAll(async () => {
    const env = { COMPLETER: 'off', LEASE_MS: '1000' };
    sample = await Sample.start({ env, webhooks: false });
    survivor = sample.newAccount();
    gate = await CommitGate.install(sample.databaseUrl);
    if (way.completer) completer = await sample.startInstance({ COMPLETER: 'on' });
    nextVictim = sample.startInstance();
  });

  afterAll(async () => {
    await nextVictim;
    await gate.close();
    await sample.stop();
  });

  async function state(order: Order): Promise<Left> {
    const [key] = await sample.sql<any>('SELECT state FROM idempotency_keys WHERE key = $1', [
      order.idempotencyKey,
    ]);
    const { payment } = await survivor.status(order);
    return [key?.state, payment?.status, (await sample.charges(order.id)).length];
  }

  async function isDueForCompleter({ idempotencyKey }: Order): Promise<boolean> {
    const early = 'SELECT FROM idempotency_keys WHERE key = $1 AND resume_at > now()';
    return (await sample.sql(early, [idempotencyKey])).length === 0;
  }

  /** Resolves to what the process left, which is read before anybody may resume it. */
  async function payAndDie(order: Order, [when, what]: Point): Promise<Left> {
    const victim = await nextVictim;
    let request: Promise<unknown> | undefined;
    const start = () => {
      request = new SampleClient(victim.url, survivor.apiKey).pay(order).catch(() => 'no answer');
    };
    const kill = () => victim.kill('SIGKILL');

    completer?.child.kill('SIGSTOP');
    try {
      if (what === 'the charge') {
        await sample.sandbox.arm({
          kind: when === 'before' ? 'slow' : 'late_response',
          match: order.id,
        });
        start();
        await sample.held(order.id);
        await kill();
      } else {
        await gate.stop(when, what, { start, kill });
      }
      expect(await request).toBe('no answer');
      nextVictim = sample.startInstance();
      const left = await state(order);
      await sample.sandbox.release();
      // Both then start at once. Otherwise the retry, which is due first, would always win.
      if (completer) await until(() => isDueForCompleter(order));
      return left;
    } finally {
      completer?.child.kill('SIGCONT');
    }
  }

  it.each(POINTS)('is charged once when it dies %s %s', async (...point) => {
    const [, , left] = point;
    const order = await survivor.order();
    expect(await payAndDie(order, point)).toEqual(left);

    // Until a payment is committed there is nothing to complete, and no money has moved.
    if (!way.retries && left[1]) {
      await until(async () => (await state(order))[0] === 'completed');
      expect(await state(order)).toEqual(['completed', 'captured', 1]);
    }

    const reply = await finalReply(() => survivor.pay(order));
    const charges = await sample.sandbox.ledger({ orderId: order.id });
    const payments = await sample.sql('SELECT id, gateway_id FROM payments WHERE order_id = $1', [
      order.id,
    ]);
    expect(charges).toMatchObject([{ status: 'succeeded', amount: order.amount }]);
    expect(payments).toEqual([{ id: charges[0].reference, gateway_id: charges[0].id }]);
    expect(reply.status).toBe(201);
    expect(reply.body).toEqual((await survivor.status(order)).payment);
    expect(reply.body.status).toBe('captured');
    expect(await survivor.pay(order)).toMatchObject({ replayed: true, text: reply.text });
  });

  it('credits the wallet once for each of them', async () => {
    const [{ total }] = await sample.sql<any>('SELECT sum(amount)::int AS total FROM orders');
    await until(async () => (await survivor.balance()) >= total);
    expect(await survivor.balance()).toBe(total);
  });
});

describeOnServer('the points at which a payment is killed', () => {
  it('lie around every commit that it makes', async () => {
    const env = { COMPLETER: 'off', LEASE_MS: '600000' };
    const sample = await Sample.start({ env, webhooks: false });
    try {
      const client = sample.newAccount();
      const order = await client.order();
      await sample.sql(`
        CREATE TABLE commits (id xid8);
        CREATE FUNCTION note_commit() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN INSERT INTO commits VALUES (pg_current_xact_id()); RETURN NULL; END $$`);
      for (const table of ['idempotency_keys', 'idempotency_phases', 'orders', 'payments']) {
        await sample.sql(`CREATE TRIGGER note_commit AFTER INSERT OR UPDATE OR DELETE ON ${table}
          FOR EACH ROW EXECUTE FUNCTION note_commit()`);
      }
      await client.pay(order);
      const killedAround = new Set(POINTS.map(([, what]) => what));
      killedAround.delete('the charge');
      expect(await sample.sql('SELECT DISTINCT id FROM commits')).toHaveLength(killedAround.size);
    } finally {
      await sample.stop();
    }
  });
});
