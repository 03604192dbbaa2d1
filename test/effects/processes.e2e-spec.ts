import { randomUUID } from 'node:crypto';
import { IdempotencyAdmin } from 'payonce';
import { SCOPE, useRig } from '../phases/rig';
import { post } from '../support/app';
import { HAS_SERVER } from '../support/database';
import { ServerProcess } from '../support/server-process';
import { TcpProxy } from '../support/tcp-proxy';
import { until } from '../support/until';
import { useGateway } from './gateway';
import type { Order } from './worker';

type Sent = Order & { path: string };

(HAS_SERVER ? describe : describe.skip)('a plain handler in a real process', () => {
  const rig = useRig();
  const gateway = useGateway();
  const workers: ServerProcess[] = [];
  let survivor: ServerProcess;

  async function start(env = {}): Promise<ServerProcess> {
    const all = { DATABASE_URL: rig.database.url, GATEWAY: gateway().origin, ...env };
    workers.push(await ServerProcess.start('test/effects/worker', all));
    return workers.at(-1)!;
  }

  beforeAll(async () => void (survivor = await start()));
  afterAll(() => Promise.all(workers.map((worker) => worker.kill())));

  const send = (to: ServerProcess, order: Sent): Promise<number | undefined> =>
    post(to.url + order.path, order.id, order).then(
      ({ status }) => status,
      () => undefined,
    );
  const ordersThatStop = (stop: Order['stop'], path = '/pay'): Sent[] =>
    (['write', 'fetch', 'axios'] as const).map((effect) => {
      return { id: randomUUID(), effect, stop, path };
    });

  /** Resolves when all have stopped, to the statuses that they will get. */
  async function sendAll(to: ServerProcess, orders: Sent[]) {
    const statuses = orders.map((order) => send(to, order));
    await until(() => orders.every(({ id }) => to.output.includes(`stopped ${id}`)));
    return statuses;
  }

  /** Lets the lease lapse and retries. Resolves to the status, and how often the effect has landed. */
  async function retry(order: Sent): Promise<string> {
    await rig.age(60_000, order.id);
    const status = await send(survivor, { ...order, stop: undefined });
    return `${status} ${await landed(order)}`;
  }

  const landed = async ({ id }: Sent): Promise<number> =>
    gateway().charges(id) + (await rig.effects(id)).length;
  const retryAll = (orders: Sent[]): Promise<string[]> => Promise.all(orders.map(retry));

  it.each<[NodeJS.Signals, string, object]>([
    ['SIGKILL', 'alone', {}],
    ['SIGTERM', 'with no shutdown hooks', {}],
    ['SIGKILL', 'beside OpenTelemetry and nock', { INSTRUMENTED: 'yes' }],
  ])('has its effect once after %s, %s', async (signal, _name, env) => {
    const worker = await start(env);
    const [before, after] = [ordersThatStop('before'), ordersThatStop('after')];
    const events = ordersThatStop('after', '/event');
    await sendAll(worker, [...before, ...after, ...events]);
    await worker.kill(signal);

    expect(await retryAll(before)).toEqual(['201 1', '201 1', '201 1']);
    expect(await retryAll(after)).toEqual(['503 1', '503 1', '503 1']);
    // The inbox's write has rolled back.
    expect(await retryAll(events)).toEqual(['201 1', '503 1', '503 1']);
  });

  it('is interrupted with nothing sent after SIGKILL between the mark and the request', async () => {
    const proxy = await TcpProxy.start(rig.database.url);
    const worker = await start({ DATABASE_URL: proxy.url });
    const [, order] = ordersThatStop('before');
    await sendAll(worker, [order]);
    // The mark commits, and the process never hears of it.
    const marked = proxy.dropAtCommit('after', 'idempotency_mark');
    worker.child.kill('SIGCONT');
    await marked.then(() => proxy.hang());
    await worker.kill();
    await proxy.close();

    expect(await retry(order)).toBe('503 0');
    await rig.get(IdempotencyAdmin).rerun({ scope: SCOPE, key: order.id });
    expect(await retry(order)).toBe('201 1');
  });

  it('commits and sends nothing when it wakes after a takeover', async () => {
    const worker = await start();
    const orders = ordersThatStop('before');
    const statuses = await sendAll(worker, orders);
    worker.child.kill('SIGSTOP');
    expect(await retryAll(orders)).toEqual(['201 1', '201 1', '201 1']);
    worker.child.kill('SIGCONT');

    // Both send the client back for the saved answer.
    for (const status of statuses) expect([409, 503]).toContain(await status);
    expect(await Promise.all(orders.map(landed))).toEqual([1, 1, 1]);
  });
});
