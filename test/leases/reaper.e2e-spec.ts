import { Completer, Reaper } from 'payonce';
import { BY_HAND, failureOf, Rig, useRig } from '../phases/rig';
import { until } from '../support/until';

const HOUR = 3_600_000;
const YEAR = 365 * 24 * HOUR;

const rig = useRig({ idempotency: { reaper: { ...BY_HAND, batchSize: 100 } } });

const reapAfter = async (ms: number) => (await rig.age(ms), rig.get(Reaper).runOnce());
const stored = async () =>
  (await rig.dataSource.query('SELECT count(*)::int FROM idempotency_keys'))[0].count;
const insertExpired = (count: number) =>
  rig.dataSource.query(
    `INSERT INTO idempotency_keys
       (scope, key, owner, attempts, state, fingerprint, created_at, expires_at)
     SELECT 'old', n, gen_random_uuid(), 1, 'completed', '', now(), now() - interval '1 s'
     FROM generate_series(1, $1) n`,
    [count],
  );

beforeEach(() => rig.dataSource.query('TRUNCATE idempotency_keys, idempotency_phases'));

describe('the reaper', () => {
  it('keeps an answer for 72 hours from the finish', async () => {
    await rig.run(() =>
      rig
        .age(10_000)
        .then(() => rig.step('slow'))
        .then(() => rig.age(HOUR)),
    );
    expect(await reapAfter(71.5 * HOUR)).toBe(0);
    expect(await reapAfter(HOUR)).toBe(1);
  });

  it('never deletes an unfinished operation that has phases, open or parked', async () => {
    await rig.interrupt(() => rig.step('created'), { retentionMs: 1 });
    expect(await reapAfter(YEAR)).toBe(0);
    await rig.get(Completer).runOnce();
    expect(await rig.operation()).toMatchObject({ state: 'parked' });
    expect(await reapAfter(YEAR)).toBe(0);

    await rig.run(() => rig.step('created'));
    expect(await rig.effects()).toEqual(['created']);
  });

  it('deletes what the completer finished, with its records, after its own retention', async () => {
    let fails = true;
    const handler = () => rig.step('created').then(() => fails && Promise.reject(new Error()));
    await failureOf(rig.runResumable(handler, { retentionMs: 200 * HOUR }));
    fails = false;
    await rig.age(40 * HOUR);
    await rig.get(Completer).runOnce();

    expect(await reapAfter(199 * HOUR)).toBe(0);
    expect(await reapAfter(2 * HOUR)).toBe(1);
    expect(await rig.records()).toEqual([]);
  });

  it('lets an operation without phases expire from its last attempt', async () => {
    await rig.interrupt(() => undefined);
    await rig.age(70 * HOUR);
    await rig.interrupt(() => undefined);
    expect(await reapAfter(70 * HOUR)).toBe(0);
    expect(await reapAfter(3 * HOUR)).toBe(1);
  });

  it('is not needed for an expired key to be new again', async () => {
    await rig.run(() => rig.step('first'), { fingerprint: 1 });
    await rig.age(73 * HOUR);
    expect(await rig.run(() => rig.step('second'), { fingerprint: 2 })).toBe('second');
  });

  it('deletes one batch in a pass', async () => {
    await insertExpired(150);
    expect([await reapAfter(0), await reapAfter(0), await reapAfter(0)]).toEqual([100, 50, 0]);
  });

  it('works off a backlog in two instances at once, while requests go on', async () => {
    await insertExpired(20_000);
    const start = () => new Rig().start(rig.database, { idempotency: { reaper: BY_HAND } });
    const instances = [await start(), await start()];
    let served = 0;
    await until(async () => {
      await instances[served % 2].run(() => 'served', { key: `request ${served++}` });
      return (await stored()) <= served;
    }).finally(() => Promise.all(instances.map(({ app }) => app.close())));
    expect(await stored()).toBe(served);
  });
});
