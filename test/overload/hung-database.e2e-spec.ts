import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { STORE_TIMEOUT_MS } from '../../libs/idempotency/src/postgres/database';
import { EFFECTS_TABLE } from '../compatibility/shop';
import { post } from '../support/app';
import { createDatabase, HAS_SERVER, queryAt, type TestDatabase } from '../support/database';
import { ServerProcess } from '../support/server-process';
import { TcpProxy } from '../support/tcp-proxy';
import { until } from '../support/until';

const PATHS = ['/plain', '/transactional', '/phases'];
const PADDING = 'x'.repeat(24_000);

(HAS_SERVER ? describe : describe.skip)('while the database hangs', () => {
  let database: TestDatabase;
  let proxy: TcpProxy;
  let server: ServerProcess;

  beforeAll(async () => {
    database = await createDatabase();
    await queryAt(database.url, EFFECTS_TABLE);
    proxy = await TcpProxy.start(database.url);
    server = await ServerProcess.start('test/overload/server', {
      DATABASE_URL: proxy.url,
      NODE_OPTIONS: '--expose-gc --max-old-space-size=256',
    });
  });

  afterAll(async () => {
    await server.kill();
    await proxy.close();
    await database.close();
  });

  async function send(path: string, key = randomUUID()) {
    const sentAt = performance.now();
    const response = await post(server.url + path, key, { key, padding: PADDING });
    const { code } = (await response.json()) as { code?: string };
    const summary = `${response.status} ${code} ${response.headers.has('retry-after')}`;
    return { status: response.status, summary, ms: performance.now() - sentAt };
  }

  /** As real clients do, these arrive whether or not the earlier ones have been answered. */
  async function keepSending(count: number) {
    const sent = [];
    while (sent.length < count) {
      const group = Array.from({ length: 20 }, (_, n) => send(PATHS[n % PATHS.length]));
      sent.push(...group);
      await Promise.race([Promise.all(group), sleep(50)]);
    }
    return Promise.all(sent);
  }

  const heap = async () => Number(await (await fetch(`${server.url}/heap`)).text());
  const effects = () => queryAt<{ what: string }>(database.url, 'SELECT what FROM effects');

  it('requests get a quick 503 and leave no memory behind, and service returns by itself', async () => {
    expect((await send('/plain')).status).toBe(201);
    proxy.hang();
    const first = await keepSending(500);
    const heapBefore = await heap();
    const later = await keepSending(3000);
    const growth = (await heap()) - heapBefore;

    const all = [...first, ...later];
    const times = later.map(({ ms }) => ms).sort((a, b) => a - b);
    expect([...new Set(all.map(({ summary }) => summary))]).toEqual([
      '503 idempotency_store_unavailable true',
    ]);
    expect(Math.max(...all.map(({ ms }) => ms))).toBeLessThan(2 * STORE_TIMEOUT_MS);
    expect(times[times.length / 2]).toBeLessThan(STORE_TIMEOUT_MS / 5);
    // To keep these requests would take eight times as much for their bodies alone.
    expect(growth).toBeLessThan((later.length * PADDING.length) / 8);

    proxy.restore();
    await until(async () => (await send('/plain')).status === 201);
    expect(await effects()).toEqual([{ what: 'plain' }, { what: 'plain' }]);
    for (const path of PATHS) expect((await send(path)).status).toBe(201);
  });
});
