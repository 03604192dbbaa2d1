import { Injectable, Module } from '@nestjs/common';
import { ClsModule, ClsServiceManager } from 'nestjs-cls';
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { Completer, type ContextOptions, Resumable } from 'payonce';
import type { AppSetup } from '../support/app';
import { HAS_SERVER } from '../support/database';
import { tryToStart } from '../support/try-to-start';
import { Provider } from './provider';
import { BY_HAND, failureOf, Rig, SCOPE, useRig } from './rig';

const A_WHILE = 5 * 60_000;

const storage = new AsyncLocalStorage<{ tenant?: string }>();
const cls = ClsServiceManager.getClsService();

interface Tenancy {
  parts: Partial<AppSetup>;
  current: () => string | undefined;
  as: <T>(tenant: string | undefined, run: () => T) => T;
}

const WITH_STORAGE: Tenancy = {
  parts: { providers: [{ provide: AsyncLocalStorage, useValue: storage }] },
  current: () => storage.getStore()?.tenant,
  as: (tenant, run) => storage.run({ tenant }, run),
};
const WITH_CLS: Tenancy = {
  parts: { imports: [ClsModule.forRoot()] },
  current: () => cls.get('tenant'),
  as: (tenant, run) => cls.runWith({ tenant } as object, run),
};

async function complete(rig: Rig, ...keys: string[]): Promise<number> {
  for (const key of keys) await rig.age(A_WHILE, key);
  return rig.get(Completer).runOnce();
}

describe.each([
  ['nestjs-cls', WITH_CLS],
  ['an AsyncLocalStorage', WITH_STORAGE],
])('a tenant in %s', (_, { parts, current, as }) => {
  const context: ContextOptions = {
    save: () => ({ tenant: current() }),
    restore: (data, run) => as(data?.tenant, run),
  };
  const rig = useRig({ ...parts, idempotency: { completer: BY_HAND, context } });

  it('is charged once at its own gateway account, when several are resumed together', async () => {
    const accounts = { acme: new Provider(), globex: new Provider(), house: new Provider() };
    const account = (): Provider => accounts[current() ?? 'house'];
    const pay = async (key: string) => {
      await rig.phases.call('charge', (call) => account().charge(call));
      await rig.phases.transaction('booked', () => rig.write(current()!, key));
    };
    for (const key of ['acme', 'globex'] as const) {
      accounts[key].fail('lose response');
      await as(key, () => failureOf(rig.runResumable(() => pay(key), { key })));
    }

    expect(await as('house', () => complete(rig, 'acme', 'globex'))).toBe(2);
    expect(Object.values(accounts).map(({ ledger }) => ledger.length)).toEqual([1, 1, 0]);
    expect([await rig.effects('acme'), await rig.effects('globex')]).toEqual([
      ['acme'],
      ['globex'],
    ]);
  });

  (HAS_SERVER ? it : it.skip)('books only its own rows under row-level security', async () => {
    const role = `tenant_${randomUUID().slice(0, 8)}`;
    await using stack = new AsyncDisposableStack();
    await rig.dataSource.query(`
      CREATE ROLE ${role};
      CREATE TABLE invoices AS SELECT tenant, false AS paid FROM unnest('{acme,globex}'::text[]) tenant;
      ALTER TABLE invoices ENABLE ROW LEVEL SECURITY;
      CREATE POLICY own ON invoices USING (tenant = current_setting('app.tenant'));
      GRANT ALL ON invoices TO ${role}`);
    stack.defer(() => rig.dataSource.query(`DROP TABLE invoices; DROP ROLE ${role}`));

    const gateway = new Provider().fail('lose response');
    const pay = async () => {
      await rig.phases.call('charge', gateway.charge);
      await rig.phases.transaction('booked', async (manager) => {
        await manager.query(`SET LOCAL ROLE ${role}`);
        await manager.query(`SELECT set_config('app.tenant', $1, true)`, [current()]);
        await manager.query('UPDATE invoices SET paid = true');
      });
    };
    await as('globex', () => failureOf(rig.runResumable(pay)));
    await complete(rig, rig.key);

    expect(await rig.operation()).toMatchObject({ state: 'completed' });
    expect(await rig.dataSource.query('SELECT tenant FROM invoices WHERE paid')).toEqual([
      { tenant: 'globex' },
    ]);
  });
});

describe('the option "context"', () => {
  const hooks = {} as ContextOptions;
  const rig = useRig({
    idempotency: {
      completer: BY_HAND,
      context: { save: () => hooks.save(), restore: (...given) => hooks.restore(...given) },
    },
  });
  let gateway: Provider;
  const pay = () => rig.phases.call('charge', gateway.charge).then(() => rig.step('booked'));

  beforeEach(async () => {
    gateway = new Provider().fail('lose response');
    hooks.save = () => ({ since: new Date(1), limit: 5n });
    await rig.dataSource.query('DELETE FROM idempotency_keys');
  });

  it('restores what the first attempt saved, with its types', async () => {
    const restored: unknown[] = [];
    hooks.restore = (data, run, operation) => (restored.push(data, operation), run());
    gateway.fail('lose response');
    await failureOf(rig.runResumable(pay));
    hooks.save = () => 'of a retry';
    await failureOf(rig.runResumable(pay));
    await complete(rig, rig.key);
    expect(restored).toEqual([
      { since: new Date(1), limit: 5n },
      { scope: SCOPE, key: rig.key },
    ]);
  });

  it('waits for the method if "restore" does not', async () => {
    hooks.restore = (_, run) => void run();
    await failureOf(rig.runResumable(pay));
    await complete(rig, rig.key);
    expect([(await rig.operation())!.state, await rig.effects()]).toEqual([
      'completed',
      ['booked'],
    ]);
  });

  it.each<[string, ContextOptions['restore']]>([
    ['throws', () => Promise.reject(new Error('The tenant’s settings are not loaded'))],
    ['never calls the method', () => undefined],
  ])('sends nothing if "restore" %s, and tries again later', async (_, restore) => {
    hooks.restore = restore;
    await failureOf(rig.runResumable(pay));
    await complete(rig, rig.key);
    expect([(await rig.operation())!.state, gateway.requests.length]).toEqual(['open', 1]);
    hooks.restore = (_, run) => run();
    await complete(rig, rig.key);
    expect(await rig.effects()).toEqual(['booked']);
  });

  it('never gives "restore" a saved context without its class', async () => {
    class Tenant {
      id = 'acme';
      get account() {
        return `acct_${this.id}`;
      }
    }
    hooks.save = () => new Tenant();
    expect((await failureOf(rig.runResumable(pay))).reason).toMatch(/context.*Tenant/);
    expect(gateway.requests).toEqual([]);
  });

  it('does not call "restore" without a context that is saved but cannot be read', async () => {
    const restored: unknown[] = [];
    hooks.restore = (data, run) => (restored.push(data), run());
    await failureOf(rig.runResumable(pay));
    await rig.dataSource.query(`UPDATE idempotency_keys SET arguments = '\\x01ff'`);
    await complete(rig, rig.key);
    expect(restored).toHaveLength(0);
    expect(await rig.operation()).toMatchObject({ state: 'parked' });
  });

  describe('is required at start-up', () => {
    @Injectable()
    class Payments {
      @Resumable('pay') pay() {}
    }
    @Injectable()
    class Tenants {
      readonly storage = new AsyncLocalStorage();
    }
    @Module({ providers: [Tenants] })
    class TenantsModule {}

    it.each<[string, Partial<AppSetup>]>([
      ['ClsService', WITH_CLS.parts],
      ['AsyncLocalStorage', WITH_STORAGE.parts],
      ['Tenants', { imports: [TenantsModule] }],
    ])('beside %s, if there is a @Resumable method', async (name, { imports, providers = [] }) => {
      const parts = { imports, providers: [...providers, Payments] };
      await expect(tryToStart(rig.dataSource, parts)).rejects.toThrow(
        new RegExp(`^${name} keeps a context.*"context: false"`),
      );
      await tryToStart(rig.dataSource, parts, { context: false });
      await tryToStart(rig.dataSource, { imports, providers });
    });
  });
});

describe('two services on one schema', () => {
  const shop = useRig({ idempotency: { completer: BY_HAND, service: 'shop' } });

  it('each resume their own operation, though their methods have one name', async () => {
    await using stack = new AsyncDisposableStack();
    const idempotency = { completer: BY_HAND, service: 'payroll' };
    const payroll = await new Rig().start(shop.database, { idempotency });
    stack.defer(() => payroll.app.close());
    for (const [rig, name] of [
      [shop, 'shop'],
      [payroll, 'payroll'],
    ] as const) {
      const gateway = new Provider().fail('lose response');
      const pay = () => rig.phases.call('charge', gateway.charge).then(() => rig.step(name));
      await failureOf(rig.runResumable(pay));
    }

    expect(await complete(shop, shop.key, payroll.key)).toBe(1);
    expect([await shop.effects(), await payroll.effects()]).toEqual([['shop'], []]);
    expect(await complete(payroll)).toBe(1);
    expect(await payroll.effects()).toEqual(['payroll']);
  });
});
