import { payonce } from '../cli/payonce';
import { createDatabase, HAS_SERVER, type TestDatabase } from '../support/database';
import { addMail, relay, WITH_MAILER } from './mailer';
import { startTransfers, type TransfersApp } from './transfers';

let database: TestDatabase;
let app: TransfersApp;
let ada: string;
let bob: string;

beforeAll(async () => {
  database = await createDatabase();
  app = await startTransfers({ database, ...WITH_MAILER });
});
afterAll(async () => {
  await app.close();
  await database.close();
});
beforeEach(async () => {
  await app.dataSource.query('TRUNCATE idempotency_outbox');
  ada = await addMail(app, 'ada@example.com', 'order-1');
  bob = await addMail(app, 'bob@example.com');
  await relay(app, { broken: true });
});

describe('dead letters', () => {
  it('are listed page by page, without their content', async () => {
    const first = await app.admin.deadLetters.list({ limit: 1 });
    expect(first.items).toMatchObject([
      { id: ada, lastError: 'The consumer "mailer" failed with Error.' },
    ]);
    expect(JSON.stringify(first)).not.toContain('example.com');
    expect(await app.admin.deadLetters.list({ after: first.next! })).toMatchObject({
      items: [{ id: bob }],
      next: null,
    });
    expect((await app.admin.outboxBacklog()).deadLetters).toBe(2);
  });

  it('show an error that 0.1.0 stored only as content', async () => {
    await app.dataSource.query(`UPDATE idempotency_outbox SET last_error = 'Error: Ada Lovelace'`);
    expect(JSON.stringify(await app.admin.deadLetters.list())).not.toContain('Lovelace');
    expect((await app.admin.deadLetters.content(ada))?.error).toBe('Error: Ada Lovelace');
  });

  it('are sent again once, ahead of what waited behind them', async () => {
    await addMail(app, 'later@example.com', 'order-1');
    await app.admin.deadLetters.retry(ada);
    await expect(app.admin.deadLetters.retry(ada)).rejects.toMatchObject({ code: 'not_found' });
    expect(await relay(app)).toEqual(['ada@example.com', 'later@example.com']);
  });

  it('let their key move on when they are discarded, which a waiting message cannot be', async () => {
    const later = await addMail(app, 'later@example.com', 'order-1');
    await expect(app.admin.deadLetters.discard(later)).rejects.toMatchObject({ code: 'not_found' });
    await app.admin.deadLetters.discard(ada);
    expect(await relay(app)).toEqual(['later@example.com']);
  });
});

(HAS_SERVER ? describe : describe.skip)('payonce outbox', () => {
  const run = (...command: string[]) =>
    payonce({ DATABASE_URL: database.url }, 'outbox', ...command);

  it('lists and shows dead letters, with content only on request', async () => {
    expect((await run('list', '--dead')).stdout).toMatch(new RegExp(`${ada} +mail +order-1 `));
    expect((await run('show', ada)).stdout).not.toMatch(/ada@|template/);
    expect((await run('show', ada, '--content')).stdout).toMatch(
      /"to": "ada@example.com".*No such template/s,
    );
  });

  it('retries one or all, but never all by mistake', async () => {
    expect((await run('retry')).exitCode).toBe(2);
    expect((await run('retry', '')).exitCode).toBe(1);
    await run('retry', ada);
    expect(await relay(app)).toEqual(['ada@example.com']);
    expect(JSON.parse((await run('retry', '--all', '--json')).stdout)).toEqual({ retried: 1 });
    expect(await relay(app)).toEqual(['bob@example.com']);
  });

  it('lists consumers, and retires only one that does not run', async () => {
    await app.dataSource.query(`SELECT idempotency_outbox_register('{gone}', '{mail}', 0)`);
    await addMail(app, 'eve@example.com');
    expect(await relay(app)).toEqual(['eve@example.com']);
    expect((await run('consumers')).stdout).toMatch(/gone +mail +no +1 .*\nmailer +mail +yes +0 /);
    expect((await run('retire', 'mailer', '--yes')).stderr).toContain('still runs');
    expect((await run('retire', 'gone')).exitCode).toBe(2);
    expect((await run('retire', 'gone', '--yes')).stdout).toContain('never got: 1');
    expect((await run('consumers')).stdout).not.toContain('gone');
  });

  it('discards one', async () => {
    await run('discard', ada, '--yes');
    expect((await app.admin.deadLetters.list()).items).toMatchObject([{ id: bob }]);
  });
});
