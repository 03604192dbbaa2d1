import { ClsPluginTransactional, Propagation, TransactionHost } from '@nestjs-cls/transactional';
import { TransactionalAdapterTypeOrm } from '@nestjs-cls/transactional-adapter-typeorm';
import { ClsModule } from 'nestjs-cls';
import { DataSource } from 'typeorm';
import { HAS_SERVER } from '../support/database';
import { useDeployment } from './deployment';
import { itNestsWith } from './nesting';
import { itKeepsThePromises } from './promises';
import { Effect } from './shop';

const PROPAGATIONS = {
  nested: Propagation.Nested,
  new: Propagation.RequiresNew,
  none: Propagation.NotSupported,
};

(HAS_SERVER ? describe : describe.skip)('beside @nestjs-cls/transactional', () => {
  const shop = useDeployment({
    async prepare() {
      const adapter = new TransactionalAdapterTypeOrm({ dataSourceToken: DataSource });
      const plugins = [new ClsPluginTransactional({ adapter })];
      return { imports: [ClsModule.forRoot({ middleware: { mount: true }, plugins })] };
    },
  });
  const host = () => shop.get(TransactionHost<TransactionalAdapterTypeOrm>);

  itKeepsThePromises(shop);
  itNestsWith(shop, {
    transaction: (work, kind) =>
      host().withTransaction(kind ? PROPAGATIONS[kind] : Propagation.Required, work),
    write: (what) => host().tx.save(Effect, { key: shop.key, what }),
  });
});
