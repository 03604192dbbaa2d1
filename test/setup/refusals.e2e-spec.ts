import { Controller, Injectable, type ModuleMetadata, Post, Sse } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { Test } from '@nestjs/testing';
import { Deduplicated, IdempotencyInterceptor, IdempotencyModule, Idempotent } from 'payonce';
import { DataSource } from 'typeorm';
import { tryToStart } from '../support/try-to-start';
import { useDataSource } from './data-source';

const scope = () => 'account';

function controllerWith(...decorators: MethodDecorator[]) {
  @Controller()
  class PaymentsController {
    create() {}
  }
  const { prototype } = PaymentsController;
  const descriptor = Object.getOwnPropertyDescriptor(prototype, 'create')!;
  for (const decorate of decorators) decorate(prototype, 'create', descriptor);
  return PaymentsController;
}

const expectRefusal = (starting: Promise<unknown>, fix: string) =>
  expect(starting).rejects.toMatchObject({
    name: 'IdempotencySetupError',
    message: expect.stringContaining(fix),
  });

describe('an application that is set up wrongly does not start, and names the fix', () => {
  const store = useDataSource();
  const start = (parts: ModuleMetadata, options = {}) =>
    tryToStart(store.dataSource, parts, options);
  const compile = (parts: ModuleMetadata) => Test.createTestingModule(parts).compile();
  const controllers = [controllerWith(Post(), Idempotent())];

  it('starts when nothing is wrong, also with options that are undefined', () =>
    expect(start({ controllers }, { leaseMs: undefined })).resolves.toBeUndefined());

  describe('the module', () => {
    it.each([undefined, {}])('has no scope in %j', (options: any) =>
      expectRefusal(
        compile({ imports: [IdempotencyModule.forRoot(options)] }),
        'Say whose key it is: IdempotencyModule.forRoot({ scope:',
      ),
    );

    it('is not imported', () =>
      expectRefusal(compile({ controllers }), 'Add IdempotencyModule.forRoot({ scope })'));

    it('is imported without forRoot', () =>
      expectRefusal(compile({ imports: [IdempotencyModule] }), 'forRoot({ scope }) once'));

    it('is imported twice, with two scopes', () => {
      const second = { scope, dataSource: store.dataSource, connections: 0 };
      return expectRefusal(
        start({ imports: [IdempotencyModule.forRoot(second)] }),
        'once, in the root module',
      );
    });
  });

  describe('an option', () => {
    it.each([
      ['scope', 'account', 'a function'],
      ['required', 'false', 'true or false'],
      ['header', 'Idempotency Key', 'the name of a header'],
      ['key', 'reference', 'a function'],
      ['fingerprint', ['amount'], 'a function'],
      ['minKeyLength', 0, 'a whole number from 1 to 255'],
      ['minKeyLength', 256, 'a whole number from 1 to 255'],
      ['leaseMs', '30000', 'a whole number'],
      ['leaseMs', 2 ** 31, 'a whole number from 1 to 2147483647'],
      ['maxRunMs', Infinity, 'a whole number'],
      ['retentionMs', NaN, 'a whole number'],
      ['waitMs', -1, 'a whole number from 0'],
      ['saveIf', true, 'a function'],
      ['transactional', null, 'true or false'],
      ['isolation', 'serializable', "'READ COMMITTED', 'REPEATABLE READ' or 'SERIALIZABLE'"],
      ['maxAnswerBytes', 2 ** 27 + 1, 'a whole number from 1 to 134217728'],
      ['dataSource', {}, 'a TypeORM DataSource or its name'],
      ['schema', '', 'the name of a PostgreSQL schema'],
      ['connections', 1.5, 'a whole number from 0 to 100'],
      ['migrate', 'no', 'true or false'],
      ['completer', null, 'false, or an object'],
      ['reaper', 'off', 'false, or an object'],
      ['classes', [undefined], 'a list of classes'],
      ['encryption', [], 'a list of at least one key'],
    ])('%s is %p', (name, value, expected) =>
      expectRefusal(
        start({}, { [name]: value }),
        `The option "${name}" of IdempotencyModule must be ${expected}`,
      ),
    );

    it('is unknown', () =>
      expectRefusal(start({}, { ttl: 60 }), 'no option "ttl". It takes: leaseMs, retentionMs'));

    it('of a background service is wrong', () =>
      expectRefusal(start({}, { reaper: { batchSize: 0 } }), '"batchSize" of the reaper must be'));

    it.each([
      [{ leaseMs: 0 }, '"leaseMs" of @Idempotent() on PaymentsController.create must be'],
      [{ schema: 'keys' }, '@Idempotent() on PaymentsController.create has no option "schema"'],
    ])('of a decorator is %j', (options: object, fix) =>
      expectRefusal(start({ controllers: [controllerWith(Post(), Idempotent(options))] }), fix),
    );
  });

  describe('the data source', () => {
    it('is missing', () =>
      expectRefusal(
        compile({ imports: [IdempotencyModule.forRoot({ scope })] }),
        'Import TypeOrmModule.forRoot',
      ));

    it('has another name', () =>
      expectRefusal(start({}, { dataSource: 'ledger' }), 'no TypeORM data source named "ledger"'));

    it('is named inside the factory of forRootAsync', () => {
      const useFactory = () => ({ scope, dataSource: 'ledger' });
      return expectRefusal(
        compile({ imports: [IdempotencyModule.forRootAsync({ useFactory })] }),
        "forRootAsync({ dataSource: 'ledger', useFactory })",
      );
    });

    it('is not PostgreSQL', () => {
      const dataSource = new DataSource({ type: 'mysql', database: 'shop', driver: { any: true } });
      return expectRefusal(start({}, { dataSource }), '"mysql". Name one of the type "postgres"');
    });

    it('is not initialised', () => {
      const dataSource = new DataSource(store.database.options);
      return expectRefusal(start({}, { dataSource }), 'pass an initialised one');
    });
  });

  describe('the tables', () => {
    it('are missing under migrate: false, and stay so', async () => {
      await expectRefusal(start({}, { schema: 'none', migrate: false }), '"npx payonce migrate"');
      const found = await store.dataSource.query(`SELECT to_regnamespace('none') AS schema`);
      expect(found).toEqual([{ schema: null }]);
    });

    it.each([true, false])('are from a newer release under migrate: %p', async (migrate) => {
      const schema = `newer_${migrate}`;
      await start({}, { schema });
      await store.dataSource.query(
        `INSERT INTO ${schema}.idempotency_migrations VALUES (999, now())`,
      );
      await expectRefusal(start({}, { schema, migrate }), 'Upgrade the payonce package');
    });
  });

  describe('the decorator', () => {
    it('covers a server-sent-events route', () =>
      expectRefusal(
        start({ controllers: [controllerWith(Sse(), Idempotent())] }),
        'PaymentsController.create covers a server-sent-events route',
      ));

    it('stands on a method that no request reaches', () => {
      @Injectable()
      class Payments {
        @Idempotent()
        pay() {}
      }
      return expectRefusal(start({ providers: [Payments] }), 'Use Idempotency.run');
    });

    it('stands on a class that no request reaches', () => {
      @Injectable()
      @Idempotent()
      class Payments {
        pay() {}
      }
      return expectRefusal(start({ providers: [Payments] }), 'on Payments would protect nothing');
    });

    it('is @Deduplicated, on a method that no event reaches', () => {
      @Injectable()
      class Jobs {
        @Deduplicated({ consumer: 'jobs', id: (job) => job.id })
        process() {}
      }
      return expectRefusal(start({ providers: [Jobs] }), 'Jobs.process would protect nothing');
    });

    it('is replaced by a global interceptor', () => {
      const providers = [{ provide: APP_INTERCEPTOR, useClass: IdempotencyInterceptor }];
      return expectRefusal(start({ providers }), 'Put @Idempotent() on each controller');
    });
  });
});
