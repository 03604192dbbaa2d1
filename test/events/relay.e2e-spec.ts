import fc from 'fast-check';
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { IdempotencyEvents, type OutboxMessage } from 'payonce';
import { Subject, throwError } from 'rxjs';
import { HAS_SERVER } from '../support/database';
import { until } from '../support/until';
import { useEventsApps } from './fixture';

const { start } = useEventsApps();

const message = (key: string | undefined, payload: unknown) => ({ topic: 'paid', key, payload });
const numbers = (count: number) => Array.from({ length: count }, (_, n) => n);

/** A broker that keeps what it has confirmed. `before` may delay or refuse a message. */
function broker(before: (message: OutboxMessage<any>) => unknown = () => undefined) {
  const confirmed: OutboxMessage<any>[] = [];
  return {
    confirmed,
    of: (key?: string) => confirmed.filter((one) => one.key === key).map((one) => one.payload),
    publish: async (message: OutboxMessage) => {
      await before(message);
      confirmed.push(message);
    },
  };
}

function refuse(): never {
  throw new Error('Refused');
}

describe('the relay', () => {
  it('keeps a message until the broker has confirmed it, also through an observable', async () => {
    const confirmation = new Subject<void>();
    const ids: string[] = [];
    const publish = ({ id }: OutboxMessage) =>
      ids.push(id) === 1 ? throwError(() => new Error('Refused')) : confirmation;
    const app = await start({ publish });
    const [id] = await app.add(message('a', 1));
    await until(() => confirmation.observed);
    expect(await app.count('outbox')).toBe(1);
    confirmation.complete();
    await app.drained();
    expect(ids).toEqual([id, id]);
  });

  it('delivers the rest of a batch, and makes a dead letter of its poison message', async () => {
    let poisoned = true;
    const { publish, of } = broker(({ payload }) => poisoned && payload === 3 && refuse());
    const app = await start({ publish, maxAttempts: 3 });
    const failures: boolean[] = [];
    app.nest.get(IdempotencyEvents).on('messageFailed', ({ dead }) => failures.push(dead));
    const ids = await app.add(...numbers(7).map((n) => message(undefined, n)));
    await until(() => failures.at(-1));
    expect(of()).toEqual([0, 1, 2, 4, 5, 6]);
    expect((await app.deadLetters.list()).items).toMatchObject([{ id: ids[3], key: null }]);

    poisoned = false;
    await app.deadLetters.retry(ids[3]);
    await app.drained();
    expect(of()).toEqual([0, 1, 2, 4, 5, 6, 3]);
  });

  it.each([
    ['refuses', refuse],
    ['hangs', () => new Promise(() => {})],
  ])('makes no dead letter while the broker %s, from the middle of a batch', async (_, fail) => {
    let healthyFor = 5;
    const { publish, of } = broker(() => healthyFor-- <= 0 && fail());
    const app = await start({ publish, maxAttempts: 1, timeoutMs: 20 });
    await app.add(...numbers(20).map((n) => message(`key ${n % 10}`, n)));
    await until(async () => (await app.count('outbox', 'attempts >= 5')) === 10);
    healthyFor = Infinity;
    await app.drained();
    for (const n of numbers(10)) expect(of(`key ${n}`)).toEqual([n, n + 10]);
  });

  it('makes no dead letter while one part of the broker is unreachable', async () => {
    const cause = Object.assign(new Error('connect'), { code: 'ECONNREFUSED' });
    const { publish } = broker(({ key }) => {
      if (key === 'far') throw new Error('Not sent', { cause });
    });
    const app = await start({ publish, maxAttempts: 1 });
    await app.add(message('far', 1), message('near', 2));
    await until(() => app.count('outbox', 'attempts >= 5 OR dead_at IS NOT NULL'));
    expect(await app.admin.outboxBacklog()).toMatchObject({ deadLetters: 0 });
  });

  it('runs no more deliveries at once than its concurrency', async () => {
    let [running, most] = [0, 0];
    const { publish, confirmed } = broker(async () => {
      most = Math.max(most, ++running);
      await sleep(2);
      running--;
    });
    const app = await start({ publish, concurrency: 3 });
    await app.add(...numbers(60).map((n) => message(`key ${n}`, n)));
    await app.drained();
    expect([most, confirmed.length]).toEqual([3, 60]);
  });

  it.each([
    ['no key', () => undefined],
    ['one key', () => 'a'],
    ['seven keys', (n: number) => `key ${n % 7}`],
  ])('never claims more than a batch, by number or by size, with %s', async (_, keyOf) => {
    const app = await start({ publish: () => undefined, relay: false, concurrency: 10_000 });
    for (let times = 0; times < 3; times++)
      await app.add(...numbers(1000).map((n) => message(keyOf(n), n)));
    await app.dataSource.query('ANALYZE idempotency_outbox');
    const batch = await app.relay.runOnce();
    expect(batch).toBeGreaterThan(400);
    expect(batch).toBeLessThanOrEqual(1000);
    expect(await app.count('outbox')).toBe(3000 - batch);
    while (await app.relay.runOnce());

    await app.add(...numbers(12).map((n) => message(keyOf(n), 'x'.repeat(1_000_000))));
    expect(await app.relay.runOnce()).toBeLessThan(10);
  });

  it('leases a full table without writing to its indexes', async () => {
    const app = await start({ relay: false });
    await app.add(...numbers(500).map((n) => message(undefined, n)));
    const [updates] = await app.dataSource.transaction(async (manager) => {
      const counts = `pg_stat_xact_user_tables WHERE relname = 'idempotency_outbox'`;
      const [{ hot }] = await manager.query(`SELECT n_tup_hot_upd AS hot FROM ${counts}`);
      await manager.query(
        `SELECT idempotency_outbox_claim(gen_random_uuid(), 1, 500, 500, 1000000, '-infinity')`,
      );
      return manager.query(`SELECT (n_tup_hot_upd - $1)::integer AS hot FROM ${counts}`, [hot]);
    });
    expect(updates).toEqual({ hot: 500 });
  });

  it('lets other keys flow past a hanging one', async () => {
    const release = Promise.withResolvers<void>();
    const { publish, of } = broker(({ key }) => key === 'slow' && release.promise);
    const app = await start({ publish });
    await app.add(message('slow', 0), message('quick', 0));
    for (const n of [1, 2]) {
      await app.add(message('slow', n), message('quick', n));
      await until(() => of('quick').length === n + 1);
    }
    release.resolve();
    await app.drained();
    expect(of('slow')).toEqual([0, 1, 2]);
  });

  it('looks only once at the messages behind a dead letter', async () => {
    const { publish, of } = broker(({ payload }) => payload === 'poison' && refuse());
    const app = await start({ publish, maxAttempts: 1 });
    const [id] = await app.add(message('a', 'poison'), message('b', 0));
    await until(() => app.deadLetters.find(id));
    for (let times = 0; times < 3; times++)
      await app.add(...numbers(1000).map((n) => message('a', n)));
    await app.add(message('b', 1));
    await until(async () => (await app.count('outbox', 'due_at IS NOT NULL')) === 0);
    expect([of('a'), of('b')]).toEqual([[], [0, 1]]);
    expect(await app.admin.outboxBacklog()).toEqual({ lagMs: 0, deadLetters: 1 });

    await app.deadLetters.discard(id);
    await app.drained();
    expect(of('a')).toEqual([...numbers(1000), ...numbers(1000), ...numbers(1000)]);
  });

  it('encrypts content, and makes a dead letter of what was moved to another row', async () => {
    const { publish, confirmed } = broker();
    const idempotency = { encryption: [randomBytes(32)] };
    const app = await start({ publish, relay: false, maxAttempts: 1 }, { idempotency });
    const secret = { ...message('a', 'secret'), headers: { token: 'secret' } };
    const [, forged] = await app.add(secret, message('b', 'other'));
    expect(await app.count('outbox', `position('secret' IN content) > 0`)).toBe(0);
    await app.dataSource.query(
      `UPDATE idempotency_outbox SET content = (SELECT content FROM idempotency_outbox WHERE key = 'a')`,
    );
    await app.relay.runOnce();
    expect(confirmed).toMatchObject([secret]);
    expect((await app.deadLetters.find(forged))?.lastError).toMatch(/cannot be read/);
  });

  it('leaves a message whose encryption key it lacks to an instance that has it', async () => {
    const { publish, of } = broker();
    const [oldKey, newKey] = [randomBytes(32), randomBytes(32)];
    const old = await start({ publish, maxAttempts: 1 }, { idempotency: { encryption: [oldKey] } });
    const next = await start(
      { publish, relay: false },
      { idempotency: { encryption: [newKey, oldKey] } },
    );
    await next.add(message('a', 1));
    await until(() => old.count('outbox', 'attempts >= 3 OR dead_at IS NOT NULL'));
    expect((await old.deadLetters.list()).items).toEqual([]);
    await until(() => next.relay.runOnce());
    expect(of('a')).toEqual([1]);
  });

  it("keeps an error's message out of logs, events, lists and the plain table", async () => {
    class CardError extends Error {}
    const { publish } = broker(({ key }) => {
      if (key === 'a') throw Object.assign(new CardError('Ada Lovelace'), { name: 'Lovelace' });
    });
    const told: unknown[] = [];
    const tell = (line: unknown) => told.push(line);
    const setup = {
      idempotency: { encryption: [randomBytes(32)] },
      nest: { logger: { log() {}, warn: tell, error: tell } },
    };
    const app = await start({ publish, maxAttempts: 2 }, setup);
    app.nest.get(IdempotencyEvents).on('messageFailed', tell);
    const [id] = await app.add(message('a', 1), message('b', 2));
    await until(() => told.some((line) => /is a dead letter.*CardError/.test(String(line))));

    const letter = await app.deadLetters.find(id);
    expect(letter?.lastError).toBe('The broker failed with CardError.');
    const [{ stored }] = await app.dataSource.query(
      'SELECT last_error AS stored FROM idempotency_outbox',
    );
    const bytes = Buffer.from(JSON.parse(stored).detail, 'base64').toString();
    expect(JSON.stringify([told, letter, stored, bytes])).not.toContain('Lovelace');
    expect((await app.deadLetters.content(id))?.error).toContain('Ada Lovelace');
  });
});

describe('dead letters', () => {
  it('are listed in pages, shown, sent again and discarded', async () => {
    let poisoned = true;
    const { publish, of } = broker(({ topic }) => poisoned && topic !== 'paid' && refuse());
    const { add, admin, deadLetters, drained } = await start({ publish, maxAttempts: 1 });
    const poison = ['x', 'y', 'x', 'x'].map((topic, payload) => ({ topic, payload }));
    const ids = await add(...poison, message(undefined, 'healthy'));
    await until(async () => (await admin.outboxBacklog()).deadLetters === 4);

    const first = await deadLetters.list({ limit: 2, topic: 'x' });
    const second = await deadLetters.list({ limit: 2, topic: 'x', after: first.next! });
    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual([ids[0], ids[2], ids[3]]);
    expect(await deadLetters.content(ids[1])).toEqual({
      payload: 1,
      headers: {},
      error: 'Error: Refused',
    });

    poisoned = false;
    await deadLetters.discard(ids[1]);
    expect(await deadLetters.retryAll({ topic: 'x' })).toBe(3);
    await drained();
    expect(of().sort()).toEqual([0, 2, 3, 'healthy']);
  });

  it('are the only messages that an operator can touch', async () => {
    const { add, deadLetters, count } = await start({ relay: false });
    for (const id of [...(await add(message('a', 1))), 'no UUID']) {
      await expect(deadLetters.retry(id)).rejects.toMatchObject({ code: 'not_found' });
      await expect(deadLetters.discard(id)).rejects.toMatchObject({ code: 'not_found' });
    }
    expect(await count('outbox')).toBe(1);
  });

  it('leave the lag to the oldest message that can be delivered, even if it is failing', async () => {
    const app = await start({ publish: refuse, relay: false, minDelayMs: 9000, maxDelayMs: 9000 });
    await app.add(message('a', 1));
    await app.dataSource.query(`UPDATE idempotency_outbox SET created_at = now() - interval '1 h'`);
    expect((await app.admin.outboxBacklog()).lagMs).toBeGreaterThanOrEqual(3_600_000);
    await app.relay.runOnce();
    expect((await app.admin.outboxBacklog()).lagMs).toBeGreaterThanOrEqual(3_600_000);
  });
});

(HAS_SERVER ? describe : describe.skip)('several connections', () => {
  /** Adds a message, and commits only when told to. */
  async function addSlowly(app: any, late: object) {
    const [added, commit] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const committed = app.dataSource.transaction(async () => {
      await app.outbox.add(late);
      added.resolve();
      await commit.promise;
    });
    await added.promise;
    return () => (commit.resolve(), committed);
  }

  it('delivers a message that commits after a later one', async () => {
    const { publish, of } = broker();
    const app = await start({ publish });
    const commit = await addSlowly(app, message(undefined, 'earlier'));
    await app.add(message(undefined, 'later'));
    await until(() => of().length === 1);
    await commit();
    await app.drained();
    expect(of()).toEqual(['later', 'earlier']);
  });

  it('makes the second transaction on a key wait, so that no commit overtakes', async () => {
    const { publish, of } = broker();
    const app = await start({ publish });
    const commit = await addSlowly(app, message('a', 1));
    const second = app.add(message('a', 2));
    const waiting = `SELECT FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()`;
    await until(async () => (await app.dataSource.query(waiting)).length);
    await Promise.all([commit(), second]);
    await app.drained();
    expect(of('a')).toEqual([1, 2]);
  });

  it('keeps the order of a key whose first message fails, among three relays', async () => {
    let failing = true;
    const { publish, of } = broker((one) => failing && one.key === 'a' && !one.payload && refuse());
    const options = { publish, maxAttempts: 1_000_000 };
    const apps = [await start(options), await start(options), await start(options)];
    for (const n of numbers(30)) await apps[n % 3].add(message('a', n), message('b', n));
    await until(() => of('b').length === 30);
    expect(of('a')).toEqual([]);
    failing = false;
    await apps[0].drained();
    expect([of('a'), of('b')]).toEqual([numbers(30), numbers(30)]);
  });

  it('renews the lease of a batch that outlasts it', async () => {
    const { publish, of } = broker(({ payload }) => payload === 0 && sleep(4000));
    const options = { publish, leaseMs: 2500 };
    const [app] = [await start(options), await start(options)];
    await app.add(...numbers(5).map((n) => message('a', n)));
    await app.drained();
    expect(of('a')).toEqual(numbers(5));
  });

  it('sends and records nothing more of a batch whose lease another relay has taken', async () => {
    const [begun, thaw] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const frozen = broker(() => (begun.resolve(), thaw.promise));
    const first = await start({ publish: frozen.publish, leaseMs: 300, relay: false });
    await (first.relay as any).renewals.stop();
    await first.add(...numbers(3).map((n) => message('a', n)));
    const batch = first.relay.runOnce();
    await begun.promise;

    const [taken, go] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const successor = broker(() => (taken.resolve(), go.promise));
    await start({ publish: successor.publish });
    await taken.promise;
    thaw.resolve();
    await batch;
    expect(await first.count('outbox')).toBe(3);
    go.resolve();
    await first.drained();
    expect([frozen.of('a'), successor.of('a')]).toEqual([[0], [0, 1, 2]]);
  });

  it('delivers each commit once and in order, whatever fails or rolls back', async () => {
    let fails = new Set<string>();
    const { publish, confirmed, of } = broker(async ({ key, payload }) => {
      if (payload % 7 === 0) await sleep(1);
      if (fails.delete(`${key} ${payload}`)) refuse();
    });
    const options = { publish, concurrency: 3, minDelayMs: 1, maxDelayMs: 2 };
    const apps = [await start(options), await start(options), await start(options)];

    const step = fc.record({ key: fc.constantFrom('a', 'b', 'c', 'd'), fate: fc.nat(9) });
    const writers = fc.array(fc.array(step, { minLength: 30 }), { minLength: 4, maxLength: 6 });
    const property = fc.asyncProperty(writers, async (scripts) => {
      confirmed.length = 0;
      fails = new Set();
      let next = 0;
      const commits: Record<string, number[]> = { a: [], b: [], c: [], d: [] };
      await Promise.all(
        scripts.map(async (script, writer) => {
          const { dataSource, outbox } = apps[writer % 3];
          for (const { key, fate } of script) {
            const payload = next++;
            if (fate === 1) fails.add(`${key} ${payload}`);
            const written = dataSource.transaction(async () => {
              await outbox.add(message(key, payload));
              if (fate === 0) refuse();
              commits[key].push(payload);
            });
            await (fate === 0 ? expect(written).rejects.toThrow('Refused') : written);
          }
        }),
      );
      await apps[0].drained();
      for (const key in commits) expect(of(key)).toEqual(commits[key]);
    });
    await fc.assert(property, { seed: 4, numRuns: 8, endOnFailure: true });
  });
});
