import { AsyncLocalStorage } from 'node:async_hooks';
import { Pool } from 'pg';
import type * as TypeOrm from 'typeorm';
import { createDatabase, type TestDatabase } from '../../../../test/support/database';
import * as internals from './typeorm-internals';

describe.each(['typeorm', 'typeorm-0.3'])('the private parts of %s', (name) => {
  const typeorm = jest.requireActual<typeof TypeOrm>(name);
  const { Column, Entity, PrimaryGeneratedColumn, TableInheritance } = typeorm;
  // Both versions keep what their decorators say in one global, and neither can read the other's.
  const useStorage = (storage?: object) =>
    Object.assign(globalThis, { typeormMetadataArgsStorage: storage });
  useStorage();
  const storage = typeorm.getMetadataArgsStorage();
  const transformer = { to: String, from: Number };

  class Price {
    @Column('text', { transformer, nullable: true }) amount?: number;
  }

  @Entity('items')
  @TableInheritance({ column: { type: 'text', name: 'kind' } })
  class Item {
    @PrimaryGeneratedColumn() id!: number;
    @Column(() => Price) price?: Price;
  }

  let database: TestDatabase;
  let dataSource: TypeOrm.DataSource;
  let runner: TypeOrm.QueryRunner;

  beforeAll(async () => void (database = await createDatabase()));
  beforeEach(async () => {
    useStorage(storage);
    dataSource = await new typeorm.DataSource({
      ...database.options,
      entities: [Item],
      synchronize: true,
    }).initialize();
    runner = dataSource.createQueryRunner();
  });
  afterEach(() => dataSource.isInitialized && dataSource.destroy());
  afterAll(() => database.close());

  it('driver.master and driver.slaves are the pools, while it is connected', async () => {
    expect(internals.poolsOf(dataSource).master).toBeInstanceOf(Pool);
    expect(internals.poolsOf(dataSource).slaves).toEqual([]);
    await dataSource.destroy();
    expect(internals.poolsOf(dataSource).master).toBeUndefined();
  });

  it('DataSource.createQueryRunner makes the runner of every way to the database', async () => {
    const made = jest.fn();
    internals.onQueryRunner(dataSource, made);
    await dataSource.query('SELECT 1');
    await dataSource.getRepository(Item).save({});
    await dataSource.createQueryBuilder(Item, 'item').getCount();
    await dataSource.transaction(async () => undefined);
    expect(made).toHaveBeenCalledTimes(4);
  });

  it('DataSource.transaction calls manager.transaction', async () => {
    internals.wrapTransaction(dataSource.manager, async (original, values) => [
      await original(...values),
    ]);
    expect(await dataSource.transaction(async () => 'ran')).toEqual(['ran']);
  });

  it("QueryRunner.startTransaction is called in the context of save's subscribers", async () => {
    const storage = new AsyncLocalStorage();
    const seen: unknown[] = [];
    internals.onStartTransaction(runner, () => storage.enterWith('started'));
    dataSource.subscribers.push({ afterInsert: () => void seen.push(storage.getStore()) });
    await runner.manager.save(Item, {});
    expect(seen).toEqual(['started']);
  });

  it('DataSource.destroy and initialize can be wrapped, and keep the manager', async () => {
    const { manager } = dataSource;
    const connected: boolean[] = [];
    const note = () => void connected.push(!!internals.poolsOf(dataSource).master);
    internals.beforeDestroy(dataSource, note);
    internals.afterInitialize(dataSource, note);
    await dataSource.destroy();
    expect((await dataSource.initialize()).manager).toBe(manager);
    expect(connected).toEqual([true, true]);
  });

  it('QueryRunner.isTransactionActive allows locks, and keeps save from starting a transaction', async () => {
    const start = jest.spyOn(runner, 'startTransaction');
    internals.setInTransaction(runner, true);
    await runner.manager.save(Item, {});
    await runner.manager.find(Item, { lock: { mode: 'pessimistic_write' } });
    expect(start).not.toHaveBeenCalled();
  });

  it('QueryRunner.transactionDepth counts only its own transactions', async () => {
    internals.setInTransaction(runner, true);
    const has = () => internals.hasOwnTransaction(runner);
    expect([has(), await runner.manager.transaction(async () => has()), has()]).toEqual([
      false,
      true,
      false,
    ]);
  });

  it('QueryRunner.connect gives the client of every query', async () => {
    internals.setClient(runner, { query: async () => ({ rows: ['given'] }) } as never);
    expect(await runner.query('SELECT 1')).toEqual(['given']);
  });

  it.each([
    ...['BeforeTransactionStart', 'AfterTransactionStart', 'BeforeTransactionCommit'],
    ...['AfterTransactionCommit', 'BeforeTransactionRollback', 'AfterTransactionRollback'],
  ])('Broadcaster.broadcast tells subscribers of %s', async (event) => {
    const listener = jest.fn();
    dataSource.subscribers.push({ [event[0].toLowerCase() + event.slice(1)]: listener });
    await internals.broadcast(runner, event as never);
    expect(listener.mock.calls.map(([told]) => told.queryRunner === runner)).toEqual([true]);
  });

  it("QueryRunner.broadcaster and data can be another runner's, and its own again", async () => {
    const main = dataSource.createQueryRunner();
    const heard: unknown[] = [];
    dataSource.subscribers.push({
      afterInsert: ({ queryRunner }) => void heard.push(queryRunner === main, main.data.user),
      afterTransactionCommit: () => void heard.push('commit'),
    });
    const unshare = internals.shareSubscribers(runner, main);
    await runner.manager.save(Item, {}, { data: { user: 'ann' } });
    unshare();
    await runner.manager.save(Item, {}, { data: { user: 'bob' } });
    expect(heard).toEqual([true, 'ann', false, undefined, 'commit']);
  });

  it('EntityMetadata and ColumnMetadata describe tables, embedded classes and transformers', () => {
    expect(internals.mappingsOf(dataSource)).toEqual([
      {
        type: Item,
        name: 'Item',
        table: 'items',
        discriminator: 'Item',
        embedded: [{ type: Price, path: 'price' }],
        transformed: [{ owner: Price, name: 'amount', path: 'price.amount', steps: [transformer] }],
      },
    ]);
  });
});
