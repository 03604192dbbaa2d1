import { HttpException } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { Completer, IdempotencyEvents, Reaper } from 'payonce';
import { failureOf, Rig, useRig } from '../phases/rig';
import { HAS_SERVER } from '../support/database';
import { until } from '../support/until';

const IN_USE = 'idempotency_key_in_use';

const rig = useRig();
/** A second instance, which knows nothing of the first one's attempts. */
const other = new Rig();

beforeAll(() => other.start(rig.database, { idempotency: { maxRunMs: 1000 } }));
beforeEach(() => void (other.key = rig.key));

// In a block of its own, so that the second instance closes before the database goes.
describe('a lease', () => {
  afterAll(() => other.app.close());

  it('is not taken over while its handler runs for five terms', async () => {
    const running = rig.runResumable(() => rig.phases.call('slow', () => sleep(5000, 'done')), {
      leaseMs: 1000,
      retentionMs: 1,
    });
    let over = false;
    void running.finally(() => (over = true));
    await until(() => rig.records().then(({ length }) => length));

    for (const end = performance.now() + 4000; performance.now() < end && !over; await sleep(50)) {
      expect((await failureOf(other.run(() => other.write('took over')))).code).toBe(IN_USE);
      expect(await other.get(Completer).runOnce()).toBe(0);
      expect(await other.get(Reaper).runOnce()).toBe(0);
    }
    expect(await running).toBe('done');
    expect(await rig.operation()).toMatchObject({ attempts: 1 });
  });

  it('is not taken over by the instance that still runs it, even if it has lapsed', async () => {
    await rig.runResumable(async () => {
      await rig.step('created');
      await rig.age(3_600_000);
      expect((await failureOf(rig.run(() => rig.write('took over')))).code).toBe(IN_USE);
      expect(await rig.get(Completer).runOnce()).toBe(0);
    });
    expect(await rig.effects()).toEqual(['created']);
  });

  it('ends after maxRunMs, and the overdue attempt commits nothing more', async () => {
    const woken = Promise.withResolvers<void>();
    const stuck = other.run(() => woken.promise.then(() => other.step('late')), { leaseMs: 300 });
    await until(() => rig.operation());

    expect(await rig.run(() => 'successor', { waitMs: 30_000 })).toBe('successor');
    woken.resolve();
    expect((await failureOf(stuck)).code).toBe(IN_USE);
    expect(await rig.effects()).toEqual([]);
  });

  it('once lost lets its attempt neither commit nor answer, and says so', async () => {
    const lost = jest.fn();
    const stop = rig.get(IdempotencyEvents).on('leaseLost', lost);
    const attempt = rig.run(async () => {
      await rig.steal();
      return rig.step('created').catch(() => 'caught');
    });

    expect((await failureOf(attempt)).code).toBe(IN_USE);
    expect(await rig.effects()).toEqual([]);
    expect(await rig.operation()).toMatchObject({ answer: null, attempts: 2 });
    expect(lost).toHaveBeenCalledTimes(1);
    stop();
  });

  it('goes to one of many retries that find it released', async () => {
    await rig.interrupt(() => rig.step('created'));
    const retry = (on: Rig) =>
      on.run(() => on.step('created').then(() => on.write('ran')), { waitMs: 30_000 });

    await Promise.all(Array.from({ length: 20 }, (_, index) => retry(index % 2 ? rig : other)));
    expect(await rig.effects()).toEqual(['created', 'ran']);
  });

  (HAS_SERVER ? describe : describe.skip)('with concurrent transactions', () => {
    it.each(['READ COMMITTED', 'REPEATABLE READ', 'SERIALIZABLE'] as const)(
      'fences a %s phase that is taken over in the middle',
      async (isolation) => {
        const work = () => rig.write('stale').then(() => other.steal());
        const attempt = rig.run(() => rig.phases.transaction('created', work, { isolation }));

        expect((await failureOf(attempt)).code).toBe(IN_USE);
        expect(await rig.effects()).toEqual([]);
      },
    );

    it('is renewed during a SERIALIZABLE phase, which commits at its first try', async () => {
      let renewals = 0;
      const stop = rig.get(IdempotencyEvents).on('batch', ({ statement }) => {
        if (statement === 'renew') renewals++;
      });
      const work = jest.fn(async () => {
        await rig.write('long');
        const before = renewals;
        await until(() => renewals >= before + 3);
      });
      await rig.run(() => rig.phases.transaction('long', work, { isolation: 'SERIALIZABLE' }), {
        leaseMs: 150,
      });

      expect(work).toHaveBeenCalledTimes(1);
      expect(await rig.effects()).toEqual(['long']);
      stop();
    });

    it('frees the locks of a phase as soon as it is lost', async () => {
      const woken = Promise.withResolvers<void>();
      const locked = Promise.withResolvers<void>();
      const lock = (on: Rig) => on.dataSource.query('SELECT pg_advisory_xact_lock(1)');
      const stuck = () => lock(rig).then(() => (locked.resolve(), woken.promise));
      const attempt = rig.run(() => rig.phases.transaction('stuck', stuck), { leaseMs: 150 });
      await locked.promise;
      await other.steal();

      await lock(other);
      woken.resolve();
      expect((await failureOf(attempt)).code).toBe(IN_USE);
    });

    it('is claimed again when the row goes between the lost claim and the read', async () => {
      // The first insert finds the key taken, by a row that no later statement sees.
      await other.dataSource.query(`
        CREATE SEQUENCE claims;
        CREATE FUNCTION reap() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN RETURN CASE WHEN nextval('claims') > 1 THEN NEW END; END $$;
        CREATE TRIGGER reap BEFORE INSERT ON idempotency_keys FOR EACH ROW EXECUTE FUNCTION reap()`);
      const attempt = rig.run(() => rig.write('ran'));

      expect(
        await attempt.finally(() => other.dataSource.query('DROP FUNCTION reap CASCADE')),
      ).toBe('ran');
    });

    it('never fails a request while other requests keep freeing its key', async () => {
      const statuses = new Set<number>();
      const client = async (on: Rig) => {
        for (let round = 0; round < 40; round++) {
          const invalid = on.run(() => Promise.reject(new HttpException('Invalid', 400)));
          await invalid.catch((error) => statuses.add(error.getStatus()));
        }
      };
      await Promise.all([rig, other, rig, other].map(client));
      expect([...statuses].sort()).toEqual([400, 409]);
    });
  });
});
