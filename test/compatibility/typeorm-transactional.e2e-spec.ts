import { Idempotency, Phases } from 'payonce';
import { DataSource } from 'typeorm';
import {
  addTransactionalDataSource,
  initializeTransactionalContext,
  Propagation,
  runInTransaction,
  runOnTransactionCommit,
  StorageDriver,
} from 'typeorm-transactional';
import { HAS_SERVER } from '../support/database';
import { useDeployment } from './deployment';
import { itNestsWith } from './nesting';
import { itKeepsThePromises } from './promises';
import { Books } from './shop';

const PROPAGATIONS = {
  nested: Propagation.NESTED,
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

  it('calls its commit hook before the phase has committed, as the manual warns', async () => {
    const work = async () => {
      const called = Promise.withResolvers<void>();
      await runInTransaction(async () => {
        await shop.get(Books).write(shop.key, 'written');
        runOnTransactionCommit(called.resolve);
      });
      await called.promise;
      return shop.effects();
    };
    const committedByThen = await shop
      .get(Idempotency)
      .run({ scope: 'jobs', key: shop.key }, () => shop.get(Phases).transaction('work', work));
    expect(committedByThen).toEqual([]);
  });
});
