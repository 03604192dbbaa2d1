import { migrationSql } from 'payonce';
import { DataSource } from 'typeorm';
import { HAS_SERVER } from '../support/database';
import { until } from '../support/until';
import { tryToStart } from '../support/try-to-start';
import { useDataSource } from './data-source';

const VERSIONS = [1, 2, 3].map((version) => ({ version }));

const previousRelease = (schema: string) =>
  migrationSql(schema).split(/(?<=VALUES \(2, now\(\)\);)/)[0];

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

  describe.each([true, false])('with migrate: %s', (migrate) => {
    let count = 0;
    /** Starts on the current tables, after a change to the table of versions. */
    async function startAfter(change: string) {
      const schema = `changed_${migrate}_${++count}`;
      await query(migrationSql(schema));
      await query(change.replace('versions', `${schema}.idempotency_migrations`));
      await tryToStart(store.dataSource, {}, { schema, migrate });
      return versionsIn(schema);
    }
    const next = VERSIONS.length + 1;

    it('let a release start on the next version, if that admits it', async () => {
      const versions = await startAfter(`INSERT INTO versions VALUES (${next}, now(), true)`);
      expect(versions).toEqual([...VERSIONS, { version: next }]);
    });

    it.each([
      ['that does not admit it', `(${next}, now(), false)`],
      ['that does not say', `(${next}, now(), NULL)`],
      ['two ahead', `(${next}, now(), true), (${next + 1}, now(), true)`],
    ])('refuse a version %s', async (_, rows) => {
      await expect(startAfter(`INSERT INTO versions VALUES ${rows}`)).rejects.toThrow(
        /from a newer release.*Upgrade the payonce package/,
      );
    });

    it('start where a clean-up or a dump of the schema has left no versions', async () => {
      await expect(startAfter('TRUNCATE versions')).resolves.toBeDefined();
    });

    it('name the real cause where the table of versions has been dropped', async () => {
      await expect(startAfter('DROP TABLE versions')).rejects.toThrow(
        'idempotency_migrations has been dropped',
      );
    });
  });

  it("go on from an earlier release's tables whose versions have been emptied", async () => {
    await query(previousRelease('emptied'));
    await query('TRUNCATE emptied.idempotency_migrations');
    await tryToStart(store.dataSource, {}, { schema: 'emptied' });
    expect(await versionsIn('emptied')).toEqual(VERSIONS.slice(-1));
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

    it.each(['idempotency_keys', 'idempotency_inbox'])(
      'wait for a long transaction on %s, and hold requests up for about a second',
      async (table) => {
        const schema = `busy_${table}`;
        await query(previousRelease(schema));
        const long = store.dataSource.createQueryRunner();
        await long.query(`BEGIN; LOCK ${schema}.${table} IN ROW EXCLUSIVE MODE`);
        const starting = tryToStart(store.dataSource, {}, { schema });
        const waiting = `SELECT FROM pg_locks WHERE NOT granted AND relation = '${schema}.${table}'::regclass`;
        await until(async () => (await query(waiting)).length > 0);

        const startedAt = performance.now();
        await query(`DELETE FROM ${schema}.idempotency_keys`);
        const heldMs = performance.now() - startedAt;
        await long.query('COMMIT').finally(() => long.release());
        await starting;
        expect(heldMs).toBeLessThan(1500);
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
