import { randomUUID } from 'node:crypto';
import { Rig, useRig } from '../phases/rig';
import { HAS_SERVER } from '../support/database';
import { TcpProxy } from '../support/tcp-proxy';
import { until } from '../support/until';

const UNAVAILABLE = 'idempotency_store_unavailable';
const QUEUE_LIMIT = 20_000;
/** A burst's first batch leaves at once, and is no longer in the queue. */
const IN_FLIGHT = 32;

const keys = (count: number) => Array.from({ length: count }, () => randomUUID());
const codeOf = (error: { code: string }) => error.code;

(HAS_SERVER ? describe : describe.skip)('with more work than the database can take', () => {
  const direct = useRig();
  let proxy: TcpProxy;
  let rig: Rig;

  async function start(typeorm = {}) {
    proxy = await TcpProxy.start(direct.database.url);
    rig = await new Rig().start(direct.database, { typeorm: { url: proxy.url, ...typeorm } });
  }

  afterEach(async () => {
    proxy.restore();
    await rig.app.close();
    await proxy.close();
  });

  it('the queue of claims has a limit, past which requests are refused at once', async () => {
    await start();
    const ran = new Set<string>();
    const all = keys(IN_FLIGHT + QUEUE_LIMIT + 1000);
    proxy.hang();
    const results = all.map((key) => rig.run(() => void ran.add(key), { key }).catch(codeOf));

    const beforeTheEventLoopTurns = await Promise.race([
      Promise.all(results.slice(-1000)),
      new Promise(setImmediate),
    ]);
    expect(beforeTheEventLoopTurns).toEqual(Array(1000).fill(UNAVAILABLE));

    proxy.refuse();
    expect([...new Set(await Promise.all(results))]).toEqual([UNAVAILABLE]);
    expect(ran.size).toBe(0);
    proxy.restore();
    expect(await rig.run(() => 'served', { key: all.at(-1) })).toBe('served');
  });

  it.each(['a phase', 'a transactional handler'])(
    '%s gets 503 from a full pool with connectTimeoutMS, and its retry runs',
    async (kind) => {
      await start({ poolSize: 2, connectTimeoutMS: 1000 });
      const opened = Promise.withResolvers<void>();
      const pay = (key: string) => {
        const work = () => opened.promise.then(() => rig.write('paid', key));
        return kind === 'a phase'
          ? rig.run(() => rig.phases.transaction('paid', work), { key })
          : rig.run(work, { key, transactional: true });
      };
      const all = keys(100);
      const refusals: string[] = [];
      const first = all.map((key) => pay(key).catch((error) => refusals.push(codeOf(error))));
      await until(() => refusals.length === 98).finally(opened.resolve);
      await Promise.all(first);
      expect(refusals).toEqual(Array(98).fill(UNAVAILABLE));

      for (const key of all) {
        await pay(key);
        expect(await direct.effects(key)).toEqual(['paid']);
      }
    },
  );

  it('a phase gives up a silent connection with query_timeout, and its retry runs', async () => {
    await start({ extra: { query_timeout: 1000 } });
    const pay = (pause?: () => void) =>
      rig.run(() => rig.phases.transaction('paid', () => rig.write('paid').then(pause)), {
        waitMs: 20_000,
      });
    expect(await pay(() => proxy.hang()).catch(codeOf)).toBe(UNAVAILABLE);
    const pool = (rig.dataSource.driver as any).master;
    expect(pool.totalCount - pool.idleCount).toBe(0);

    proxy.restore();
    await pay();
    expect(await direct.effects(rig.key)).toEqual(['paid']);
  });

  it('a slow database makes nobody wait for the whole queue', async () => {
    await start();
    await rig.run(() => 'connected');
    proxy.delayMs = 1000;
    let ran = 0;
    const sentAt = performance.now();
    const results = await Promise.all(
      keys(6000).map((key) => rig.run(() => void ran++, { key }).catch(codeOf)),
    );

    // Twelve batches of two seconds each would take 24.
    expect(performance.now() - sentAt).toBeLessThan(15_000);
    expect(new Set(results)).toEqual(new Set([undefined, UNAVAILABLE]));
    expect(results.filter((code) => !code)).toHaveLength(ran);
  });
});
