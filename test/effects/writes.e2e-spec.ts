import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Client, type ClientBase, type Connection, Pool, Query } from 'pg';
import QueryStream from 'pg-query-stream';
import { DataSource, EntitySchema } from 'typeorm';
import type { PostgresDriver } from 'typeorm/driver/postgres/PostgresDriver.js';
import { PGBOUNCER, PgBouncer } from '../compatibility/pgbouncer';
import { failureOf, Rig } from '../phases/rig';
import { Cluster, postgresPrograms } from '../support/cluster';
import { createDatabase, HAS_SERVER, queryAt, type TestDatabase } from '../support/database';
import { TcpProxy } from '../support/tcp-proxy';

const Row = new EntitySchema<{ id: number; key: string }>({
  name: 'effects',
  columns: { id: { type: Number, primary: true, generated: true }, key: { type: String } },
});

const INSERT = 'INSERT INTO effects (key) VALUES ($1)';
const SCHEMA = `
  CREATE TABLE effects (id serial, key text, what text);
  CREATE TABLE stock (id int PRIMARY KEY);
  INSERT INTO stock VALUES (1);
  CREATE FUNCTION book(text) RETURNS void LANGUAGE sql AS '${INSERT}';
  CREATE PROCEDURE book_it(text) LANGUAGE sql AS '${INSERT}';
  CREATE PROCEDURE book_and_commit(text, fails boolean) LANGUAGE plpgsql
    AS $$ BEGIN ${INSERT}; COMMIT; IF fails THEN RAISE 'Broken'; END IF; END $$`;

const insert = (key: string): string => INSERT.replace('$1', `'${key}'`);

/** What pg-copy-streams does, for one row. */
function copy(client: ClientBase, key: string): Promise<unknown> {
  const query = Object.assign(new Query('COPY effects (key) FROM STDIN'), {
    handleCopyInResponse(connection: Record<string, (chunk?: Buffer) => void> & Connection) {
      connection.sendCopyFromChunk(Buffer.from(`${key}\n`));
      connection.endCopyFrom();
    },
  });
  return once(client.query(query), 'end');
}

/** Statements that one connection runs in turn, or a function. `KEY` is the operation's key. */
type Steps = string[] | ((client: ClientBase, key: string) => Promise<unknown>);

const WRITE = insert('KEY');
const NO_ROWS = 'UPDATE stock SET id = 2 WHERE id = 0';

const WRITES: [string, Steps][] = [
  ['an INSERT', (client, key) => client.query(INSERT, [key])],
  ['a callback', (client, key) => new Promise((done) => client.query(INSERT, [key], done))],
  ['a function', [`SELECT book('KEY')`]],
  ['a procedure', [`CALL book_it('KEY')`]],
  ['a procedure that commits', [`CALL book_and_commit('KEY', false)`]],
  ['a procedure that commits and fails', [`CALL book_and_commit('KEY', true)`]],
  ['DO', [`DO $$ BEGIN ${WRITE}; END $$`]],
  ['WITH … INSERT', [`WITH booked AS (${WRITE} RETURNING id) SELECT * FROM booked`]],
  ['a script', [`SELECT 1; ${WRITE}`]],
  ['a script with a transaction', [`BEGIN; ${WRITE}; COMMIT`]],
  ['a script that ends a transaction', ['BEGIN', WRITE, 'SELECT 1; COMMIT']],
  ['a transaction', ['BEGIN', WRITE, '-- done\r\nCOMMIT']],
  ['a serializable transaction', ['BEGIN ISOLATION LEVEL SERIALIZABLE', WRITE, 'END']],
  ['a chained transaction', ['BEGIN', WRITE, 'COMMIT AND CHAIN', 'ROLLBACK']],
  ['a released savepoint', ['BEGIN', 'SAVEPOINT a', WRITE, 'RELEASE a', 'COMMIT']],
  [
    'a write before a savepoint that is rolled back',
    ['BEGIN', 'SAVEPOINT a', WRITE, 'SAVEPOINT "a"', WRITE, 'ROLLBACK TO A', 'COMMIT'],
  ],
  [
    'a write after a savepoint that is rolled back',
    ['BEGIN', 'SAVEPOINT a', WRITE, 'ROLLBACK TO a', WRITE, 'COMMIT'],
  ],
  ['a cursor', ['BEGIN', `DECLARE c CURSOR FOR SELECT book('KEY')`, 'FETCH c', 'COMMIT']],
  ['COPY', copy],
  ['a stream', (client, key) => client.query(new QueryStream('SELECT book($1)', [key])).toArray()],
  [
    'statements that are queued at once',
    (client, key) => Promise.all(['BEGIN', insert(key), 'COMMIT'].map((sql) => client.query(sql))),
  ],
];

const NO_WRITES: [string, Steps][] = [
  ['a function that only reads', [`SELECT md5('KEY')`]],
  ['an UPDATE of no rows', [NO_ROWS]],
  ['an UPDATE of no rows in a transaction', ['BEGIN', NO_ROWS, 'COMMIT']],
  ['a write that fails', [`WITH a AS (${WRITE}) INSERT INTO stock VALUES (1)`]],
  ['a script that fails', [`${WRITE}; SELECT 1 / 0`]],
  ['a script that only reads', ['BEGIN; SELECT 1; COMMIT']],
  ['a rollback', ['BEGIN', WRITE, 'ROLLBACK']],
  ['the commit of a failed transaction', ['BEGIN', WRITE, 'SELECT 1 / 0', 'COMMIT']],
  [
    'a savepoint that is rolled back',
    ['BEGIN', 'SAVEPOINT a', WRITE, 'SAVEPOINT b', 'ROLLBACK TO SAVEPOINT a', 'COMMIT'],
  ],
  ['SELECT FOR UPDATE', ['BEGIN', 'SELECT * FROM stock FOR UPDATE', 'COMMIT']],
  ['a read-only transaction', ['BEGIN READ ONLY', `SELECT md5('KEY')`, 'COMMIT']],
  [
    'a stream that reads',
    (client) => client.query(new QueryStream('SELECT * FROM stock')).toArray(),
  ],
];

async function perform(steps: Steps, pool: Pool, key: string): Promise<void> {
  const client = await pool.connect();
  try {
    if (!Array.isArray(steps)) return void (await steps(client, key));
    // The rows show whether a statement failed that should not have.
    for (const step of steps) await client.query(step.replaceAll('KEY', key)).catch(() => null);
  } finally {
    client.release();
  }
}

(HAS_SERVER ? describe : describe.skip)('a handler that fails', () => {
  const rig = new Rig();
  const cleanUps: (() => Promise<unknown>)[] = [];
  const poolOf = ({ dataSource }: Rig) => (dataSource.driver as PostgresDriver).master as Pool;
  let main: TestDatabase;
  let tenant: TestDatabase;
  let tenantPool: Pool;

  async function startRig(typeorm: object, started = new Rig()): Promise<Rig> {
    await started.start(main, { typeorm: { entities: [Row], ...typeorm } });
    cleanUps.push(() => started.app.close());
    return started;
  }

  beforeAll(async () => {
    [main, tenant] = [await createDatabase(), await createDatabase()];
    for (const database of [main, tenant]) {
      await queryAt(database.url, SCHEMA);
      cleanUps.push(() => database.close());
    }
    await startRig({}, rig);
    tenantPool = new Pool({ connectionString: tenant.url });
    cleanUps.push(() => tenantPool.end());
  });
  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });

  /** Runs `work` and fails, then retries. */
  async function twice(work: (key: string) => Promise<unknown>, on = rig, rowsIn = poolOf(rig)) {
    const key = randomUUID();
    let runs = 0;
    for (let attempt = 0; attempt < 2; attempt++) {
      await failureOf(on.run(() => (runs++, work(key).then(fail)), { key }));
    }
    const { rowCount } = await rowsIn.query('SELECT FROM effects WHERE key = $1', [key]);
    return { runs, rows: rowCount };
  }

  const fail = (): Promise<never> => Promise.reject(new Error('Broken'));
  const ONCE = { runs: 1, rows: 1 };
  const AGAIN = { runs: 2, rows: 0 };

  function itTellsWritesApart(pool: () => Pool, on = rig): void {
    it.each(WRITES)('does not run again after %s', async (_name, steps) => {
      expect(await twice((key) => perform(steps, pool(), key), on, pool())).toEqual(ONCE);
    });

    it.each(NO_WRITES)('runs again after %s', async (_name, steps) => {
      expect(await twice((key) => perform(steps, pool(), key), on, pool())).toEqual(AGAIN);
    });
  }

  describe("on the application's pool", () => itTellsWritesApart(() => poolOf(rig)));
  describe('on a pool to another database', () => itTellsWritesApart(() => tenantPool));

  (PGBOUNCER ? describe : describe.skip)('behind PgBouncer', () => {
    const pooled = new Rig();
    beforeAll(async () => {
      const pooler = await PgBouncer.start(main.url, 3);
      cleanUps.push(() => pooler.stop());
      await startRig({ url: pooler.url }, pooled);
    });
    itTellsWritesApart(() => poolOf(pooled), pooled);
  });

  it('does not run again after a repository has saved', async () => {
    expect(await twice((key) => rig.dataSource.getRepository(Row).save({ key }))).toEqual(ONCE);
  });

  it("runs again after TypeORM's transaction, or a nested one, has rolled back", async () => {
    const rolledBack = (key: string, manager = rig.dataSource.manager) =>
      manager.transaction((inner) => inner.save(Row, { key }).then(fail)).catch(() => undefined);
    expect(await twice(rolledBack)).toEqual(AGAIN);
    expect(
      await twice((key) => rig.dataSource.transaction((outer) => rolledBack(key, outer))),
    ).toEqual(AGAIN);
  });

  it("does not run again after a write through a tenant's data source that it has made", async () => {
    const write = async (key: string) => {
      const source = await new DataSource({ ...tenant.options, entities: [Row] }).initialize();
      await source.manager.save(Row, { key }).finally(() => source.destroy());
    };
    expect(await twice(write, rig, tenantPool)).toEqual(ONCE);
  });

  it('does not run again after a write through a client of its own, by callbacks', async () => {
    const write = (key: string) =>
      new Promise((done) => {
        const client = new Client(tenant.url);
        client.connect(() => client.query(INSERT, [key], () => client.end(done)));
      });
    expect(await twice(write, rig, tenantPool)).toEqual(ONCE);
  });

  it('does not run again after a statement that commits by itself', async () => {
    const index = (key: string) =>
      rig.dataSource.query(`CREATE INDEX CONCURRENTLY "${key}" ON stock (id)`);
    expect(await twice(index)).toMatchObject({ runs: 1 });
  });

  it.each([
    ["the application's pool", () => poolOf(rig)],
    ['another pool', () => tenantPool],
  ])('can later run a named statement by its name alone, on %s', async (_name, pool) => {
    const named: Steps = async (client, key) => {
      await client.query({ name: key, text: INSERT, values: [key] });
      await client.query({ name: key, values: [key] } as never);
    };
    const result = await twice((key) => perform(named, pool(), key), rig, pool());
    expect(result).toEqual({ runs: 1, rows: 2 });
  });

  const itWithCluster = postgresPrograms() ? it : it.skip;
  itWithCluster('runs again after a read on a standby, and not after a write', async () => {
    const primary = await Cluster.create();
    cleanUps.push(() => primary.destroy());
    await queryAt(primary.url, SCHEMA);
    const standby = await primary.createStandby();
    cleanUps.push(() => standby.destroy());
    const replication = { master: { url: primary.url }, slaves: [{ url: standby.url }] };
    const replicated = await startRig({ url: undefined, replication });
    const rows = replicated.dataSource.getRepository(Row);
    const read = () => rows.createQueryBuilder().select('md5(key)').getRawMany();
    expect(await twice(read, replicated)).toEqual(AGAIN);
    expect(await twice((key) => rows.save({ key }), replicated, poolOf(replicated))).toEqual(ONCE);
  });

  it.each(['read\\ committed', 'serializable'])(
    'is never marked by another on a small pool (%s)',
    async (level) => {
      const options = `-c default_transaction_isolation=${level}`;
      const crowded = await startRig({ poolSize: 2, extra: { options } });
      const pool = poolOf(crowded);
      const byCallbacks = (text: string) => (key: string) =>
        new Promise((done) =>
          pool.query('SELECT 1', () => pool.query(text, [key], (error) => done(error))),
        );
      const kinds: [(key: string) => Promise<unknown>, object][] = [
        [byCallbacks(INSERT), ONCE],
        [byCallbacks('SELECT md5($1)'), AGAIN],
        [(key) => crowded.dataSource.manager.save(Row, { key }), ONCE],
        [(key) => perform(['BEGIN', WRITE, 'ROLLBACK'], pool, key), AGAIN],
        [(key) => perform(['BEGIN', NO_ROWS, 'COMMIT'], pool, key), AGAIN],
      ];
      const all = Array.from({ length: 100 }, (_, index) => kinds[index % kinds.length]);
      const results = await Promise.all(all.map(([work]) => twice(work, crowded)));
      expect(results).toEqual(all.map(([, expected]) => expected));
    },
  );

  describe('across a network', () => {
    let proxy: TcpProxy;
    let far: Rig;
    beforeAll(async () => {
      proxy = await TcpProxy.start(main.url);
      cleanUps.push(() => proxy.close());
      far = await startRig({ url: proxy.url, poolSize: 1 });
    });

    it.each([
      ['before', { runs: 2, rows: 1 }],
      ['after', ONCE],
    ] as const)('that drops just %s its commit, leaves one row', async (when, expected) => {
      void proxy.dropAtCommit(when, 'INSERT INTO "effects"');
      const save = (key: string) => far.dataSource.manager.save(Row, { key });
      expect(await twice(save, far)).toEqual(expected);
    });

    /** What the watch adds to a handler. */
    async function costOf(work: (key: string) => Promise<unknown>) {
      const traffic = async (repeatable?: boolean) => {
        const key = randomUUID();
        const before = { ...proxy.traffic };
        await far.run(() => work(key).then(() => null), { key, repeatable });
        const { roundTrips, statements, commits } = proxy.traffic;
        return [
          roundTrips - before.roundTrips,
          statements - before.statements,
          commits - before.commits,
        ];
      };
      await traffic();
      const [unwatched, watched] = [await traffic(true), await traffic()];
      const [roundTrips, statements, commits] = watched.map((count, at) => count - unwatched[at]);
      return { roundTrips, statements, commits };
    }

    it('pays nothing for reading', async () => {
      const rows = far.dataSource.getRepository(Row);
      const read = async (key: string) => {
        await rows.findAndCount({ where: { key }, take: 5 });
        await far.dataSource.transaction((manager) => manager.existsBy(Row, { key }));
      };
      expect(await costOf(read)).toEqual({ roundTrips: 0, statements: 0, commits: 0 });
    });

    it.each<[string, (key: string) => Promise<unknown>]>([
      ['a statement', (key) => far.dataSource.query(INSERT, [key])],
      ['a transaction', (key) => far.dataSource.manager.save(Row, { key })],
      ['a named statement', (key) => poolOf(far).query({ name: 'a', text: INSERT }, [key])],
    ])('pays one statement and no round trip for writing by %s', async (_name, write) => {
      const cost = await costOf((key) => write(key).then(() => write(key)));
      expect(cost).toEqual({ roundTrips: 0, statements: 1, commits: 0 });
    });

    it('pays one commit for sending requests', async () => {
      const post = () => far.app.post('/nowhere', undefined).then((reply) => reply.text());
      expect(await costOf(() => post().then(post))).toMatchObject({ roundTrips: 1, commits: 1 });
    });
  });
});
