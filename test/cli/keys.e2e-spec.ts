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
    await sql('TRUNCATE idempotency_keys, idempotency_phases, transfers');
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

  it('closes only when that is confirmed, and says when an erasure is not whole', async () => {
    expect((await run('keys', 'close', ...operation)).exitCode).toBe(2);
    expect((await run('keys', 'erase', 'account', '--yes')).exitCode).toBe(1);
    expect((await run('keys', 'close', ...operation, '--yes')).exitCode).toBe(0);
    expect(await json('keys', 'erase', 'account', '--yes')).toEqual({ erased: 0, left: 0 });
    expect((await app.post('/transfers', 'transfer-1', ORDER)).status).toBe(410);
  });
});
