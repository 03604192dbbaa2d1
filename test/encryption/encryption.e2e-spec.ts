import { randomBytes } from 'node:crypto';
import { Completer } from 'payonce';
import { addMail, relay, WITH_MAILER } from '../admin/mailer';
import { ORDER, startTransfers, type TransfersApp } from '../admin/transfers';
import { Provider } from '../phases/provider';
import { BY_HAND, failureOf, Rig } from '../phases/rig';
import { createDatabase, type TestDatabase } from '../support/database';

const [OLD, NEW] = [randomBytes(32), randomBytes(32).toString('base64')];
const FOUND = { status: 'found', result: { id: 'tr_1' } } as const;
const named = (key: string) => ({ scope: 'account', key });

let database: TestDatabase;
let app: TransfersApp;

const sql = (text: string, values?: unknown[]) => app.dataSource.query(text, values);
const send = (key: string) => app.post('/transfers', key, ORDER);

/** The new instance has a bank with an empty ledger. */
async function restartWith(encryption?: (string | Buffer)[]) {
  await app?.close();
  app = await startTransfers({ database, ...WITH_MAILER, idempotency: { encryption } });
}

/** Leaves an answer, an open operation whose charge is recorded, and a message. */
async function storeEverything() {
  const answer = await (await send('answered')).text();
  await app.park('unfinished');
  await app.admin.resolve(named('unfinished'), 'send', FOUND);
  await addMail(app, ORDER.to);
  return answer;
}

/** The kinds of stored content in which the payee can be read. */
async function legible() {
  const rows = await sql(
    `SELECT DISTINCT kind FROM (
       SELECT 'answer', answer FROM idempotency_keys
       UNION ALL SELECT 'arguments', arguments FROM idempotency_keys
       UNION ALL SELECT 'payload', content FROM idempotency_outbox
       UNION ALL SELECT 'result', content FROM idempotency_phases
     ) AS stored (kind, bytes) WHERE position($1::bytea IN bytes) > 0 ORDER BY kind`,
    [Buffer.from(ORDER.to)],
  );
  return rows.map(({ kind }: any) => kind);
}

async function expectAllReadable(answer: string) {
  expect(await (await send('answered')).text()).toBe(answer);
  await app.completer.runOnce();
  expect(await (await send('unfinished')).json()).toEqual({ to: ORDER.to, bankId: 'tr_1' });
  expect(await relay(app)).toEqual([ORDER.to]);
  expect(await app.booked()).toHaveLength(2);
  expect(app.bank.ledger).toEqual([]);
}

beforeAll(async () => void (database = await createDatabase()));
afterAll(async () => {
  await app.close();
  await database.close();
});
beforeEach(async () => {
  await restartWith([OLD]);
  await sql('TRUNCATE idempotency_keys, idempotency_phases, idempotency_outbox, transfers');
});

describe('encryption at rest', () => {
  it('hides answers, arguments, phase results and payloads, and reads them after a restart', async () => {
    const answer = await storeEverything();
    expect(await legible()).toEqual([]);
    await restartWith([OLD]);
    await expectAllReadable(answer);
  });

  it('leaves older plain rows readable when it is turned on', async () => {
    await restartWith(undefined);
    const answer = await storeEverything();
    expect(await legible()).toEqual(['answer', 'arguments', 'payload', 'result']);
    await restartWith([NEW]);
    await expectAllReadable(answer);
  });

  it('reads with every listed key, and writes with the first', async () => {
    const answer = await storeEverything();
    await restartWith([NEW, OLD]);
    await expectAllReadable(answer);
    await restartWith([NEW]);
    expect((await send('unfinished')).status).toBe(201);
    expect((await send('answered')).status).toBe(503);
  });

  it.each([
    ['another key', [NEW]],
    ['no key', undefined],
  ])('runs nothing again with %s, and loses nothing', async (_, keys) => {
    const answer = await storeEverything();
    await restartWith(keys);
    expect((await (await send('answered')).json()).code).toBe('idempotency_store_unavailable');
    expect((await (await send('unfinished')).json()).code).toBe('idempotency_outcome_unknown');
    expect(await app.admin.find(named('unfinished'))).toMatchObject({
      state: 'open',
      lastError: expect.stringContaining('waits for an instance that has its encryption key'),
    });
    expect(await relay(app)).toEqual([]);
    expect(app.bank.ledger).toEqual([]);

    await restartWith([OLD]);
    await sql('UPDATE idempotency_keys SET resume_at = now() WHERE resume_at IS NOT NULL');
    expect((await app.admin.deadLetters.list()).items).toEqual([]);
    await sql('UPDATE idempotency_outbox SET due_at = now()');
    await expectAllReadable(answer);
  });
});

describe('content that is copied to another row', () => {
  it.each([
    ['key', 'account', 'second-key'],
    ['scope', 'other', 'first-key'],
  ])('is not replayed under another %s', async (_, scope, key) => {
    const second = () => app.post('/transfers', key, ORDER, { headers: { 'x-account': scope } });
    await send('first-key');
    await second();
    await sql(`UPDATE idempotency_keys SET answer =
      (SELECT answer FROM idempotency_keys WHERE scope = 'account' AND key = 'first-key')`);
    expect([(await send('first-key')).status, (await second()).status]).toEqual([201, 410]);
    expect(app.bank.ledger).toHaveLength(2);
  });

  const from = (table: string, column: string, where: string) =>
    `UPDATE ${table} SET ${column} = (SELECT ${column} FROM ${table} WHERE ${where}) WHERE key = 'second-key'`;
  it.each([
    ['arguments', from('idempotency_keys', 'arguments', `key = 'first-key'`)],
    [
      "another operation's result",
      `${from('idempotency_phases', 'content', `key = 'first-key' AND name = 'opened'`)} AND name = 'opened'`,
    ],
    [
      "another phase's result",
      `${from('idempotency_phases', 'content', `key = 'second-key' AND name = 'opened'`)} AND kind = 'result'`,
    ],
  ])('parks the operation that gets %s', async (_, copy) => {
    await app.park('first-key');
    await app.park('second-key');
    await app.admin.resolve(named('second-key'), 'send', FOUND);
    await sql(copy);
    expect(await app.completer.runOnce()).toBe(1);
    expect(await app.admin.find(named('second-key'))).toMatchObject({
      state: 'parked',
      lastError: expect.stringContaining('cannot be read'),
    });
    expect(await app.booked()).toEqual([null, null]);
    expect(app.bank.ledger).toHaveLength(2);
  });

  it('is not delivered as another message', async () => {
    const first = await addMail(app, 'ada');
    const second = await addMail(app, 'bob');
    await sql(
      'UPDATE idempotency_outbox SET content = (SELECT content FROM idempotency_outbox WHERE id = $1)',
      [first],
    );
    expect(await relay(app)).toEqual(['ada']);
    expect((await app.admin.deadLetters.list()).items).toMatchObject([{ id: second }]);
  });
});

it('does not run again for an answer whose marker of encryption is damaged', async () => {
  await send('answered');
  await sql('UPDATE idempotency_keys SET answer = set_byte(answer, 0, 224)');
  expect((await send('answered')).status).toBe(410);
  expect(app.bank.ledger).toHaveLength(1);
});

describe('while a new key has reached only some instances', () => {
  it('leaves an operation to an instance that has it, and charges once', async () => {
    const idempotency = { completer: BY_HAND };
    const start = (...encryption: (string | Buffer)[]) =>
      new Rig().start(database, { idempotency: { ...idempotency, encryption } });
    await using stack = new AsyncDisposableStack();
    const ahead = stack.adopt(await start(NEW, OLD), (rig) => rig.app.close());
    const behind = stack.adopt(await start(OLD), (rig) => rig.app.close());
    const gateway = new Provider().fail('lose response');
    const pay = (rig: Rig) => () => rig.phases.call('charge', gateway.charge);
    await failureOf(ahead.runResumable(pay(ahead)));
    behind.teach(pay(behind), ahead.key);

    for (const [rig, state] of [
      [behind, 'open'],
      [ahead, 'completed'],
    ] as const) {
      await ahead.age(600_000);
      await rig.get(Completer).runOnce();
      expect(await ahead.operation()).toMatchObject({ state });
    }
    expect([gateway.requests.length, gateway.ledger.length]).toEqual([2, 1]);
  });
});

describe('a provider’s error', () => {
  it('is encrypted like any other content', async () => {
    await using stack = new AsyncDisposableStack();
    const rig = await new Rig().start(database, { idempotency: { encryption: [OLD] } });
    stack.defer(() => rig.app.close());
    const quote = ({ key }) => Promise.reject(new Error(`Card of Ada Lovelace, ${key}`));
    await failureOf(rig.run(() => rig.phases.call('charge', quote)));

    const [{ error, last_error }] = await sql('SELECT error, last_error FROM idempotency_keys');
    expect(`${error} ${last_error}`).not.toContain('Lovelace');
    expect((await app.admin.content(named(rig.key)))!.error).toContain('Ada Lovelace');
  });
});
