import { mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type EmbeddedDatabase, embeddedDatabase } from 'payonce/testing';
import { Client } from 'pg';
import { DataSource } from 'typeorm';
import { ServerProcess } from '../support/server-process';

const times = <T>(count: number, work: (index: number) => T) =>
  Promise.all(Array.from({ length: count }, (_, index) => work(index)));

describe('the embedded database', () => {
  let database: EmbeddedDatabase;
  let dataSource: DataSource;

  beforeAll(async () => {
    database = await embeddedDatabase();
    dataSource = await new DataSource({ ...database.options, poolSize: 5 }).initialize();
  });

  afterAll(async () => {
    await dataSource.destroy();
    await database.close();
  });

  it('gives each of many concurrent statements its own result or error', async () => {
    const divide = (n: number) =>
      dataSource.query('SELECT $1::int / $2::int AS n', [n, n % 3 ? 1 : 0]).then(
        ([row]) => row.n,
        (error) => error.code,
      );
    expect(await times(300, divide)).toEqual(await times(300, (n) => (n % 3 ? n : '22012')));
  });

  it('keeps concurrent transactions apart', async () => {
    await dataSource.query('CREATE TABLE counter AS SELECT 0 AS n');
    const increment = (index: number) =>
      dataSource.transaction(async (manager) => {
        const [{ n }] = await manager.query('SELECT n FROM counter');
        await nextTurn();
        await manager.query('UPDATE counter SET n = $1', [n + 1]);
        if (index % 4 === 0) await manager.query('SELECT $1::int', ['not a number']);
      });
    await times(100, (index) => increment(index).catch(() => undefined));
    expect(await dataSource.query('SELECT n FROM counter')).toEqual([{ n: 75 }]);
  });

  it('outlasts thousands of errors', async () => {
    const codes = await times(4000, () =>
      dataSource.query('SELECT 1 / $1::int', [0]).catch((error) => error.code),
    );
    expect(new Set(codes)).toEqual(new Set(['22012']));
    expect(await dataSource.query('SELECT 1 AS n')).toEqual([{ n: 1 }]);
  });

  it('passes megabytes both ways', async () => {
    const bytes = Buffer.alloc(5_000_000, 'payonce');
    const [row] = await dataSource.query('SELECT $1::bytea AS bytes', [bytes]);
    expect(bytes.equals(row.bytes)).toBe(true);
  });

  it('rolls back the transaction of a connection that closes', async () => {
    const client = new Client({ user: 'postgres', ...database.options.extra });
    await client.connect();
    await client.query('BEGIN; CREATE TABLE abandoned ()');
    const found = dataSource.query(`SELECT to_regclass('abandoned') AS name`);
    await client.end();
    expect(await found).toEqual([{ name: null }]);
  });
});

describe('the embedded database in a folder', () => {
  let directory: string;
  const startWriter = (then?: string) =>
    ServerProcess.start('test/phases/embedded-writer', { DIRECTORY: directory, THEN: then });

  beforeEach(() => void (directory = mkdtempSync(join(tmpdir(), 'payonce-embedded-'))));
  afterEach(() => rmSync(directory, { recursive: true, force: true }));

  it('lets its process end once it is closed', async () => {
    const writer = await startWriter('close');
    await writer.exited;
    expect(writer.child.exitCode).toBe(0);
  });

  it('is refused to a second process, also while the first is suspended', async () => {
    const writer = await startWriter();
    const inUse = `is in use by process ${writer.child.pid}`;
    try {
      await expect(embeddedDatabase({ directory })).rejects.toThrow(inUse);
      writer.child.kill('SIGSTOP');
      utimesSync(join(directory, 'lock'), 0, 0);
      await expect(embeddedDatabase({ directory })).rejects.toThrow(inUse);
    } finally {
      await writer.kill();
    }
  });

  it('has every committed row after kill -9, and no other', async () => {
    await (await startWriter()).kill();

    const database = await embeddedDatabase({ directory });
    const dataSource = await new DataSource(database.options).initialize();
    const rows = await dataSource.query('SELECT count(*)::int, max(n) FROM rows');
    await dataSource.destroy();
    await database.close();
    expect(rows).toEqual([{ count: 10, max: 9 }]);
  });
});
