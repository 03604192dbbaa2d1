import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Rig, useRig } from '../phases/rig';
import { HAS_SERVER } from '../support/database';
import { until } from '../support/until';

const POOL_SIZE = 4;

(HAS_SERVER ? describe : describe.skip)('under load', () => {
  const rig = useRig({ typeorm: { poolSize: POOL_SIZE } });
  const keys = (count: number) => Array.from({ length: count }, () => randomUUID());
  const borrowed = () => {
    const pool = (rig.dataSource.driver as any).master;
    return pool.totalCount - pool.idleCount + pool.waitingCount;
  };

  beforeEach(() => rig.dataSource.query('TRUNCATE effects, idempotency_keys, idempotency_phases'));

  const tally = () =>
    rig.dataSource.query(
      `SELECT what, count(*)::int AS rows, count(DISTINCT key)::int AS keys
       FROM effects GROUP BY what ORDER BY what`,
    );

  it('ten times as many phases as connections neither deadlock, leak nor lapse', async () => {
    const other = await new Rig().start(rig.database);
    const all = keys(10 * POOL_SIZE);
    const slowly = (key: string) => rig.write('slow', key).then(() => sleep(300));
    const done = Promise.all(
      all.map((key) =>
        rig.run(() => rig.phases.transaction('slow', () => slowly(key)), { key, leaseMs: 1000 }),
      ),
    );
    await until(() => other.operation(all.at(-1)));
    // Each of these takes over as soon as a lease lapses.
    const rivals = all.map((key) =>
      other.run(() => other.write('took over', key), { key, waitMs: 50_000 }),
    );
    await Promise.all([done, ...rivals]).finally(() => other.app.close());

    expect(borrowed()).toBe(0);
    expect(await tally()).toEqual([{ what: 'slow', rows: 40, keys: 40 }]);
  });

  it('a thousand operations that wait for a provider hold no connection', async () => {
    const answered = Promise.withResolvers<void>();
    let waiting = 0;
    const pay = async (key: string) => {
      await rig.step('created', key);
      await rig.phases.call('charge', () => (waiting++, answered.promise));
      await rig.step('settled', key);
    };
    const done = Promise.all(keys(1000).map((key) => rig.run(() => pay(key), { key })));
    await until(() => waiting === 1000);

    expect(borrowed()).toBe(0);
    expect(
      await rig.dataSource.query(
        `SELECT FROM pg_stat_activity
         WHERE datname = current_database() AND state LIKE 'idle in transaction%'`,
      ),
    ).toEqual([]);
    answered.resolve();
    await done;
    expect(await tally()).toEqual([
      { what: 'created', rows: 1000, keys: 1000 },
      { what: 'settled', rows: 1000, keys: 1000 },
    ]);
  });

  it("SERIALIZABLE phases of unrelated operations do not fail on the library's own rows", async () => {
    const pay = async (key: string) => {
      await rig.step('created', key);
      await rig.step('settled', key);
    };
    await Promise.all(
      keys(300).map((key) => rig.run(() => pay(key), { key, isolation: 'SERIALIZABLE' })),
    );
    expect(await tally()).toEqual([
      { what: 'created', rows: 300, keys: 300 },
      { what: 'settled', rows: 300, keys: 300 },
    ]);
  });
});
