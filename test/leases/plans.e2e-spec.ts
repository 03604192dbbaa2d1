import { useRig } from '../phases/rig';
import { HAS_SERVER } from '../support/database';

const ROWS = 5000;

(HAS_SERVER ? describe : describe.skip)('plans that were made on empty tables', () => {
  // One session makes every plan, and reports every read.
  const rig = useRig({ typeorm: { poolSize: 1 }, idempotency: { connections: 0 } });
  const query = (text: string) => rig.dataSource.query(text);

  async function takeEveryPath(key: string) {
    const pay = async () => {
      await rig.step('created');
      await rig.phases.call('charge', () => 'charged');
    };
    await rig.interrupt(pay, { key });
    await rig.run(pay, { key });
    await rig.run(pay, { key });
    await rig.run(() => rig.write('booked'), { key: `${key} in one`, transactional: true });
  }

  async function rowsRead(): Promise<number> {
    await query('SELECT pg_stat_force_next_flush()');
    const [{ rows }] = await query(`SELECT sum(pg_stat_get_tuples_returned(oid))::int AS rows
      FROM pg_class WHERE relname LIKE 'idempotency%'`);
    return rows;
  }

  it('read a few rows when the tables have grown', async () => {
    await query(`ALTER TABLE idempotency_keys SET (autovacuum_enabled = off);
      ALTER TABLE idempotency_phases SET (autovacuum_enabled = off)`);
    await query('VACUUM ANALYZE');
    // PL/pgSQL keeps a plan from its sixth use.
    for (let round = 0; round < 8; round++) await takeEveryPath(`early ${round}`);
    await query(`
      INSERT INTO idempotency_keys (scope, key, fingerprint, owner, attempts, state, created_at)
      SELECT 'others', n, '', gen_random_uuid(), 1, 'open', now() FROM generate_series(1, ${ROWS}) n;
      INSERT INTO idempotency_phases (scope, key, name, kind, attempt, recorded_at)
      SELECT 'others', n, 'charge', 'sent', 1, now() FROM generate_series(1, ${ROWS}) n`);

    const before = await rowsRead();
    await takeEveryPath('late');
    const read = (await rowsRead()) - before;
    expect(read).toBeGreaterThan(0);
    expect(read).toBeLessThan(ROWS / 10);
  });
});
