import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Idempotency, migrationSql } from 'payonce';
import { DataSource } from 'typeorm';
import { failureOf } from '../phases/rig';
import { Cluster, postgresPrograms } from '../support/cluster';
import { createDatabase, HAS_SERVER } from '../support/database';
import { ROOT } from '../support/server-process';
import { useDeployment } from './deployment';
import { PGBOUNCER, PgBouncer } from './pgbouncer';
import { itKeepsThePromises } from './promises';
import { Books, startShop } from './shop';

const describeWith = (program: unknown) => (HAS_SERVER && program ? describe : describe.skip);

describeWith(PGBOUNCER)('behind PgBouncer in transaction mode', () => {
  const SERVER_CONNECTIONS = 3;
  const shop = useDeployment({
    async prepare(deployment) {
      const pooler = await PgBouncer.start(deployment.database.url, SERVER_CONNECTIONS);
      deployment.defer(() => pooler.stop());
      return { typeorm: { url: pooler.url } };
    },
  });

  itKeepsThePromises(shop);

  it('has left nothing in the sessions that its clients share', async () => {
    const leftovers = `SELECT pg_backend_pid() AS pid, ARRAY(
      SELECT name FROM pg_settings WHERE source = 'session'
        AND name NOT IN ('application_name', 'client_encoding') -- PgBouncer's own
      UNION ALL SELECT name FROM pg_prepared_statements
      UNION ALL SELECT pg_listening_channels()
      UNION ALL SELECT mode FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
    ) AS found`;
    const sessions = new Set();
    while (sessions.size < SERVER_CONNECTIONS) {
      const [{ pid, found }] = await shop.get(DataSource).query(leftovers);
      expect(found).toEqual([]);
      sessions.add(pid);
    }
  });
});

describeWith(postgresPrograms())('with a replica that is an hour behind', () => {
  let primary: Cluster;
  const shop = useDeployment({
    database: async () => {
      primary = await Cluster.create();
      return { ...(await createDatabase(primary.url)), close: () => primary.destroy() };
    },
    async prepare(deployment) {
      await deployment.sql(migrationSql());
      const standby = await primary.createStandby({ recovery_min_apply_delay: '1h' });
      deployment.defer(() => standby.destroy());
      const { url } = deployment.database;
      const replica = Object.assign(new URL(url), { port: standby.port }).href;
      const replication = { master: { url }, slaves: [{ url: replica }] };
      return { typeorm: { url: undefined, replication } };
    },
  });

  itKeepsThePromises(shop);

  it("leaves the application's other reads to the replica", async () => {
    await shop.post(0, '/transactional');
    expect(await shop.effects()).toEqual(['transactional']);
    expect(await shop.get(Books).effects.count()).toBe(0);
  });
});

describeWith(true)('where transactions are serializable by default', () => {
  const shop = useDeployment({
    async prepare(deployment) {
      const name = new URL(deployment.database.url).pathname.slice(1);
      await deployment.sql(
        `ALTER DATABASE ${name} SET default_transaction_isolation = serializable`,
      );
      return {};
    },
  });

  itKeepsThePromises(shop);

  it("fails no transactional handler on the library's own rows", async () => {
    const client = async (id: number) => {
      for (let n = 0; n < 40; n++) {
        const key = `${n} of ${id}`;
        const options = { scope: 'jobs', key, transactional: true };
        await shop.get(Idempotency).run(options, () => shop.get(Books).write(shop.key, key));
      }
    };
    await Promise.allSettled(Array.from({ length: 32 }, (_, id) => client(id)));
    expect((await shop.effects()).length).toBe(32 * 40);
  });

  // Before the handler's snapshot, so that it is the fence that refuses and not PostgreSQL.
  it.each([
    ['has another owner', 'UPDATE idempotency_keys SET owner = gen_random_uuid()'],
    ['was released', 'UPDATE idempotency_keys SET lease_until = NULL'],
    ['is gone', 'DELETE FROM idempotency_keys'],
  ])('commits nothing for a transactional handler whose key %s', async (_, change) => {
    const { key } = shop;
    const attempt = shop
      .get(Idempotency)
      .run({ scope: 'jobs', key, transactional: true }, async () => {
        await shop.sql(`${change} WHERE key = $1`, [key]);
        await shop.get(Books).write(key, 'late');
      });
    expect((await failureOf(attempt)).reason).toContain('The lease is lost');
    expect(await shop.effects()).toEqual([]);
  });

  it("runs the application's transactions at that level", async () => {
    let level;
    shop.world.after.set('transactional', async () => {
      level = await shop.get(DataSource).query('SHOW transaction_isolation');
    });
    await shop.post(0, '/transactional');
    expect(level).toEqual([{ transaction_isolation: 'serializable' }]);
  });
});

describeWith(true)('as a role with only the documented grants', () => {
  const role = `app_${randomBytes(8).toString('hex')}`;
  const password = randomBytes(16).toString('hex');
  let url: string;
  const shop = useDeployment({
    async prepare(deployment) {
      const manual = readFileSync(join(ROOT, 'docs/deployment.md'), 'utf8');
      const [grants] = /^GRANT[^`]+/m.exec(manual)!;
      await deployment.sql(`CREATE ROLE ${role} LOGIN PASSWORD '${password}';
        REVOKE CREATE ON SCHEMA public FROM PUBLIC;
        ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON ROUTINES FROM PUBLIC;
        GRANT ALL ON effects, effects_id_seq TO ${role};
        ${migrationSql('payonce')}
        ${grants.replaceAll('payments_app', role)}`);
      deployment.defer(() => deployment.sql(`DROP OWNED BY ${role}; DROP ROLE ${role}`));
      url = Object.assign(new URL(deployment.database.url), { username: role, password }).href;
      return { typeorm: { url }, idempotency: { schema: 'payonce', migrate: false } };
    },
  });

  itKeepsThePromises(shop);

  it.each([
    [true, /may not create PayOnce's tables.*npx payonce migrate/],
    [false, /are at version 0.*npx payonce migrate/],
  ])('says what to do if the tables are missing, with migrate: %s', async (migrate, advice) => {
    const dataSource = await new DataSource({ type: 'postgres', url }).initialize();
    const idempotency = { dataSource, schema: 'public', migrate };
    const started = startShop(shop.world, { database: shop.database, idempotency });
    await expect(started.finally(() => dataSource.destroy())).rejects.toThrow(advice);
  });
});
