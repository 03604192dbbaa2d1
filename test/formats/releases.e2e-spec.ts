import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Completer, IdempotencyAdmin, migrationSql, Reaper, Relay } from 'payonce';
import { DataSource } from 'typeorm';
import type { TestApp } from '../support/app';
import { createDatabase, type TestDatabase } from '../support/database';
import { until } from '../support/until';
import { ENCRYPTION, Payments, Receipt, SCOPES, send, startApplication } from './application';

const RELEASES = join(__dirname, 'releases');

const PAID = ['created', 'reserved', 'charged', 'settled'];
const PAYMENT = '{"total":"18446744073709551617","year":2026}';
const YEAR = '{"year":2026}';
const DECLINED = '{"declined":true}';
const NOT_KEPT = expect.stringContaining('idempotency_answer_not_kept');

/** Makes it ten minutes since the fixture was written: leases have lapsed, and little else. */
const MOVE_TIMES = `DO $$
  DECLARE time record; shift interval := now() - interval '10 min' - (TABLE fixture);
  BEGIN
    FOR time IN SELECT table_name AS t, column_name AS c FROM information_schema.columns
      WHERE table_name LIKE 'idempotency%' AND udt_name = 'timestamptz'
    LOOP
      EXECUTE format('UPDATE %I SET %2$I = %2$I + $1 * interval ''1 s''', time.t, time.c)
      USING extract(epoch FROM shift)::float8;
    END LOOP;
  END $$`;

const DEFINITIONS = `
  SELECT replace(replace(text, '"', ''), $1 || '.', '') AS text FROM (
    SELECT pg_get_functiondef(oid) FROM pg_proc
      WHERE pronamespace::regnamespace::text = $1 AND prokind IN ('f', 'p')
    UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = $1
    UNION ALL SELECT concat_ws(' ', table_name, column_name, udt_name, collation_name,
      is_nullable, column_default) FROM information_schema.columns WHERE table_schema = $1
  ) AS definitions (text) WHERE text LIKE '%idempotency%' ORDER BY 1`;

it('has a fixture of this release', () => {
  const { version } = JSON.parse(readFileSync(join(__dirname, '../../package.json'), 'utf8'));
  expect(existsSync(join(RELEASES, `${version}.sql`))).toBe(true);
});

describe.each(readdirSync(RELEASES))('the database in %s', (file) => {
  let database: TestDatabase;
  let app: TestApp;
  let admin: IdempotencyAdmin;

  beforeAll(async () => {
    database = await createDatabase();
    const loader = await new DataSource(database.options).initialize();
    await loader.query(readFileSync(join(RELEASES, file), 'utf8'));
    await loader.query(MOVE_TIMES);
    await loader.destroy();

    app = await startApplication(database, ENCRYPTION);
    admin = app.nest.get(IdempotencyAdmin);
    await app.nest.get(Reaper).runOnce();
    await until(async () => (await app.nest.get(Completer).runOnce()) === 0);
  });

  afterAll(async () => {
    await app.close();
    await database.close();
  });

  const column = async (text: string, values?: unknown[]) =>
    (await app.dataSource.query<object[]>(text, values)).flatMap(Object.values);
  const relay = () => until(async () => !(await app.nest.get(Relay).runOnce()));

  // If this fails, a migration has changed. Add a new one, or, before the release, write the
  // fixture again: npm run build && node dist/test/formats/write-fixture.js
  it('is migrated to what a new installation has', async () => {
    await app.dataSource.query(migrationSql('anew'));
    const anew = await column(DEFINITIONS, ['anew']);
    expect(anew.join()).toContain('idempotency_claim');
    expect(await column(DEFINITIONS, ['public'])).toEqual(anew);
  });

  it('holds every kind of answer, record and message', async () => {
    const formats = (content: string, table: string, where: string) =>
      column(`SELECT DISTINCT get_byte(${content}, 0) FROM idempotency_${table}
        WHERE ${content} IS NOT NULL AND ${where} ORDER BY 1`);
    expect(await formats('answer', 'keys', `scope = 'plain'`)).toEqual([0, 1, 2, 3]);
    expect(await formats('answer', 'keys', `scope = 'encrypted'`)).toContain(0xe1);
    expect(await formats('content', 'phases', 'true')).toEqual([1, 0xe1]);
    expect(await formats('content', 'outbox', 'true')).toEqual([1, 0xe1]);
    expect(await column('SELECT DISTINCT kind FROM idempotency_phases ORDER BY 1')).toEqual([
      'outcome',
      'result',
      'sent',
      'transaction',
      'void',
    ]);
  });

  describe.each(SCOPES)('with %s content', (scope) => {
    const effects = (key: string) =>
      column('SELECT what FROM effects WHERE scope = $1 AND key = $2 ORDER BY id', [scope, key]);
    const retry = async (route: string, key: string) => {
      const response = await send(app, route, { scope, key });
      return [response.status, await response.text()];
    };

    it.each([
      ['answered', 'json', 201, YEAR, ['ran']],
      ['declined', 'json', 402, DECLINED, ['ran']],
      ['timed out', 'json', 201, YEAR, ['ran']],
      ['too large', 'large', 410, NOT_KEPT, ['ran']],
      ['erased', 'json', 410, NOT_KEPT, ['ran']],
      ['closed', 'card', 410, NOT_KEPT, ['created', 'reserved', 'charged']],
      ['completed', 'card', 201, PAYMENT, PAID],
      ['completed with a decline', 'card', 402, DECLINED, ['created']],
      ['without an entry', 'no-entry', 201, PAYMENT, PAID],
      // A handler without phases runs again until it has answered, and once that has expired.
      ['released', 'json', 201, YEAR, ['ran', 'ran']],
      ['running', 'json', 201, YEAR, ['ran', 'ran']],
      ['expired', 'brief', 201, YEAR, ['ran', 'ran']],
    ])('answers the retry of "%s"', async (key, route, status, body, done) => {
      expect(await retry(route, key)).toEqual([status, body]);
      expect(await effects(key)).toEqual(done);
    });

    it.each([
      ['call unknown', 'card'],
      ['call recorded', 'card'],
      ['call to inquire', 'bank'],
      ['call never made', 'card'],
      ['running a call', 'card'],
    ])('has the completer finish "%s"', async (key, route) => {
      expect(await effects(key)).toEqual(PAID);
      expect(await retry(route, key)).toEqual([201, PAYMENT]);
      expect(await effects(key)).toEqual(PAID);
    });

    it('replays headers and bytes', async () => {
      const response = await send(app, 'text', { scope, key: 'answered with headers' });
      expect(await response.text()).toBe('Zoë;1');
      expect(Object.fromEntries(response.headers)).toMatchObject({
        'content-type': 'text/csv; charset=utf-8',
        'idempotent-replayed': 'true',
        location: '/receipts/1',
      });
    });

    it('gives jobs their value, with its types, and their error', async () => {
      const job = (key: string) => app.nest.get(Payments).job({ scope, key });
      expect(await job('job')).toStrictEqual(new Receipt());
      await expect(job('declined job')).rejects.toMatchObject({ status: 402 });
      expect([await effects('job'), await effects('declined job')]).toEqual([['ran'], ['ran']]);
    });

    it('lets an operator finish what is parked', async () => {
      const name = { scope, key: 'key of parked' };
      expect(await admin.find(name)).toMatchObject({ state: 'parked' });
      await admin.resolve(name, 'charge', { status: 'found', result: new Receipt() });
      await app.nest.get(Completer).runOnce();
      expect(await effects('parked')).toEqual(PAID);
    });

    it('drops an event that it has had', async () => {
      await app.nest.get(Payments).event({ scope, key: 'event' });
      expect(await effects('event')).toEqual(['received']);
    });

    it('delivers waiting messages, and a dead letter when it is retried', async () => {
      await relay();
      expect(await effects('messages')).toEqual(['first 2026', 'second 2026']);
      expect(await effects('dead letter')).toEqual([]);

      const { items } = await admin.deadLetters.list();
      await admin.deadLetters.retry(items.find(({ key }) => key?.startsWith(scope))!.id);
      await relay();
      expect(await effects('dead letter')).toEqual(['dead 2026', 'held back 2026']);
    });
  });

  it('has nothing left to do in the end', async () => {
    expect(await column(`SELECT key FROM idempotency_keys WHERE state <> 'completed'`)).toEqual([]);
    expect(await column('SELECT id FROM idempotency_outbox')).toEqual([]);
  });
});
