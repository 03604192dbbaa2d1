import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Completer, IdempotencyAdmin, migrationSql, Reaper, Relay } from 'payonce';
import { DataSource } from 'typeorm';
import type { TestApp } from '../support/app';
import { createDatabase, HAS_SERVER, queryAt, type TestDatabase } from '../support/database';
import { until } from '../support/until';
import {
  EFFECTS_TABLE,
  ENCRYPTION,
  Interruptions,
  type Order,
  Payments,
  Receipt,
  SCOPES,
  send,
  startApplication,
} from './application';
import { type Instance, OldRelease } from './old-release';

const RELEASES = join(__dirname, 'releases');

/** The commit that is 0.1.0. */
const COMMIT = '6847161';
const OWN_BUILD = `0.1.0, written just now by the build of ${COMMIT}`;

const PAID = ['created', 'reserved', 'charged', 'settled'];
const PAYMENT = '{"total":"18446744073709551617","year":2026}';
const YEAR = '{"year":2026}';
const DECLINED = '{"declined":true}';
const UNKNOWN = expect.stringContaining('idempotency_outcome_unknown');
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

type Reply = [status: number, body: string];

let release: OldRelease;

beforeAll(async () => {
  if (HAS_SERVER) release = await OldRelease.build(COMMIT);
}, 180_000);
afterAll(() => release?.remove());

async function reply(url: string, route: string, order: Order): Promise<Reply> {
  const response = await send({ url }, route, order);
  return [response.status, await response.text()];
}

it('has a fixture of every earlier release', () => {
  const changelog = readFileSync(join(__dirname, '../../CHANGELOG.md'), 'utf8');
  const [, ...earlier] = [...changelog.matchAll(/^## (\d\S+)/gm)].map(([, version]) => version);
  expect(earlier).toContain('0.1.0');
  expect(earlier.filter((version) => !existsSync(join(RELEASES, `${version}.sql`)))).toEqual([]);
});

const SOURCES = [...readdirSync(RELEASES), ...(HAS_SERVER ? [OWN_BUILD] : [])];

describe.each(SOURCES)('the database of %s', (source) => {
  // 0.1.0 made no marks, so nothing shows that its failed handlers have had an effect.
  const UNFINISHED: [number, unknown, string[]] = source.startsWith('0.1.0')
    ? [201, YEAR, ['ran', 'ran']]
    : [503, UNKNOWN, ['ran']];
  let database: TestDatabase;
  let app: TestApp;
  let admin: IdempotencyAdmin;

  beforeAll(async () => {
    database = await createDatabase();
    const loader = await new DataSource(database.options).initialize();
    if (source === OWN_BUILD) {
      const instance = release.start();
      await instance.ask('fill', database.url).finally(() => instance.kill());
    } else {
      await loader.query(readFileSync(join(RELEASES, source), 'utf8'));
    }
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
    const retry = (route: string, key: string) => reply(app.url, route, { scope, key });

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
      ['released', 'json', ...UNFINISHED],
      ['running', 'json', ...UNFINISHED],
      // Its handler sets `retentionMs`, so it has no tombstone.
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
    await admin.closeInterrupted();
    expect(await column(`SELECT key FROM idempotency_keys WHERE state <> 'completed'`)).toEqual([]);
    expect(await column('SELECT id FROM idempotency_outbox')).toEqual([]);
  });
});

(HAS_SERVER ? describe : describe.skip)('an instance of 0.1.0 that runs on', () => {
  const scope = 'encrypted';
  const HELD = [
    ['json', 'ran', YEAR, ['ran']],
    ['text', 'ran', 'Zoë;1', ['ran']],
    ['card', 'reserved', PAYMENT, PAID],
    ['bank', 'charged', PAYMENT, PAID],
  ] as const;
  let database: TestDatabase;
  let instance: Instance;
  let old: string;
  let app: TestApp;
  const held = new Map<string, Promise<Reply>>();
  const traffic = new Map<string, Reply>();

  const sql = (text: string, ...values: unknown[]) => queryAt<any>(database.url, text, values);
  const effects = async (key: string) =>
    (await sql('SELECT what FROM effects WHERE key = $1 ORDER BY id', key)).map(({ what }) => what);
  const ask = (url: string, route: string, key: string) => reply(url, route, { scope, key });
  const set = (change: string, key: string) =>
    sql(`UPDATE idempotency_keys SET ${change} WHERE key = $1`, `key of ${key}`);
  const failAfter = (effect: string) =>
    app.nest.get(Interruptions).after.set(effect, () => Promise.reject(new Error('broken')));

  beforeAll(async () => {
    database = await createDatabase();
    await sql(EFFECTS_TABLE);
    instance = release.start();
    old = await instance.ask('start', database.url);
    for (const [route, effect] of HELD) {
      const reached = instance.ask('hold', effect);
      // Commands run in order, so the hold is in place when this one has been answered.
      await instance.ask('reap');
      held.set(route, ask(old, route, `held ${route}`));
      await reached;
    }

    let untilSize = Infinity;
    const clients = ['json', 'text', 'card'].map(async (route) => {
      for (let n = 0; n < 1000 && traffic.size < untilSize; n++) {
        traffic.set(`${route} ${n}`, await ask(old, route, `${route} ${n}`));
      }
    });
    await until(() => traffic.size >= 10);
    app = await startApplication(database, ENCRYPTION);
    untilSize = traffic.size + 10;
    await Promise.all(clients);
  });

  afterAll(async () => {
    await instance.kill();
    await app.close();
    await database.close();
  });

  it('serves its requests through the migration, each of them once', async () => {
    expect(traffic.size).toBeGreaterThanOrEqual(20);
    for (const [key, first] of traffic) {
      const [route] = key.split(' ');
      const again = await until(async () => {
        const next = await ask(app.url, route, key);
        return next[0] !== 409 && next;
      });
      expect([again[0], await effects(key)]).toEqual([201, route === 'card' ? PAID : ['ran']]);
      // A claim that meets the very commit of the migration gets 503, and has done nothing.
      if (first[0] !== 503) expect(again).toEqual(first);
    }
    expect([...traffic.values()].filter(([status]) => status !== 201).length).toBeLessThan(4);
  });

  it('keeps the leases that it renews', async () => {
    await until(async () => (await sql('TABLE idempotency_renewals')).length);
    await set('lease_until = now()', 'held json');
    expect((await ask(app.url, 'json', 'held json'))[0]).toBe(409);
  });

  it.each(HELD)('finishes an attempt at /%s that it began before', async (route, _, body, done) => {
    const key = `held ${route}`;
    await instance.ask('release');
    expect(await held.get(route)).toEqual([201, body]);
    expect([await ask(app.url, route, key), await effects(key)]).toEqual([[201, body], done]);
  });

  it('replays an answer of the new release', async () => {
    expect(await ask(old, 'card', 'new')).toEqual(await ask(app.url, 'card', 'new'));
    await ask(app.url, 'card', 'newer');
    expect([await ask(old, 'card', 'newer'), await effects('newer')]).toEqual([
      [201, PAYMENT],
      PAID,
    ]);
  });

  it('neither runs nor closes an operation that is interrupted, or marked and abandoned', async () => {
    for (const key of ['interrupted', 'marked']) {
      failAfter('ran');
      await ask(app.url, 'json', key);
    }
    await set(`state = 'open', lease_until = now()`, 'marked');

    for (const key of ['interrupted', 'marked']) {
      expect((await ask(old, 'json', key))[0]).toBe(409);
      await expect(instance.ask('close', { scope, key: `key of ${key}` })).rejects.toThrow(
        'running',
      );
      expect([(await ask(app.url, 'json', key))[0], await effects(key)]).toEqual([503, ['ran']]);
    }
  });

  it('leaves a due operation to the completer of the new release', async () => {
    failAfter('charged');
    await ask(app.url, 'card', 'due');
    await set('resume_at = now()', 'due');
    expect([await instance.ask('complete'), (await ask(old, 'card', 'due'))[0]]).toEqual([0, 409]);
    await app.nest.get(Completer).runOnce();
    expect(await effects('due')).toEqual(PAID);
  });

  it('deletes no expired key, which would leave no tombstone, and obeys a tombstone', async () => {
    await ask(old, 'json', 'expired');
    await set('expires_at = now()', 'expired');
    await instance.ask('reap');
    expect((await ask(old, 'json', 'expired'))[0]).toBe(409);

    expect(await app.nest.get(Reaper).runOnce()).toBe(1);
    expect(await ask(old, 'json', 'expired')).toEqual([410, NOT_KEPT]);
    expect(await effects('expired')).toEqual(['ran']);
  });

  it('delivers no message, and cannot start again', async () => {
    await expect(instance.ask('relay')).rejects.toThrow();
    await expect(instance.ask('start', database.url)).rejects.toThrow('from a newer release');
  });
});
