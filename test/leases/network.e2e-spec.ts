import { setTimeout as sleep } from 'node:timers/promises';
import { Provider } from '../phases/provider';
import { failureOf, Rig, useRig } from '../phases/rig';
import { HAS_SERVER } from '../support/database';
import { TcpProxy } from '../support/tcp-proxy';
import { until } from '../support/until';

const UNAVAILABLE = 'idempotency_store_unavailable';

(HAS_SERVER ? describe : describe.skip)('when the network to the database fails', () => {
  /** An instance with a sound network. */
  const other = useRig();
  let proxy: TcpProxy;
  let rig: Rig;

  beforeEach(async () => {
    proxy = await TcpProxy.start(other.database.url);
    rig = await new Rig().start(other.database, { typeorm: { url: proxy.url } });
    rig.key = other.key;
  });

  afterEach(async () => {
    proxy.restore();
    await rig.app.close();
    await proxy.close();
  });

  const pay = (on: Rig, provider: Provider) =>
    on.run(async () => {
      await on.step('created');
      const charge = await on.phases.call('charge', provider.charge);
      await on.step('settled');
      return charge;
    });

  describe.each(['after', 'before'] as const)('a drop %s the COMMIT', (when) => {
    it.each([
      ['the claim', 'idempotency_claim'],
      ['the first phase', 'created'],
      ['the record of the call', 'timeoutMs'],
      ['the last phase', 'settled'],
      ['the answer', 'idempotency_end'],
    ])('of %s repeats no phase and loses none', async (_, marker) => {
      const provider = new Provider();
      const dropped = proxy.dropAtCommit(when, marker);
      const first = await pay(rig, provider).catch((error) => error.getStatus());
      await dropped;
      const retry = await pay(other, provider);

      expect([503, retry]).toContainEqual(first);
      expect(provider.ledger).toEqual([retry]);
      expect(provider.requests).toHaveLength(1);
      expect(await other.effects()).toEqual(['created', 'settled']);
    });
  });

  it('keeps the record of a commit in doubt although the handler catches the error', async () => {
    void proxy.dropAtCommit('after', 'created');
    const attempt = rig.run(() => rig.step('created').catch(() => ({ failed: true })));

    expect((await failureOf(attempt)).code).toBe(UNAVAILABLE);
    expect(await other.records()).toEqual(['created transaction']);
    expect(await other.run(() => other.step('created'))).toBe('created');
    expect(await other.effects()).toEqual(['created']);
  });

  it('rolls back a phase whose connection drops in the middle', async () => {
    const attempt = rig.run(() =>
      rig.phases.transaction('moved', async () => {
        await rig.write('debit');
        proxy.dropConnections();
        await rig.write('lost').catch(() => undefined);
        await rig.write('credit');
      }),
    );
    await failureOf(attempt);
    expect(await other.effects()).toEqual([]);
    expect(await other.operation()).toMatchObject({ state: 'open', answer: null });
  });

  it.each(['refuse', 'hang'] as const)(
    'runs once when the store is to %s for over two seconds between success and save',
    async (fault) => {
      const handler = async () => {
        await other.write('ran');
        proxy[fault]();
        return 'done';
      };
      expect(await rig.run(handler)).toBe('done');
      expect((await failureOf(rig.run(handler))).code).toBe('idempotency_key_in_use');
      expect((await failureOf(other.run(handler))).code).toBe('idempotency_key_in_use');
      proxy.restore();

      expect(await other.run(handler, { waitMs: 20_000 })).toBe('done');
      expect(await other.effects()).toEqual(['ran']);
    },
  );

  it('runs no handler while the store is down, and recovers by itself', async () => {
    proxy.refuse();
    expect((await failureOf(rig.run(() => other.write('ran')))).code).toBe(UNAVAILABLE);
    expect(await other.effects()).toEqual([]);
    proxy.restore();
    expect(await rig.run(() => rig.write('ran'))).toBe('ran');
  });

  it('makes no call that it could not record', async () => {
    const provider = new Provider();
    const attempt = rig.run(() => (proxy.refuse(), rig.phases.call('charge', provider.charge)));
    expect((await failureOf(attempt)).code).toBe(UNAVAILABLE);
    expect(provider.requests).toEqual([]);
  });

  it('makes no call whose record was acknowledged only after its deadline', async () => {
    const provider = new Provider();
    proxy.delayMs = 60;
    await failureOf(rig.run(() => rig.phases.call('charge', provider.charge, { timeoutMs: 100 })));
    expect(provider.requests).toEqual([]);
  });

  it('lets another instance finish for one that is cut off, which then commits nothing', async () => {
    const handler = (on: Rig, pause: () => unknown) => async () => {
      await on.step('created');
      await on.phases.transaction('settled', () => on.write('settled').then(pause));
      return on === rig ? 'cut off' : 'successor';
    };
    const cut = Promise.withResolvers<void>();
    const cutOff = failureOf(
      rig.run(
        handler(rig, () => (proxy.hang(), cut.resolve())),
        { leaseMs: 500 },
      ),
    );
    await cut.promise;
    expect(
      await other.run(
        handler(other, () => undefined),
        { waitMs: 20_000 },
      ),
    ).toBe('successor');
    proxy.restore();

    expect((await cutOff).code).toBe('idempotency_key_in_use');
    expect(await other.effects()).toEqual(['created', 'settled']);
  });

  it('carries on after an outage longer than the lease, if nobody took over', async () => {
    const handler = async () => {
      proxy.refuse();
      await sleep(400);
      proxy.restore();
      await until(() => rig.dataSource.query('SELECT 1').catch(() => undefined));
      return rig.step('created');
    };
    expect(await rig.run(handler, { leaseMs: 150 })).toBe('created');
  });
});
