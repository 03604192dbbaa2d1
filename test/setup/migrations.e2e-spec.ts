import { migrationSql } from 'payonce';
import { DataSource } from 'typeorm';
import { HAS_SERVER } from '../support/database';
import { tryToStart } from '../support/try-to-start';
import { useDataSource } from './data-source';

const VERSIONS = [1, 2, 3].map((version) => ({ version }));

describe('migrations', () => {
  const store = useDataSource();
  const query = (text: string) => store.dataSource.query(text);
  const versionsIn = (schema: string) =>
    query(`SELECT version FROM ${schema}.idempotency_migrations ORDER BY version`);

  it('print as SQL, after which migrate: false starts', async () => {
    await query(migrationSql('printed'));
    await tryToStart(store.dataSource, {}, { schema: 'printed', migrate: false });
    expect(await versionsIn('printed')).toEqual(VERSIONS);
  });

  it('go on from an earlier release, which migrate: false refuses', async () => {
    await query(migrationSql('old').split(/(?<=VALUES \(1, now\(\)\);)/)[0]);
    const start = (migrate) => tryToStart(store.dataSource, {}, { schema: 'old', migrate });
    await expect(start(false)).rejects.toThrow('at version 1, and this release needs');
    await start(true);
    expect(await versionsIn('old')).toEqual(VERSIONS);
  });

  it("run again after TypeORM's dropSchema, which leaves the routines", async () => {
    await tryToStart(store.dataSource, {});
    await store.dataSource.dropDatabase();
    await tryToStart(store.dataSource, {});
    expect(await versionsIn('public')).toEqual(VERSIONS);
  });

  it('leave nothing behind when they fail', async () => {
    await query('CREATE SCHEMA taken; CREATE TABLE taken.idempotency_keys (id text)');
    await expect(tryToStart(store.dataSource, {}, { schema: 'taken' })).rejects.toThrow(
      /"idempotency_keys" already exists.*option "schema"/,
    );
    const tables = await query(`SELECT tablename FROM pg_tables WHERE schemaname = 'taken'`);
    expect(tables).toEqual([{ tablename: 'idempotency_keys' }]);
  });

  (HAS_SERVER ? describe : describe.skip)('on a server', () => {
    /** Starts an instance whose connections have these settings. */
    async function startWith(settings: string, schema: string) {
      const extra = { options: `-c ${settings}` };
      const dataSource = await new DataSource({ ...store.database.options, extra }).initialize();
      await tryToStart(dataSource, {}, { schema }).finally(() => dataSource.destroy());
    }

    it.each(['read\\ committed', 'serializable'])(
      'run once when ten instances start at once under %s',
      async (isolation) => {
        const schema = `ten_${isolation.slice(0, 4)}`;
        const start = () => startWith(`default_transaction_isolation=${isolation}`, schema);
        await Promise.all(Array.from({ length: 10 }, start));
        expect(await versionsIn(schema)).toEqual(VERSIONS);
      },
    );

    it('need no right to create once they have run, and name the fix before', async () => {
      const start = () => startWith('role=pg_read_all_data', 'restricted');
      await expect(start()).rejects.toThrow('Run "npx payonce migrate" as a role that may');
      await query(migrationSql('restricted'));
      await expect(start()).resolves.toBeUndefined();
    });
  });
});
