import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import type * as Pg from 'pg';
import QueryStream from 'pg-query-stream';
import { createDatabase, HAS_SERVER, type TestDatabase } from '../../../../test/support/database';
import type * as Internals from './pg-internals';

(HAS_SERVER ? describe : describe.skip).each([
  ['pg', {}],
  ['pg-8.23', { pipeline: true }],
])('the private parts of %s %j', (name, options) => {
  let database: TestDatabase;
  let pg: typeof Pg;
  let internals: typeof Internals;
  let pool: Pg.Pool;
  let client: Pg.PoolClient;
  let interceptor: Partial<Internals.Interceptor>;

  const query = (config: unknown, values?: unknown[]) => internals.queryOf(config, values);
  const select = (n: number) => ({ text: `SELECT ${n} AS n` });

  beforeAll(async () => {
    database = await createDatabase();
    jest.isolateModules(() => {
      pg = jest.requireActual(name);
      jest.doMock('pg', () => pg);
      internals = jest.requireActual('./pg-internals');
    });
    pool = new pg.Pool({ connectionString: database.url, password: 'secret', ...options });
    internals.intercept(pool, {
      connect: (...values) => interceptor.connect?.(...values),
      query: (...values) => interceptor.query?.(...values),
    });
  });
  beforeEach(async () => {
    interceptor = {};
    client = await pool.connect();
  });
  afterEach(() => client.release(true));
  afterAll(() => pool.end().then(() => database.close()));

  it('Pool.Client is the class of its clients', () => {
    expect(client).toBeInstanceOf(Reflect.get(pool, 'Client'));
  });

  it('Pool.prototype.connect is where Pool.query gets its client', async () => {
    const stand = Object.assign(Object.create(client), { release: () => undefined });
    interceptor.connect = () => stand;
    interceptor.query = async (used) => used;
    expect(await pool.query('SELECT 1')).toBe(stand);
  });

  it('Pool.prototype.connect can be called past the interceptor', async () => {
    interceptor.connect = () => client;
    const real = await new Promise<Pg.PoolClient>((resolve) =>
      internals.connectDirectly(pool, (_, given) => resolve(given)),
    );
    real.release();
    expect(real).not.toBe(client);
  });

  it('Client.prototype.query is where every query passes, and can be called past the interceptor', async () => {
    interceptor.query = (used, { text }) => internals.sendAlone(used, query(`${text} + 1 AS n`));
    expect((await client.query('SELECT 1')).rows).toEqual([{ n: 2 }]);
  });

  it('Client.prototype.query takes its callback in these places', async () => {
    interceptor.query = internals.sendAlone;
    const calls = [
      (callback) => client.query('SELECT 1', callback),
      (callback) => client.query('SELECT $1::int', [1], callback),
      (callback) => client.query({ text: 'SELECT 1', callback } as Pg.QueryConfig),
    ];
    for (const call of calls) {
      expect(await new Promise((resolve) => call((_, { rowCount }) => resolve(rowCount)))).toBe(1);
    }
  });

  it("callbacks can be bound to their caller's context", async () => {
    const storage = new AsyncLocalStorage();
    const seen = storage.run(
      'mine',
      () => new Promise((resolve) => pool.query('SELECT 1', () => resolve(storage.getStore()))),
    );
    expect(await seen).toBe('mine');
  });

  it('QueryStream.cursor.text is the text of a stream, and its submit marks it as one', () => {
    const stream = new QueryStream('SELECT 1');
    expect([query(stream).text, internals.isStream(stream)]).toEqual(['SELECT 1', true]);
  });

  it('QueryStream.handleError fails a stream that was never sent', async () => {
    interceptor.query = () => Promise.reject(new Error('Refused'));
    await expect(client.query(new QueryStream('SELECT 1')).toArray()).rejects.toThrow('Refused');
  });

  it('Client.readyForQuery is false while a statement runs', async () => {
    const running = client.query('SELECT 1');
    expect(internals.isBusy(client)).toBe(true);
    await running;
    expect(internals.isBusy(client)).toBe(false);
  });

  it("Client.connection emits commandComplete and readyForQuery before a query's promise settles", async () => {
    const trips: string[] = [];
    internals.onRoundTrip(client, (status, command) => trips.push(`${status} ${command}`));
    await client.query('BEGIN');
    await client.query('SELECT 1 / 0').catch(() => null);
    await client.query('COMMIT');
    expect(trips).toEqual(['T BEGIN', 'E ', 'I ROLLBACK']);
  });

  it('Client.connection.stream ends a statement that Client.end may wait for', async () => {
    const hung = client.query('SELECT pg_sleep(30)').catch((error: Error) => error.message);
    const ended = once(client, 'end');
    void (client as unknown as Pg.Client).end();
    internals.cutIfBusy(client);
    await ended;
    expect(await hung).toContain('Connection terminated');
  }, 10_000);

  it('Pool.options holds the settings, and hides the password', async () => {
    const clone = internals.clonePool(pool, 1, 1000);
    expect(clone.options).toMatchObject({ connectionString: database.url, max: 1, ...options });
    expect(clone.options.password).toBe('secret');
    await clone.end();
  });

  it('Query.prepare and Connection.parse, bind, describe, execute and sync make one round trip', async () => {
    let trips = 0;
    internals.onRoundTrip(client, () => trips++);
    const results = await internals.send(client, [
      { text: 'SET LOCAL lock_timeout = 1', isCommand: true },
      {
        text: 'SELECT $1::int8 AS n, $2::bytea AS bytes, $3::text AS nothing',
        values: [1, Buffer.from('a'), null],
      },
    ]);
    expect(results).toEqual([
      { command: 'SET', rows: [] },
      { command: 'SELECT 1', rows: [{ n: 1, bytes: Buffer.from('a'), nothing: null }] },
    ]);
    expect(trips).toBe(1);
  });

  it('Query._getRows is the last step of prepare, so that no Sync comes between statements', async () => {
    const id = { text: 'SELECT txid_current()::text AS id' };
    const [result, others] = await internals.sendAround(client, [id], query(id), [id]);
    const { rows } = result as Pg.QueryResult;
    expect(others.map((other) => other.rows)).toEqual([rows, rows]);
  });

  it("Query.handleRowDescription, handleDataRow and handleCommandComplete build the query's own result", async () => {
    const config = { text: 'SELECT $1::int8', rowMode: 'array', name: 'named' };
    const [result] = await internals.sendAround(client, [select(1)], query(config, [2]), [
      select(3),
    ]);
    expect(result).toMatchObject({ command: 'SELECT', rowCount: 1, rows: [['2']] });
  });

  it('Query.handleEmptyQuery ends a query without a statement', async () => {
    const [, others] = await internals.sendAround(client, [], query('-- nothing'), [select(1)]);
    expect(others).toEqual([{ command: 'SELECT 1', rows: [{ n: 1 }] }]);
  });

  it('Query.handleError leaves the client usable', async () => {
    await expect(internals.send(client, [{ text: 'SELECT 1 / 0' }, select(1)])).rejects.toThrow(
      'division by zero',
    );
    expect(await internals.send(client, [select(2)])).toMatchObject([{ rows: [{ n: 2 }] }]);
  });

  it('Query.query_timeout limits one query', async () => {
    client.on('error', () => undefined);
    const slow = query({ text: 'SELECT pg_sleep(1)', query_timeout: 10 });
    await expect(internals.sendAround(client, [], slow, [])).rejects.toThrow('Query read timeout');
  });
});
