import { Cluster, postgresPrograms } from '../support/cluster';
import { createDatabase, HAS_SERVER, queryAt, type TestDatabase } from '../support/database';
import { freePort } from '../support/free-port';
import { until } from '../support/until';
import { payonce } from './payonce';

describe('payonce without a database', () => {
  it('gives help with examples', async () => {
    expect(await payonce({}, 'keys', 'resolve', '--help')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/Examples:\n {2}payonce keys resolve/),
    });
  });

  it.each([
    [['stauts'], 'Did you mean status?'],
    [['migrate', '--print', '--schema', 'a$b'], 'without a dollar sign'],
    [['status'], 'Set DATABASE_URL'],
  ])('exits with 2 for %j', async (command, message) => {
    const stderr = expect.stringContaining(message);
    expect(await payonce({}, ...command)).toEqual({ exitCode: 2, stdout: '', stderr });
  });

  it('exits with 3 when it cannot connect, and prints no password', async () => {
    const DATABASE_URL = `postgres://user:hunter2@127.0.0.1:${await freePort()}/name`;
    const { exitCode, stderr } = await payonce({ DATABASE_URL }, 'status');
    expect([exitCode, stderr]).toEqual([3, expect.stringContaining('ECONNREFUSED')]);
    expect(stderr).not.toContain('hunter2');
  });
});

(HAS_SERVER ? describe : describe.skip)('payonce migrate', () => {
  let database: TestDatabase;
  const run = (...command: string[]) => payonce({ DATABASE_URL: database.url }, ...command);
  beforeAll(async () => void (database = await createDatabase()));
  afterAll(() => database.close());

  it('creates the tables, which no other command does', async () => {
    const stderr = expect.stringContaining('payonce migrate');
    expect(await run('status')).toMatchObject({ exitCode: 3, stderr });
    expect((await run('migrate')).stdout).toContain('was at version 0');
    expect((await run('migrate', '--print')).stdout).toMatch(/^-- Nothing to do/);
    expect((await run('status')).stdout).toMatch(/Parked +0/);
  });

  it('prints SQL that does the same, with no database at hand', async () => {
    const { stdout } = await payonce({}, 'migrate', '--print', '--schema', 'printed');
    await queryAt(database.url, stdout);
    expect((await run('migrate', '--schema', 'printed')).stdout).toContain('is already at');
  });
});

(HAS_SERVER && postgresPrograms() ? describe : describe.skip)('payonce doctor', () => {
  let primary: Cluster;
  let standby: Cluster | undefined;
  beforeAll(async () => void (primary = await Cluster.create()));
  afterAll(() => Promise.all([standby?.destroy(), primary.destroy()]));

  async function doctor({ url }: Cluster) {
    const { exitCode, stdout } = await payonce({ DATABASE_URL: url }, 'doctor', '--json');
    const found = JSON.parse(stdout).findings.filter(({ level }: any) => level !== 'ok');
    return [exitCode, ...found.map(({ level, check }: any) => `${level}: ${check}`)];
  }

  it('names a schema that is behind, and passes a sound server', async () => {
    expect(await doctor(primary)).toEqual([1, 'problem: schema']);
    await payonce({ DATABASE_URL: primary.url }, 'migrate');
    expect(await doctor(primary)).toEqual([0]);
  });

  it('names a replica, and warns of a failover that could lose keys', async () => {
    standby = await primary.createStandby();
    await until(async () => (await queryAt(primary.url, 'TABLE pg_stat_replication')).length);
    expect(await doctor(standby)).toEqual([1, 'problem: primary']);
    expect(await doctor(primary)).toEqual([0, 'warning: failover']);
    await standby.destroy();
  });

  it('passes synchronous_commit = off, which the library raises for its own commits', async () => {
    await queryAt(primary.url, 'ALTER DATABASE postgres SET synchronous_commit = off');
    expect(await payonce({ DATABASE_URL: primary.url }, 'doctor')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/^ok +synchronous_commit +It is off. PayOnce raises it/m),
    });
  });

  it('names each setting that would forget a key', async () => {
    for (const statement of [
      'ALTER SYSTEM SET fsync = off',
      'ALTER TABLE idempotency_keys SET UNLOGGED',
    ]) {
      await queryAt(primary.url, statement);
    }
    await primary.stop();
    await primary.start();
    expect(await doctor(primary)).toEqual([1, 'problem: fsync', 'problem: logged tables']);
  });
});
