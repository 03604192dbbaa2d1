import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ORDER, startTransfers, type TransfersApp } from '../admin/transfers';
import { createDatabase, HAS_SERVER, type TestDatabase } from '../support/database';
import { payonce } from './payonce';

(HAS_SERVER ? describe : describe.skip)('payonce keys, encrypted and in its own schema', () => {
  const secret = randomBytes(32).toString('base64');
  const schema = 'Billing Keys';
  const operation = ['account', 'transfer-1'];
  let database: TestDatabase;
  let app: TransfersApp;

  const runWith = (keys: string | undefined, ...command: string[]) =>
    payonce(
      { DATABASE_URL: database.url, PAYONCE_ENCRYPTION_KEYS: keys },
      ...command,
      '--schema',
      schema,
    );
  const run = (...command: string[]) => runWith(secret, ...command);
  const json = async (...command: string[]) => JSON.parse((await run(...command, '--json')).stdout);
  const sql = (text: string, values?: unknown[]) =>
    app.dataSource.query(text.replaceAll('idempotency_', `"${schema}".idempotency_`), values);

  beforeAll(async () => {
    database = await createDatabase();
    app = await startTransfers({ database, idempotency: { schema, encryption: [secret] } });
  });
  afterAll(async () => {
    await app.close();
    await database.close();
  });
  beforeEach(async () => {
    await sql('TRUNCATE idempotency_keys, idempotency_phases, idempotency_marks, transfers');
    app.bank.ledger.length = 0;
    await app.park('transfer-1');
  });

  it('lists as a table, and page by page as JSON', async () => {
    await app.park('transfer-2');
    const { stdout } = await run('keys', 'list', '--stuck', '--limit', '1');
    expect(stdout).toMatch(/^SCOPE +KEY +STATE .*\naccount +transfer-1 +parked /);
    expect(await json('keys', 'list', '--after', /--after (\S+)/.exec(stdout)![1])).toMatchObject({
      items: [{ key: 'transfer-2' }],
      next: null,
    });
  });

  it('shows no content unless it is asked for', async () => {
    const { stdout } = await run('keys', 'show', ...operation);
    expect(stdout).toMatch(new RegExp(`send +call +unknown .* ${app.bank.ledger[0].key}`));
    expect(stdout + JSON.stringify(await json('keys', 'show', ...operation))).not.toContain('Ada');
    expect((await json('keys', 'show', ...operation, '--content')).content.arguments).toEqual([
      ORDER,
    ]);
  });

  it('lets no stored text drive the terminal', async () => {
    const text = '\x1b[2J\x1b]0;title\x07\r\n\x9b31m\u202egone\u{e0041}';
    await sql('UPDATE idempotency_keys SET last_error = $1, entry = $1', [text]);
    await sql(`UPDATE idempotency_phases SET name = $1 WHERE kind = 'transaction'`, [text]);
    const [list, show, asJson] = await Promise.all([
      run('keys', 'list'),
      run('keys', 'show', ...operation),
      run('keys', 'show', ...operation, '--json'),
    ]);
    for (const { stdout } of [list, show, asJson]) expect(stdout).toMatch(/^[ -~\n]*gone[ -~\n]*$/);
    expect(list.stdout.trim().split('\n')).toHaveLength(2);
    expect(JSON.parse(asJson.stdout).lastError).toBe(text);
  });

  it('resolves a call from a file, and encrypts the result', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'payonce-result-'));
    writeFileSync(join(folder, 'result.json'), '\ufeff{"id":"tr_1"}\r\n');
    const file = ['--result-file', join(folder, 'result.json')];
    const { exitCode } = await run('keys', 'resolve', ...operation, 'send', ...file);
    rmSync(folder, { recursive: true });

    expect(exitCode).toBe(0);
    const [{ content }] = await sql(`SELECT content FROM idempotency_phases WHERE kind = 'result'`);
    expect(content.includes('tr_1')).toBe(false);
    await app.completer.runOnce();
    expect(await app.booked()).toEqual(['tr_1']);
  });

  it('resolves a call as never made', async () => {
    await sql(`UPDATE idempotency_phases SET recorded_at = recorded_at - interval '1h'`);
    app.bank.ledger.length = 0;
    await run('keys', 'resolve', ...operation, 'send', '--never-made');
    await app.completer.runOnce();
    expect(app.bank.ledger).toHaveLength(1);
  });

  it('records no result without the encryption keys', async () => {
    const command = ['keys', 'resolve', ...operation, 'send', '--result', '{}', '--json'];
    const { exitCode, stdout } = await runWith(undefined, ...command);
    expect([exitCode, JSON.parse(stdout).error.code]).toEqual([1, 'unreadable']);
  });

  it.each([
    [[], 'Say what became of the call'],
    [['--result', '{id:1}'], 'cannot be read as JSON'],
    [['--result', '{"id":12345678901234567890}'], 'too large'],
    [['--result', '1', '--never-made'], 'cannot be used with'],
  ])('refuses to resolve with %j', async (options, message) => {
    expect(await run('keys', 'resolve', ...operation, 'send', ...options)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
    expect((await app.admin.backlog()).parked).toBe(1);
  });

  it('retries an operation, and exits with 1 for one that does not exist', async () => {
    expect((await run('keys', 'retry', 'account', 'another')).exitCode).toBe(1);
    expect((await run('keys', 'retry', ...operation)).exitCode).toBe(0);
    expect(await app.completer.runOnce()).toBe(1);
  });

  it('lists interrupted operations with their effect, and prints an error only as content', async () => {
    await app.interrupt('tip-0001');
    const [list, status, show, content] = await Promise.all([
      run('keys', 'list', '--interrupted'),
      run('status'),
      run('keys', 'show', 'account', 'tip-0001'),
      run('keys', 'show', 'account', 'tip-0001', '--content'),
    ]);
    expect(list.stdout).toMatch(
      /^SCOPE .* EFFECT .*\naccount +tip-0001 +interrupted +write +20.*\n$/,
    );
    expect(status.stdout).toMatch(/Parked +1\nInterrupted +1\nStuck +2\n/);
    expect(show.stdout).toMatch(/Effect +write\n/);
    expect(list.stdout + show.stdout).not.toContain('Ada');
    expect(content.stdout).toContain('No route to the bank of Ada');
  });

  it('reruns and closes interrupted operations, singly and in bulk', async () => {
    const tip = async (key: string, scope = 'account') =>
      (await app.post('/tips', key, ORDER, { headers: { 'x-account': scope } })).status;
    for (const key of ['tip-0001', 'tip-0002']) await app.interrupt(key);
    await app.interrupt('tip-0003', 'other');
    const bulk = ['--interrupted', '--yes'];

    expect(await json('keys', 'rerun', 'account', 'tip-0001', '--yes')).toEqual({
      resumedBy: 'client',
    });
    expect(await json('keys', 'close', ...bulk, '--effect', 'unseen')).toEqual({ count: 0 });
    expect(await json('keys', 'close', ...bulk, '--scope', 'other')).toEqual({ count: 1 });
    expect(await json('keys', 'rerun', ...bulk, '--effect', 'write')).toEqual({ count: 1 });
    expect([await tip('tip-0001'), await tip('tip-0002'), await tip('tip-0003', 'other')]).toEqual([
      201, 201, 410,
    ]);
    expect((await app.admin.backlog()).parked).toBe(1);
  });

  it('changes nothing for a selection that is unconfirmed, empty or ambiguous', async () => {
    await app.interrupt('tip-0001');
    const commands = [
      ['rerun', '--interrupted'],
      ['close', '--yes'],
      ['close', 'account', '--yes'],
      ['close', 'other', '--interrupted', '--yes'],
      ['rerun', '--interrupted', '--scope', '', '--yes'],
      ['rerun', 'account', 'tip-0001', '--effect', 'unseen', '--yes'],
    ];
    const runs = await Promise.all(commands.map((command) => run('keys', ...command)));
    expect(runs.map(({ exitCode }) => exitCode)).toEqual(commands.map(() => 2));
    expect((await app.admin.backlog()).interrupted).toBe(1);
  });

  it('closes only when that is confirmed, and says when an erasure is not whole', async () => {
    expect((await run('keys', 'close', ...operation)).exitCode).toBe(2);
    expect((await run('keys', 'erase', 'account', '--yes')).exitCode).toBe(1);
    expect((await run('keys', 'close', ...operation, '--yes')).exitCode).toBe(0);
    expect(await json('keys', 'erase', 'account', '--yes')).toEqual({ erased: 0, left: 0 });
    expect((await app.post('/transfers', 'transfer-1', ORDER)).status).toBe(410);
  });
});
