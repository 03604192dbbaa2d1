import { Reaper } from 'payonce';
import { HAS_SERVER } from '../support/database';
import { BY_HAND, failureOf, useRig } from './rig';

const DAY = 86_400_000;
const GONE = 'idempotency_answer_not_kept';

const rig = useRig({ idempotency: { reaper: { ...BY_HAND, batchSize: 2000 } } });
const sql = (text: string, values?: unknown[]) => rig.dataSource.query(text, values);
const pay = (options = {}) => rig.run(() => rig.write('paid'), options);
const reap = () => rig.get(Reaper).runOnce();
const passDays = (days: number) =>
  sql('UPDATE idempotency_tombstones SET expires_on = expires_on - $1::integer', [days]);

beforeEach(() => sql('TRUNCATE idempotency_keys, idempotency_tombstones'));

describe('a tombstone', () => {
  it.each([
    [400, {}],
    [10, { tombstoneMs: 10 * DAY }],
    [10, { tombstoneMs: 10 * DAY, retentionMs: 3 * DAY }],
  ])('lasts %i days with %j, and is then deleted', async (days, options) => {
    await pay(options);
    await rig.age(3.01 * DAY);
    await reap();
    await passDays(days - 2);
    await reap();
    expect((await failureOf(pay(options))).code).toBe(GONE);

    await passDays(3);
    expect(await reap()).toBe(1);
    await pay(options);
    expect(await rig.effects()).toEqual(['paid', 'paid']);
  });

  it('is left by an interrupted operation', async () => {
    await rig.interrupt(() => rig.write('paid'));
    await rig.age(4 * DAY);
    expect((await failureOf(pay())).code).toBe(GONE);
    expect(await rig.effects()).toEqual(['paid']);
  });

  (HAS_SERVER ? it : it.skip)(
    'takes at most 100 bytes on disk, with its indexes',
    async () => {
      await pay();
      await rig.age(4 * DAY);
      await sql(
        `INSERT INTO idempotency_keys (scope, key, fingerprint, owner, attempts, state, created_at, expires_at)
         SELECT 'account:' || n % 1000, gen_random_uuid(), fingerprint, owner, 1, state, created_at, expires_at
         FROM idempotency_keys, generate_series(2, 100000) n`,
      );
      while ((await reap()) > 0);

      const [{ rows, bytes }] = await sql(
        `SELECT count(*)::integer AS rows, pg_total_relation_size('idempotency_tombstones')::float8 AS bytes
         FROM idempotency_tombstones`,
      );
      expect(rows).toBe(100_000);
      expect(bytes / rows).toBeLessThanOrEqual(100);
      expect((await failureOf(pay())).code).toBe(GONE);
    },
    120_000,
  );
});
