import { Module, type ModuleMetadata } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Idempotency, IdempotencyModule } from 'payonce';
import { escapeIdentifier } from 'pg';
import { DataSource } from 'typeorm';
import { createDatabase, type TestDatabase } from '../support/database';

const scope = () => 'account';

@Module({ providers: [{ provide: 'SCHEMA', useValue: 'injected' }], exports: ['SCHEMA'] })
class ConfigModule {}

describe('where the keys are kept', () => {
  let main: TestDatabase;
  let ledger: TestDatabase;
  beforeAll(async () => void ([main, ledger] = [await createDatabase(), await createDatabase()]));
  afterAll(() => Promise.all([main.close(), ledger.close()]));

  const typeorm = (options = {}) => [
    TypeOrmModule.forRoot({ ...main.options, ...options }),
    TypeOrmModule.forRoot({ ...ledger.options, name: 'ledger' }),
  ];

  /** Runs one operation twice, and expects one run, with its key in this database and schema. */
  async function expectKeptIn(
    database: TestDatabase,
    schema: string,
    imports: ModuleMetadata['imports'],
  ) {
    const app = await (await Test.createTestingModule({ imports }).compile()).init();
    const operation = { scope: 'account', key: crypto.randomUUID(), fingerprint: 1 };
    let runs = 0;
    const run = () => app.get(Idempotency).run(operation, () => ++runs);
    const values = [await run(), await run()];
    await app.close();
    expect(values).toEqual([1, 1]);

    const reader = await new DataSource(database.options).initialize();
    const table = `${escapeIdentifier(schema)}.idempotency_keys`;
    const rows = await reader.query(`SELECT state FROM ${table} WHERE key = $1`, [operation.key]);
    await reader.destroy();
    expect(rows).toEqual([{ state: 'completed' }]);
  }

  it('is the default data source and its schema', () =>
    expectKeptIn(main, 'public', [...typeorm(), IdempotencyModule.forRoot({ scope })]));

  it('is the schema that TypeORM is given', () =>
    expectKeptIn(main, 'shop', [
      ...typeorm({ schema: 'shop' }),
      IdempotencyModule.forRoot({ scope }),
    ]));

  it.each(['keys', `Pay "Once"; it's 100% \\ --`])('is the schema %s, which it makes', (schema) =>
    expectKeptIn(main, schema, [
      ...typeorm({ schema: 'shop' }),
      IdempotencyModule.forRoot({ scope, schema }),
    ]),
  );

  it('is a named data source', () =>
    expectKeptIn(ledger, 'public', [
      ...typeorm(),
      IdempotencyModule.forRoot({ scope, dataSource: 'ledger' }),
    ]));

  it('comes from other providers with forRootAsync', () =>
    expectKeptIn(ledger, 'injected', [
      ...typeorm(),
      IdempotencyModule.forRootAsync({
        imports: [ConfigModule],
        inject: ['SCHEMA'],
        dataSource: 'ledger',
        useFactory: async (schema: string) => ({ scope, schema }),
      }),
    ]));
});
