import { ClsPluginTransactional, Propagation, TransactionHost } from '@nestjs-cls/transactional';
import { TransactionalAdapterTypeOrm } from '@nestjs-cls/transactional-adapter-typeorm';
import { ClsModule } from 'nestjs-cls';
import { Idempotency, Phases } from 'payonce';
import { DataSource } from 'typeorm';
import { failureOf } from '../phases/rig';
import { HAS_SERVER } from '../support/database';
import { useDeployment } from './deployment';
import { itNestsWith } from './nesting';
import { fail, itKeepsThePromises } from './promises';
import { Effect } from './shop';

const PROPAGATIONS = {
  nested: Propagation.Nested,
  supports: Propagation.Supports,
  new: Propagation.RequiresNew,
  none: Propagation.NotSupported,
};

(HAS_SERVER ? describe : describe.skip)('beside @nestjs-cls/transactional', () => {
  const shop = useDeployment({
    async prepare() {
      const adapter = new TransactionalAdapterTypeOrm({ dataSourceToken: DataSource });
      const plugins = [new ClsPluginTransactional({ adapter })];
      const imports = [ClsModule.forRoot({ middleware: { mount: true }, plugins })];
      return { imports, idempotency: { context: false } };
    },
  });
  const host = () => shop.get(TransactionHost<TransactionalAdapterTypeOrm>);

  itKeepsThePromises(shop);
  itNestsWith(shop, {
    transaction: (work, kind) =>
      host().withTransaction(kind ? PROPAGATIONS[kind] : Propagation.Required, work),
    write: (what) => host().tx.save(Effect, { key: shop.key, what }),
  });

  it('lets withoutTransaction leave a phase', async () => {
    const audit = () => host().tx.save(Effect, { key: shop.key, what: 'audit' });
    const work = () => host().withoutTransaction(audit).then(fail);
    await failureOf(
      shop
        .get(Idempotency)
        .run({ scope: 'jobs', key: shop.key }, () => shop.get(Phases).transaction('work', work)),
    );
    expect(await shop.effects()).toEqual(['audit']);
  });
});
