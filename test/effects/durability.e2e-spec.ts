import { Inbox } from 'payonce';
import { asBystander, Rig } from '../phases/rig';
import { Cluster, postgresPrograms } from '../support/cluster';
import { createDatabase, queryAt } from '../support/database';
import { useGateway } from './gateway';

(postgresPrograms() ? describe : describe.skip)('a server with synchronous_commit = off', () => {
  const gateway = useGateway();
  const rig = new Rig();
  let cluster: Cluster;

  beforeAll(async () => {
    const idle = { autovacuum: 'off', bgwriter_lru_maxpages: 0 };
    cluster = await Cluster.create({ synchronous_commit: 'off', ...idle });
    await rig.start(await createDatabase(cluster.url));
  });
  beforeEach(() => void (rig.key = crypto.randomUUID()));
  afterAll(async () => {
    await rig.app.close();
    await cluster.destroy();
  });

  const sql = (text: string) => queryAt<Record<string, number>>(rig.database.url, text);

  /**
   * Runs `work` until it calls back, crashes the server there, and counts the rows that survive.
   * One crash for each kind of write, because a durable commit also saves all that came before it.
   */
  async function survivors(work: (crash: () => Promise<void>) => unknown, rows: string) {
    await sql('CHECKPOINT');
    // Left running, this cluster's WAL writer would save every commit within a second.
    const [{ pid }] = await sql(
      `SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'`,
    );
    process.kill(pid, 'SIGSTOP');
    let count: number | undefined;
    const crash = async (): Promise<void> => {
      process.kill(pid, 'SIGKILL');
      await cluster.stop('immediate');
      await cluster.start();
      count = (await sql(`SELECT FROM ${rows} = '${rig.key}'`)).length;
    };
    await work(() => asBystander(crash));
    return count;
  }

  const event = () => ({ consumer: 'books', id: rig.key });
  const inAttempt = (work: () => unknown) => (crash: () => Promise<void>) =>
    rig.run(async () => void (await work(), await crash()));
  const after = (work: () => Promise<unknown>) => (crash: () => Promise<void>) =>
    work().then(crash);

  it("loses the application's own commit in a crash", async () => {
    const write = after(() => rig.write('row'));
    expect(await survivors(write, 'effects WHERE key')).toBe(0);
  });

  const ANSWERS = 'idempotency_keys WHERE answer IS NOT NULL AND key';
  it.each([
    ['a claim', inAttempt(() => null), 'idempotency_keys WHERE key'],
    ["a request's mark", inAttempt(() => gateway().charge(rig.key)), 'idempotency_marks WHERE key'],
    ["a write's mark", inAttempt(() => rig.write('row')), 'idempotency_marks WHERE key'],
    ["a transaction's record", inAttempt(() => rig.step('row')), 'idempotency_phases WHERE key'],
    [
      "a call's record",
      (crash: () => Promise<void>) =>
        rig.run(() => rig.phases.call('charge', ({ key }) => crash().then(() => key))),
      'idempotency_phases WHERE key',
    ],
    ['an answer', after(() => rig.run(() => 'paid')), ANSWERS],
    [
      'a transactional answer',
      after(() => rig.run(() => rig.write('row'), { transactional: true })),
      ANSWERS,
    ],
    [
      "an event's id",
      after(() => rig.get(Inbox).once(event(), () => rig.write('row'))),
      'idempotency_inbox WHERE id',
    ],
  ])('keeps %s through a crash', async (_name, work, rows) => {
    expect(await survivors(work, rows)).toBe(1);
  });

  it.each([
    ['off', 'on'],
    ['remote_apply', 'remote_apply'],
  ])('commits with %s as %s', async (given, used) => {
    const tables = ['keys', 'marks', 'phases', 'inbox'].map((name) => `idempotency_${name}`);
    const extra = { options: `-c synchronous_commit=${given}` };
    const other = await new Rig().start(rig.database, { typeorm: { extra } });
    await sql(`
      CREATE TABLE settings (name text, setting text);
      CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO settings VALUES (TG_TABLE_NAME, current_setting('synchronous_commit'));
        RETURN NULL;
      END $$`);
    for (const table of tables) {
      await sql(`CREATE CONSTRAINT TRIGGER note AFTER INSERT OR UPDATE ON ${table}
        INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()`);
    }
    await other.run(async () => [await other.write('row'), await other.step('booked')]);
    await other.get(Inbox).once(event(), () => gateway().charge(rig.key));
    await other.app.close();

    const seen = await sql('SELECT DISTINCT * FROM settings ORDER BY name');
    await sql('DROP TABLE settings; DROP FUNCTION note CASCADE');
    expect(seen).toEqual(tables.sort().map((name) => ({ name, setting: used })));
  });
});
