import { Injectable } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { OnOutboxMessage, type OutboxMessage, type OutboxOptions } from 'payonce';
import { HAS_SERVER } from '../support/database';
import { until } from '../support/until';
import { useEventsApps } from './fixture';

const { start } = useEventsApps();

const message = (payload: unknown, key = 'a', topic = 'paid') => ({ topic, key, payload });
const numbers = (count: number) => Array.from({ length: count }, (_, n) => n);

let before: (consumer: string, message: OutboxMessage<any>) => unknown;
let handled: { consumer: string; key?: string; payload: unknown }[];
beforeEach(() => {
  before = () => undefined;
  handled = [];
});

const got = (name: string) =>
  handled.filter(({ consumer }) => consumer === name).map(({ payload }) => payload);

function fail(): never {
  throw new Error('Failed');
}

/** An application with a handler for each `consumer` or `consumer/topic`. */
function service(names: string[], options?: OutboxOptions) {
  const providers = names.map((name) => {
    const [consumer, topic = 'paid'] = name.split('/');
    @Injectable()
    class Handler {
      @OnOutboxMessage(topic, { consumer })
      async handle(message: OutboxMessage) {
        await before(consumer, message);
        handled.push({ consumer, key: message.key, payload: message.payload });
      }
    }
    return Handler;
  });
  return start(options, { providers });
}

/** Registers consumers, and resolves when they no longer count as running. */
async function absent(...names: string[]) {
  await (await service(names, { leaseMs: 30, relay: false })).close();
  await sleep(40);
}

describe('a consumer that is absent', () => {
  it('holds nobody up, shows as lag, and gets everything in order when it is back', async () => {
    await absent('wallet', 'books');
    const app = await service(['wallet']);
    await app.add(...numbers(120).map((n) => message(n)));
    await until(() => got('wallet').length === 120);
    expect(await app.admin.consumers.list()).toMatchObject([
      { consumer: 'books', topic: 'paid', running: false, waiting: 120 },
      { consumer: 'wallet', topic: 'paid', running: true },
    ]);
    expect((await app.admin.outboxBacklog()).lagMs).toBeGreaterThan(0);
    await app.close();

    const next = await service(['wallet', 'books']);
    await next.add(message(120));
    await next.drained();
    expect([got('wallet'), got('books')]).toEqual([numbers(121), numbers(121)]);
  });

  it('can be retired with its backlog, and nothing more is kept for it', async () => {
    await absent('books');
    const app = await service(['wallet/other'], { concurrency: 500 });
    for (let times = 0; times < 2; times++)
      await app.add(...numbers(600).map((n) => message(n, `key ${n % 3}`)));
    await until(async () => (await app.count('outbox')) === 0);

    const { consumers } = app.admin;
    await expect(consumers.retire('wallet')).rejects.toMatchObject({ code: 'in_use' });
    await expect(consumers.retire('typo')).rejects.toMatchObject({ code: 'not_found' });
    expect(await consumers.retire('books')).toEqual({ discarded: 1200 });
    expect(await consumers.list()).toMatchObject([{ consumer: 'wallet' }]);
    expect(await app.count('outbox_copies')).toBe(0);
  });

  it('for one of its topics keeps its order, until that topic is retired', async () => {
    await absent('wallet/refunded');
    const app = await service(['wallet']);
    await app.add(message(1, 'a', 'refunded'), message(2), message(3, 'b'));
    await until(() => app.count('outbox_copies', 'due_at IS NULL'));
    await until(() => got('wallet').length);
    expect(await app.admin.consumers.retire('wallet', { topic: 'refunded' })).toEqual({
      discarded: 1,
    });
    await app.drained();
    expect(got('wallet')).toEqual([3, 2]);
  });

  it('does not make a relay drop a message whose topic has no consumer yet', async () => {
    await absent('books/other');
    const app = await service(['wallet']);
    await app.add(message(1), message(2, 'a', 'new'), message(3));
    await until(() => app.count('outbox', 'attempts >= 2'));
    await until(() => handled.length);
    await app.close();
    await (await service(['wallet', 'wallet/new'])).drained();
    expect(got('wallet')).toEqual([1, 2, 3]);
  });

  it('leaves the order of a key as it is among the consumers of one instance', async () => {
    await absent('elsewhere/other');
    const app = await service(['create/created', 'pay']);
    let failures = 3;
    before = (consumer) => consumer === 'create' && failures-- > 0 && fail();
    await app.add(message(1, 'a', 'created'), message(2), message(3, 'a', 'created'), message(4));
    await app.drained();
    expect(handled.map(({ payload }) => payload)).toEqual([1, 2, 3, 4]);
  });
});

describe('a relay of 0.1.0', () => {
  it('claims nothing once a consumer is registered', async () => {
    const app = await start({ relay: false });
    const claim = () =>
      app.dataSource.query(
        `SELECT topic FROM idempotency_outbox_claim(gen_random_uuid(), 0, 9, 9, 9999, '-infinity')`,
      );
    await app.add(message(1));
    expect(await claim()).toEqual([{ topic: 'paid' }]);
    await absent('books');
    await expect(claim()).rejects.toThrow(/Upgrade this instance/);
  });
});

(HAS_SERVER ? describe : describe.skip)('services that share an outbox', () => {
  it('each get every message, with handlers or with a broker', async () => {
    const publishAs =
      (consumer: string) =>
      ({ payload }: OutboxMessage) =>
        handled.push({ consumer, payload });
    const app = await service(['wallet']);
    await service(['books']);
    await start({ publish: publishAs('broker') });
    await start({ publish: publishAs('audit'), consumer: 'audit' });
    for (const n of numbers(20)) await app.add(message(n));
    await app.drained();
    for (const name of ['wallet', 'books', 'broker', 'audit'])
      expect(got(name)).toEqual(numbers(20));
  });

  it('do not wait for one that is slow, whose lease is renewed', async () => {
    const release = Promise.withResolvers<void>();
    before = (consumer) => consumer === 'books' && release.promise;
    const app = await service(['wallet']);
    for (let times = 0; times < 2; times++) await service(['books'], { leaseMs: 2000 });
    await app.add(...numbers(5).map((n) => message(n)));
    await until(() => got('wallet').length === 5);
    await sleep(3000);
    expect(await app.count('outbox_copies', 'attempts > 0')).toBe(0);
    release.resolve();
    await app.drained();
    expect(got('books')).toEqual(numbers(5));
  });

  it('have dead letters of their own', async () => {
    before = (consumer, { payload }) => consumer !== 'wallet' && payload === 1 && fail();
    const app = await service(['wallet']);
    for (const name of ['books', 'mail']) await service([name], { maxAttempts: 1 });
    const [id] = await app.add(message(1), message(2));
    await until(async () => (await app.admin.outboxBacklog()).deadLetters === 2);
    await until(() => got('wallet').length === 2);
    expect(handled).toHaveLength(2);

    const { deadLetters } = app;
    const first = await deadLetters.list({ limit: 1 });
    const second = await deadLetters.list({ after: first.next! });
    expect([...first.items, ...second.items]).toMatchObject([
      { id, consumer: 'books' },
      { id, consumer: 'mail' },
    ]);
    expect(await deadLetters.content(id, { consumer: 'mail' })).toMatchObject({
      payload: 1,
      error: 'Error: Failed',
    });

    before = () => undefined;
    await expect(deadLetters.discard(id)).rejects.toMatchObject({ code: 'invalid' });
    await deadLetters.discard(id, { consumer: 'mail' });
    await deadLetters.retry(id);
    await app.drained();
    expect(['wallet', 'books', 'mail'].map(got)).toEqual([[1, 2], [1, 2], [2]]);
  });

  it('deliver once and in order among old and new instances, whatever fails', async () => {
    const failed = new Set<string>();
    before = (consumer, { payload }) => {
      if (payload % 11 > 0 || failed.has(`${consumer} ${payload}`)) return;
      failed.add(`${consumer} ${payload}`);
      fail();
    };
    const apps = [
      await service(['wallet']),
      await service(['wallet', 'books']),
      await service(['wallet', 'books']),
    ];
    const keys = ['a', 'b', 'c', 'd'];
    await Promise.all(
      keys.map(async (key) => {
        for (const n of numbers(60)) await apps[n % 3].add(message(n, key));
      }),
    );
    await apps[0].drained();
    const sequences = Map.groupBy(handled, ({ consumer, key }) => `${consumer} ${key}`).values();
    expect(Array.from(sequences, (all) => all.map(({ payload }) => payload))).toEqual(
      Array(8).fill(numbers(60)),
    );
  });
});
