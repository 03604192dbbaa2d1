import { setImmediate as nextTurn } from 'node:timers/promises';
import { Idempotency, Phases } from 'payonce';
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
import { failureOf } from '../phases/rig';
import { HAS_SERVER } from '../support/database';
import { until } from '../support/until';
import { useDeployment } from './deployment';
import { itNestsWith } from './nesting';
import { fail, itKeepsThePromises } from './promises';
import { Books } from './shop';

const PROPAGATIONS = {
  nested: Propagation.NESTED,
  supports: Propagation.SUPPORTS,
  new: Propagation.REQUIRES_NEW,
  none: Propagation.NOT_SUPPORTED,
};

initializeTransactionalContext({ storageDriver: StorageDriver.AUTO });

(HAS_SERVER ? describe : describe.skip)('beside typeorm-transactional', () => {
  const shop = useDeployment();
  beforeAll(() => void addTransactionalDataSource(shop.get(DataSource)));

  itKeepsThePromises(shop);
  itNestsWith(shop, {
    transaction: (work, kind) =>
      runInTransaction(work, { propagation: kind && PROPAGATIONS[kind] }),
    write: (what) => shop.get(Books).write(shop.key, what),
  });

  describe('its hooks inside a phase', () => {
    let heard: string[];
    const inPhase = (work: () => Promise<unknown>) =>
      shop
        .get(Idempotency)
        .run({ scope: 'jobs', key: shop.key }, () => shop.get(Phases).transaction('work', work));
    const writeWithHooks = async (options = {}) => {
      heard = [];
      await runInTransaction(async () => {
        await shop.get(Books).write(shop.key, 'written');
        runOnTransactionCommit(() => heard.push('commit'));
        runOnTransactionRollback(() => heard.push('rollback'));
        runOnTransactionComplete((error) => heard.push(error ? 'failed' : 'complete'));
      }, options);
      await nextTurn();
      return [...heard];
    };
    const heardInTheEnd = () => until(() => heard.length > 1 && heard);

    it('wait for the real commit', async () => {
      expect(await inPhase(writeWithHooks)).toEqual([]);
      expect(await heardInTheEnd()).toEqual(['commit', 'complete']);
    });

    it.each([
      ['the phase', () => failureOf(inPhase(() => writeWithHooks().then(fail)))],
      [
        'a savepoint around them',
        () =>
          inPhase(() =>
            failureOf(shop.get(DataSource).transaction(() => writeWithHooks().then(fail))),
          ),
      ],
    ])('hear of the rollback of %s, and of no commit', async (_, run) => {
      await run();
      expect(await heardInTheEnd()).toEqual(['rollback', 'failed']);
    });

    it('do not wait with REQUIRES_NEW', async () => {
      const independent = () => writeWithHooks({ propagation: Propagation.REQUIRES_NEW });
      expect(await inPhase(independent)).toEqual(['commit', 'complete']);
    });

    it('do not wait on another data source', async () => {
      const dataSource = await new DataSource(shop.database.options).initialize();
      shop.defer(() => dataSource.destroy());
      addTransactionalDataSource({ name: 'other', dataSource });
      const elsewhere = () => writeWithHooks({ connectionName: 'other' });
      expect(await inPhase(elsewhere)).toEqual(['commit', 'complete']);
    });
  });
});
