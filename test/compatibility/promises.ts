import { randomUUID } from 'node:crypto';
import { Completer, Idempotency, IdempotencyAdmin, Inbox, Outbox, Phases, Reaper } from 'payonce';
import { DataSource } from 'typeorm';
import { until } from '../support/until';
import type { Deployment } from './deployment';
import { Books } from './shop';

const PAID = ['created', 'settled', 'receipt'];
const ROUTES: [string, string[]][] = [
  ['/plain', ['plain']],
  ['/transactional', ['transactional']],
  ['/phases', PAID],
];

/** Throws, as a bug in the application would. */
export function fail(): never {
  throw new Error('Undone');
}

/** Tests what the library promises, in whatever setting the deployment has. */
export function itKeepsThePromises(shop: Deployment): void {
  const { world } = shop;
  const pass = (column: string): Promise<unknown> =>
    shop.sql(`UPDATE idempotency_keys SET ${column} = now() WHERE key = $1`, [shop.key]);

  it.each(ROUTES)(
    '%s runs once for each of many keys, sent four times at once',
    async (path, done) => {
      const keys = Array.from({ length: 25 }, () => randomUUID());
      const send = async (instance: number, key: string): Promise<[number, string]> => {
        const response = await shop.post(instance, path, key);
        return [response.status, await response.text()];
      };
      const all = await Promise.all(
        keys.map((key) => Promise.all([0, 1, 2, 3].map((n) => send(n, key)))),
      );
      await shop.delivered();

      for (const [index, key] of keys.entries()) {
        const answers = all[index].filter(([status]) => status !== 409);
        const replay = await send(index, key);
        expect(replay[0]).toBe(201);
        expect(answers).toEqual(answers.map(() => replay));
        expect(await shop.effects(key)).toEqual(done);
      }
      expect(world.provider.requests).toHaveLength(path === '/phases' ? keys.length : 0);
    },
  );

  it('refuses a key for another request, until it has expired', async () => {
    await shop.post(0, '/plain');
    expect((await shop.post(1, '/transactional')).status).toBe(422);
    await pass('expires_at');
    expect(await shop.get(Reaper).runOnce()).toBe(1);
    expect((await shop.post(1, '/transactional')).status).toBe(201);
  });

  it.each([
    ['/transactional', 'transactional', ['transactional']],
    ['/phases', 'settled', PAID],
  ])('%s rolls back a failed write, and the retry makes it', async (path, write, done) => {
    world.after.set(write, fail);
    expect((await shop.post(0, path)).status).toBeGreaterThanOrEqual(500);
    expect(await shop.effects()).not.toContain(write);

    expect((await shop.post(1, path)).status).toBe(201);
    await shop.delivered();
    expect(await shop.effects()).toEqual(done);
    expect(world.provider.requests).toHaveLength(path === '/phases' ? 1 : 0);
  });

  it.each([
    ['/transactional', 'transactional', ['transactional']],
    ['/phases', 'created', PAID],
  ])('%s is taken over after its lease, and then commits nothing', async (path, write, done) => {
    const statuses: number[] = [];
    world.after.set(write, async () => {
      statuses.push((await shop.post(1, path)).status);
      await pass('lease_until');
      statuses.push((await shop.post(1, path)).status);
    });
    const overtaken = await shop.post(0, path);
    await shop.delivered();

    expect(statuses).toEqual([409, 201]);
    expect([409, 503]).toContain(overtaken.status);
    expect(await shop.effects()).toEqual(done);
  });

  it('renews the lease of a transaction that outlasts it, which then commits', async () => {
    const renewed = async (): Promise<boolean> =>
      (await shop.sql('SELECT FROM idempotency_renewals')).length > 0;
    await shop.get(Idempotency).run({ scope: 'jobs', key: shop.key, leaseMs: 150 }, () =>
      shop.get(Phases).transaction('slow', async () => {
        await shop.get(Books).write(shop.key, 'slow');
        await until(renewed);
      }),
    );
    expect(await shop.effects()).toEqual(['slow']);
  });

  it('lets every way to the database join a phase, and a nested transaction fail alone', async () => {
    const { key } = shop;
    const [books, dataSource] = [shop.get(Books), shop.get(DataSource)];
    const work = async (): Promise<number[]> => {
      await books.effects.insert({ key, what: 'repository' });
      await dataSource.query(`INSERT INTO effects (key, what) VALUES ($1, 'query')`, [key]);
      await dataSource.transaction(() => books.write(key, 'nested'));
      await dataSource.transaction(() => books.write(key, 'undone').then(fail)).catch(() => null);
      const seen = await books.effects.createQueryBuilder().where({ key }).getCount();
      return [seen, (await shop.effects()).length];
    };
    const seenInsideAndOutside = await shop
      .get(Idempotency)
      .run({ scope: 'jobs', key }, () => shop.get(Phases).transaction('work', work));

    expect(seenInsideAndOutside).toEqual([3, 0]);
    expect(await shop.effects()).toEqual(['repository', 'query', 'nested']);
  });

  it('has the completer finish a payment whose client has gone', async () => {
    world.provider.fail('lose response');
    expect((await shop.post(1, '/phases')).status).toBe(503);
    await pass('resume_at');
    expect(await shop.get(Completer).runOnce()).toBe(1);
    await shop.delivered();

    expect(await (await shop.post(1, '/phases')).json()).toMatchObject({ what: 'settled' });
    expect(await shop.effects()).toEqual(PAID);
    expect(world.provider.ledger).toHaveLength(1);
  });

  it('lets an operator list, resolve and erase an operation', async () => {
    const admin = shop.get(IdempotencyAdmin);
    const name = { scope: 'account', key: shop.key };
    world.provider.fail('lose response');
    await shop.post(1, '/phases');
    expect((await admin.list()).items).toMatchObject([name]);
    expect(await admin.backlog()).toMatchObject({ open: 1, parked: 0 });

    await admin.resolve(name, 'charge', { status: 'found', result: world.provider.ledger[0] });
    expect(await shop.get(Completer).runOnce()).toBe(1);
    expect(await admin.find(name)).toMatchObject({ state: 'completed' });
    expect(world.provider.requests).toHaveLength(1);

    expect(await admin.erase('account')).toMatchObject({ left: 0 });
    expect((await shop.post(1, '/phases')).status).toBe(410);
  });

  it('handles an event once, although it fails first and then comes eight times at once', async () => {
    const receive = (instance: number): Promise<unknown> => {
      const { nest } = shop.instances[instance % 2];
      const work = (): unknown => nest.get(Books).write(shop.key, 'event');
      return nest.get(Inbox).once({ consumer: 'webhooks', id: shop.key }, work);
    };
    world.after.set('event', fail);
    await expect(receive(0)).rejects.toThrow('Undone');
    await Promise.all(Array.from({ length: 8 }, (_, instance) => receive(instance)));
    expect(await shop.effects()).toEqual(['event']);
  });

  it('delivers committed messages in order, and holds them behind a dead letter', async () => {
    const { deadLetters } = shop.get(IdempotencyAdmin);
    const add = (payload: string): Promise<string> =>
      shop.get(Outbox).add({ topic: 'paid', key: shop.key, payload });
    const keepFailing = (): never => (world.after.set('first', keepFailing), fail());
    world.after.set('first', keepFailing);

    const dataSource = shop.get(DataSource);
    await expect(dataSource.transaction(() => add('undone').then(fail))).rejects.toThrow('Undone');
    for (const payload of ['first', 'second']) await dataSource.transaction(() => add(payload));
    const letter = await until(async () => (await deadLetters.list()).items[0]);
    expect(await shop.effects()).toEqual([]);

    world.after.clear();
    await deadLetters.retry(letter.id);
    await shop.delivered();
    expect(await shop.effects()).toEqual(['first', 'second']);
  });
}
