import { IdempotencyKey } from 'payonce';
import { useSuite } from '../http/suite';

describe('the entity IdempotencyKey', () => {
  const suite = useSuite({ typeorm: { entities: [IdempotencyKey], synchronize: true } });

  async function readTable() {
    const runner = suite.app.dataSource.createQueryRunner();
    return (await runner.getTable('idempotency_keys').finally(() => runner.release()))!;
  }

  it('agrees with the migrations on every column', async () => {
    const { dataSource } = suite.app;
    const declared = dataSource.getMetadata(IdempotencyKey).columns.map((column) => {
      const { databaseName, isNullable, isPrimary } = column;
      return [databaseName, dataSource.driver.normalizeType(column), isNullable, isPrimary];
    });
    const { columns } = await readTable();
    const made = columns.map(({ name, type, isNullable, isPrimary }) => [
      name,
      type,
      isNullable,
      isPrimary,
    ]);
    expect(declared.sort()).toEqual(made.sort());
  });

  it('reads an operation, without its answer', async () => {
    const order = suite.intent();
    await order.send();
    const row = await suite.app.dataSource.manager.findOneBy(IdempotencyKey, { key: order.key });
    expect(row).toMatchObject({
      scope: 'account',
      state: 'completed',
      createdAt: expect.any(Date),
    });
    expect(row!.answer).toBeUndefined();
  });

  it('is left alone by synchronize and by generated migrations', async () => {
    const { dataSource } = suite.app;
    const order = suite.intent();
    await order.send();
    const before = await readTable();
    expect((await dataSource.driver.createSchemaBuilder().log()).upQueries).toEqual([]);
    await dataSource.synchronize();
    expect(before.indices).not.toEqual([]);
    expect(await readTable()).toEqual(before);
    expect(await order.send()).toMatchObject({ replayed: true });
  });
});
