import { setImmediate as nextTurn } from 'node:timers/promises';
import { DataSource } from 'typeorm';
import {
  addTransactionalDataSource,
  initializeTransactionalContext,
  Propagation,
  runInTransaction,
  runOnTransactionCommit,
  runOnTransactionComplete,
  runOnTransactionRollback,
  StorageDriver,
} from 'typeorm-transactional';
import { loadParts, MARK, observeStarts } from './typeorm-transactional-internals';

describe('the private parts of typeorm-transactional', () => {
  initializeTransactionalContext({ storageDriver: StorageDriver.AUTO });
  const dataSource = new DataSource({ type: 'postgres' });
  addTransactionalDataSource(dataSource);
  dataSource.transaction = async (work) => work(dataSource.manager);

  const parts = loadParts();
  const { common, hooks } = parts;
  const context = common.getTransactionalContext();
  const start = observeStarts(parts, context);
  const { runInNewHookContext } = hooks;
  const nothing = async () => undefined;

  afterEach(() => jest.restoreAllMocks());

  /** The propagation that is observed as each new hook context begins. */
  function observed(): unknown[] {
    const seen: unknown[] = [];
    jest.spyOn(hooks, 'runInNewHookContext').mockImplementation((...values) => {
      seen.push(start.propagation);
      return runInNewHookContext(...values);
    });
    return seen;
  }

  it(`"${MARK}" marks a data source that it has been given`, () => {
    expect([MARK in dataSource, MARK in new DataSource({ type: 'postgres' })]).toEqual([
      true,
      false,
    ]);
  });

  it('getDataSourceByName, context.run and runInNewHookContext follow one another at once', async () => {
    const spies = [
      jest.spyOn(common, 'getDataSourceByName'),
      jest.spyOn(context, 'run'),
      jest.spyOn(hooks, 'runInNewHookContext'),
    ];
    const running = runInTransaction(nothing);
    const order = spies.map(({ mock }) => mock.invocationCallOrder[0]);
    await running;
    expect(order).toEqual([order[0], order[0] + 1, order[0] + 2]);
  });

  it('getEntityManagerByDataSourceName tells whether it has a transaction', async () => {
    const isNested = () => runInTransaction(async () => start.isNested);
    expect([await isNested(), await runInTransaction(isNested)]).toEqual([false, true]);
  });

  it.each(['REQUIRED', 'REQUIRES_NEW', 'NESTED', 'SUPPORTS', 'NEVER'])(
    'Propagation.%s is the member last read before runInNewHookContext',
    async (propagation) => {
      const seen = observed();
      await runInTransaction(nothing, { propagation: propagation as Propagation });
      expect(seen).toEqual([propagation]);
    },
  );

  it('Propagation.NOT_SUPPORTED calls runInNewHookContext only inside a transaction', async () => {
    const seen = observed();
    const leave = () => runInTransaction(nothing, { propagation: Propagation.NOT_SUPPORTED });
    await leave();
    await runInTransaction(leave);
    expect(seen).toEqual(['REQUIRED', 'NOT_SUPPORTED']);
  });

  it('getTransactionalContextHook holds the hooks under commit, rollback and end', async () => {
    const hook = jest.fn();
    await runInTransaction(async () => {
      for (const add of [
        runOnTransactionCommit,
        runOnTransactionRollback,
        runOnTransactionComplete,
      ])
        add(hook);
      const emitter = hooks.getTransactionalContextHook();
      expect(emitter.eventNames()).toEqual(['commit', 'rollback', 'end']);
      emitter.removeAllListeners();
    });
    await nextTurn();
    expect(hook).not.toHaveBeenCalled();
  });
});
