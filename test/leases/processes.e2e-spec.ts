import { randomUUID } from 'node:crypto';
import type { IdempotencyOptions } from 'payonce';
import { useRig } from '../phases/rig';
import { post } from '../support/app';
import { HAS_SERVER } from '../support/database';
import { ServerProcess } from '../support/server-process';
import { until } from '../support/until';
import type { Stop } from './worker';

(HAS_SERVER ? describe : describe.skip)('with real processes', () => {
  const rig = useRig();
  const workers: ServerProcess[] = [];

  async function start(name: string, options: Partial<IdempotencyOptions>, env = {}) {
    const worker = await ServerProcess.start('test/leases/worker', {
      DATABASE_URL: rig.database.url,
      NAME: name,
      OPTIONS: JSON.stringify({ completer: false, ...options }),
      ...env,
    });
    workers.push(worker);
    return worker;
  }

  const pay = (worker: ServerProcess, id = rig.key, poison = false) =>
    post(worker.url, id, { id, poison });
  const stops = (worker: ServerProcess) => worker.output.split('stopped\n').length - 1;

  afterEach(async () => {
    await Promise.all(workers.splice(0).map((worker) => worker.kill()));
    await rig.dataSource.query('TRUNCATE idempotency_keys, idempotency_phases');
  });

  describe('an owner that is frozen, taken over and woken', () => {
    // The provider gets the same key from both, so it may hear the call twice.
    it.each<[Stop, string[]]>([
      ['in created', ['created by b', 'charge by b', 'settled by b']],
      ['after created', ['created by a', 'charge by b', 'settled by b']],
      ['in charge', ['created by a', 'charge by a', 'charge by b', 'settled by b']],
      ['in settled', ['created by a', 'charge by a', 'charge by b', 'settled by b']],
      ['at the end', ['created by a', 'charge by a', 'settled by a']],
    ])('commits and overwrites nothing: %s', async (stop, effects) => {
      const [a, b] = await Promise.all([
        start('a', { leaseMs: 500 }, { STOP_AT: stop, STOP_BY: 'freezing' }),
        start('b', { waitMs: 30_000 }),
      ]);
      const frozen = pay(a);
      await until(() => stops(a));
      expect(await (await pay(b)).json()).toEqual({ answeredBy: 'b' });
      a.child.kill('SIGCONT');

      // 409 and 503 both send the client back, and which comes depends on who notices first.
      expect([409, 503]).toContain((await frozen).status);
      expect(await rig.effects()).toEqual(effects);
      expect(await rig.records()).toEqual([]);
      expect(await (await pay(a)).json()).toEqual({ answeredBy: 'b' });
    });
  });

  describe('SIGTERM', () => {
    const ids = (count: number) => Array.from({ length: count }, () => randomUUID());
    const states = () =>
      rig.dataSource.query(
        'SELECT state, attempts, count(*)::int FROM idempotency_keys GROUP BY 1, 2',
      );

    it('lets running requests finish and saves them, also those whose client has gone', async () => {
      const a = await start('a', {}, { STOP_AT: 'in charge' });
      const clients = new AbortController();
      const waiting = ids(40).map((id) => pay(a, id));
      const gone = ids(20).map((id) => post(a.url, id, { id }, { signal: clients.signal }));
      await until(() => stops(a) === 60);
      clients.abort();
      await Promise.allSettled(gone);
      await a.kill('SIGTERM');

      expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual(Array(40).fill(201));
      expect(await states()).toEqual([{ state: 'completed', attempts: 1, count: 60 }]);
      expect(a.output.replaceAll('stopped\n', '')).toBe(`${a.url}\n`);
      expect(a.child.exitCode).toBe(0);
    });

    it('leaves nothing half done while requests keep coming', async () => {
      const a = await start('a', { completer: { intervalMs: 5 }, reaper: { intervalMs: 5 } });
      const paid: string[] = [];
      const client = async () => {
        for (const id of ids(30)) {
          const response = await pay(a, id).catch(() => undefined);
          if (response?.status !== 201) return;
          paid.push(id);
        }
      };
      const clients = Promise.all(Array.from({ length: 20 }, client));
      await until(() => paid.length > 100);
      await a.kill('SIGTERM');
      await clients;

      expect(await states()).toEqual([{ state: 'completed', attempts: 1, count: paid.length }]);
      expect(a.output).not.toMatch(/pool|terminated|not connected|not saved|Failed/i);
    });

    it('lets the completer finish what it has begun', async () => {
      const dying = await start('dying', {}, { STOP_AT: 'after created' });
      const lost = pay(dying).catch(() => undefined);
      await until(() => stops(dying));
      await Promise.all([dying.kill(), lost]);
      await rig.age(60_000);

      const a = await start('a', { completer: true }, { STOP_AT: 'in charge' });
      await until(() => stops(a));
      await a.kill('SIGTERM');
      expect(await rig.effects()).toEqual(['created by dying', 'charge by a', 'settled by a']);
      expect(await rig.operation()).toMatchObject({ state: 'completed' });
    });
  });

  it('backs off from an operation that kills every process, parks it, and goes on', async () => {
    const options = { completer: { intervalMs: 20, minDelayMs: 60_000 } };
    const waits: number[] = [];
    for (let attempt = 1; attempt <= 3; attempt++) {
      const worker = await start('a', options);
      expect((await pay(worker, randomUUID())).status).toBe(201);
      if (attempt === 1) await pay(worker, rig.key, true).catch(() => undefined);
      else await rig.age(Math.ceil(waits.at(-1)!));
      await worker.exited;
      const { attempts, resume_in_ms } = (await rig.operation())!;
      expect(attempts).toBe(attempt);
      waits.push(resume_in_ms!);
    }
    waits.forEach((wait, index) => expect(wait).toBeGreaterThan(60_000 * 2 ** index));

    const survivor = await start('a', options);
    await rig.age(48 * 3_600_000);
    await until(async () => (await rig.operation())?.state === 'parked');
    expect((await pay(survivor, randomUUID())).status).toBe(201);
    expect(await rig.effects()).toHaveLength(4);
  });
});
