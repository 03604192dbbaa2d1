import { ConflictException, Injectable } from '@nestjs/common';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  Completer,
  Idempotency,
  IdempotencyAdmin,
  Inbox,
  OnOutboxMessage,
  Outbox,
  OutboxModule,
  Phases,
  Reaper,
  Relay,
  Resumable,
  type RunOptions,
} from 'payonce';
import { startApp, type TestApp } from '../support/app';
import { createDatabase, HAS_SERVER, type TestDatabase } from '../support/database';
import { until } from '../support/until';

const scope = 'account';
const key = 'tip-1';
const id = { scope, key };
const UNKNOWN = { code: 'idempotency_outcome_unknown' };
const GONE = { code: 'idempotency_answer_not_kept' };

let database: TestDatabase;
let app: TestApp;
let admin: IdempotencyAdmin;
let origin: string;
/** The requests that have reached the provider. */
let charges: number;
let isBroken: boolean;
let script: () => unknown;

const provider = createServer((_, response) => (charges++, response.end()));

@Injectable()
class Handlers {
  @Resumable('script')
  resumably(): unknown {
    return script();
  }

  @OnOutboxMessage('in_transaction', { consumer: 'ledger' })
  inTransaction(): Promise<void> {
    return tip();
  }

  @OnOutboxMessage('alone', { consumer: 'mail', transactional: false })
  alone(): Promise<void> {
    return tip();
  }
}

const start = () =>
  startApp({
    database,
    idempotency: { completer: false, reaper: false },
    imports: [OutboxModule.forRoot({ relay: false, maxAttempts: 1 })],
    providers: [Handlers],
  });

beforeAll(async () => {
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`;
  database = await createDatabase();
  app = await start();
  admin = app.nest.get(IdempotencyAdmin);
  await sql('CREATE TABLE rows (id serial)');
});
afterAll(async () => {
  await app.close();
  await database.close();
  provider.close();
});
beforeEach(async () => {
  await sql(`TRUNCATE idempotency_keys, idempotency_phases, idempotency_marks,
    idempotency_tombstones, idempotency_inbox, rows`);
  [charges, isBroken] = [0, true];
});

const sql = (text: string, values?: unknown[]) => app.dataSource.query(text, values);
const rows = async () => (await sql('TABLE rows')).length;
const write = (on = app) => on.dataSource.query('INSERT INTO rows DEFAULT VALUES');
const charge = async (headers = {}) =>
  void (await (await fetch(`${origin}/charges?card=4242`, { method: 'POST', headers })).text());
const run = (work: () => unknown, options: Partial<RunOptions> = {}, on = app) =>
  on.nest.get(Idempotency).run({ ...id, fingerprint: null, ...options }, work);
const listed = async (filter = {}) =>
  (await admin.list({ only: 'interrupted', ...filter })).items.map((item) => item.key);

function failIfBroken(): void {
  if (isBroken) throw new Error('Ada Lovelace has no address');
}

async function tip(): Promise<void> {
  await charge();
  failIfBroken();
}

async function fail(work: () => unknown, options?: Partial<RunOptions>): Promise<void> {
  await expect(run(async () => (await work(), failIfBroken()), options)).rejects.toThrow();
}

describe('an operation that failed after an effect', () => {
  it('is listed with the kind of that effect, and one that can run again is not', async () => {
    await fail(write, { key: 'wrote' });
    await fail(charge, { key: 'sent' });
    await fail(() => undefined, { key: 'declared', repeatable: false });
    await fail(() => charge({ 'idempotency-key': 'keyed' }), { key: 'keyed' });
    await fail(() => undefined, { key: 'idle' });

    expect((await admin.list({ only: 'interrupted' })).items).toMatchObject([
      { key: 'wrote', state: 'interrupted', effect: 'write', running: false },
      { key: 'sent', effect: `POST ${origin}` },
      { key: 'declared', effect: 'unseen' },
    ]);
    expect(await listed({ only: 'stuck' })).toHaveLength(3);
    expect(await listed({ only: 'parked' })).toEqual([]);
    expect(await admin.backlog()).toMatchObject({ open: 0, parked: 0, interrupted: 3, stuck: 3 });
  });

  it('is listed if the effect came from inside a transaction', async () => {
    await fail(charge, { transactional: true });
    expect(await listed()).toEqual([key]);
  });

  it('shows the text of its error only as content', async () => {
    await fail(charge);
    expect(JSON.stringify([await admin.find(id), await admin.list()])).not.toMatch(/Ada|4242/);
    expect((await admin.content(id))!.error).toBe('Error: Ada Lovelace has no address');
  });

  it('runs again only after "rerun", and then only once', async () => {
    await fail(charge);
    isBroken = false;
    await expect(admin.retry(id)).rejects.toMatchObject({ code: 'interrupted' });
    await expect(run(tip)).rejects.toMatchObject(UNKNOWN);
    expect(await admin.rerun(id)).toEqual({ resumedBy: 'client' });
    await expect(admin.rerun(id)).rejects.toMatchObject({ code: 'not_interrupted' });
    expect([await listed(), charges]).toEqual([[], 1]);

    await run(tip);
    await run(tip);
    expect(charges).toBe(2);
  });

  it('is interrupted anew if its rerun fails too', async () => {
    await fail(charge);
    await admin.rerun(id);
    await fail(charge);
    await expect(run(tip)).rejects.toMatchObject(UNKNOWN);
    expect([await listed(), charges]).toEqual([[key], 2]);
  });

  it('repeats no keyed request whose key is forgotten, until an operator has been shown it', async () => {
    const work = async () => (await charge({ 'idempotency-key': key }), await write());
    await fail(work);
    await sql(`UPDATE idempotency_marks SET marked_at = marked_at - interval '2 days'`);
    expect((await admin.find(id))!.effect).toBe('write');

    await admin.rerun(id);
    await expect(run(work)).rejects.toMatchObject(UNKNOWN);
    expect([(await admin.find(id))!.effect, charges]).toEqual([`POST ${origin}`, 1]);
    await admin.rerun(id);
    await run(work);
    expect(charges).toBe(2);
  });

  it('never runs again once it is closed', async () => {
    await fail(charge);
    await admin.close(id);
    await expect(run(tip)).rejects.toMatchObject(GONE);
    await expect(admin.rerun(id)).rejects.toMatchObject({ code: 'completed' });
    expect([await listed(), charges, await sql('TABLE idempotency_marks')]).toEqual([[], 1, []]);
  });

  it('leaves the list when it expires, and its retries then get 410', async () => {
    await fail(charge);
    await sql('UPDATE idempotency_keys SET expires_at = now()');
    expect(await listed()).toEqual([]);
    await app.nest.get(Reaper).runOnce();
    await expect(run(tip)).rejects.toMatchObject(GONE);
    expect(charges).toBe(1);
  });

  it('loses its error to "erase", and stays interrupted', async () => {
    await fail(charge);
    expect(await admin.erase(scope)).toEqual({ erased: 1, left: 0 });
    expect((await admin.content(id))!.error).toBeNull();
    await expect(run(tip)).rejects.toMatchObject(UNKNOWN);
    expect([await listed(), charges]).toEqual([[key], 1]);
  });

  it('is parked if it has phases, and after "rerun" the completer finishes it', async () => {
    script = async () => (await app.nest.get(Phases).transaction('row', () => write()), tip());
    await fail(() => app.nest.get(Handlers).resumably());
    expect((await admin.list({ only: 'interrupted' })).items).toMatchObject([
      { state: 'parked', effect: `POST ${origin}` },
    ]);
    expect(await admin.backlog()).toMatchObject({ parked: 1, interrupted: 0, stuck: 1 });
    await expect(admin.retry(id)).rejects.toMatchObject({ code: 'interrupted' });

    isBroken = false;
    expect(await admin.rerun(id)).toEqual({ resumedBy: 'completer' });
    await app.nest.get(Completer).runOnce();
    expect(await admin.find(id)).toMatchObject({ state: 'completed', effect: null });
    expect([await rows(), charges]).toEqual([1, 2]);
    await admin.erase(scope);
    expect(await sql('TABLE idempotency_marks')).toEqual([]);
  });
});

describe('deciding in bulk', () => {
  beforeEach(async () => {
    await fail(write, { key: 'wrote' });
    await fail(charge, { key: 'sent' });
    await fail(charge, { key: 'sent elsewhere', scope: 'other' });
  });

  it('takes only the scope and the effect that it is given', async () => {
    expect(await admin.rerunInterrupted({ scope, effect: `POST ${origin}` })).toBe(1);
    expect(await listed()).toEqual(['wrote', 'sent elsewhere']);
    expect(await admin.closeInterrupted({ scope: 'other' })).toBe(1);
    expect(await admin.closeInterrupted()).toBe(1);

    await run(charge, { key: 'sent' });
    await expect(run(write, { key: 'wrote' })).rejects.toMatchObject(GONE);
    expect([charges, await rows()]).toEqual([3, 1]);
  });

  it('does not take a missing scope or effect for all of them', async () => {
    await expect(admin.closeInterrupted({ scope: undefined })).rejects.toMatchObject({
      code: 'idempotency_scope_invalid',
    });
    await expect(admin.rerunInterrupted({ effect: undefined })).rejects.toMatchObject({
      code: 'invalid',
    });
    expect(await listed()).toHaveLength(3);
  });

  it('lets one of two operators decide each', async () => {
    const [rerun, closed] = await Promise.all([admin.rerunInterrupted(), admin.closeInterrupted()]);
    expect([rerun + closed, await listed()]).toEqual([3, []]);
    expect(await sql(`SELECT FROM idempotency_keys WHERE state = 'completed'`)).toHaveLength(
      closed,
    );
  });

  it('pages through each once', async () => {
    const first = await admin.list({ only: 'interrupted', limit: 2 });
    expect(first.items.map((item) => item.key)).toEqual(['wrote', 'sent']);
    expect(await listed({ after: first.next })).toEqual(['sent elsewhere']);
  });
});

describe('a paused operation', () => {
  const pay = () => run(() => app.nest.get(Handlers).resumably());
  beforeEach(async () => {
    const phases = app.nest.get(Phases);
    script = async () => {
      await phases.transaction('row', () => write());
      if (isBroken) throw new ConflictException('Out of stock');
      await phases.call('charge', ({ key }) => charge({ 'idempotency-key': key }));
    };
    await expect(pay()).rejects.toMatchObject({ status: 409 });
    isBroken = false;
  });

  it('needs no operator, and no operator can have it charge behind its client', async () => {
    expect(await admin.find(id)).toMatchObject({ state: 'open', paused: true, resumeAt: null });
    expect([(await admin.list()).items, (await admin.backlog()).open]).toEqual([[], 0]);
    await expect(admin.retry(id)).rejects.toMatchObject({ code: 'paused' });
    expect([await app.nest.get(Completer).runOnce(), charges]).toEqual([0, 0]);

    await pay();
    expect([await rows(), charges]).toEqual([1, 1]);
  });

  it.each([
    ['closed', () => admin.close(id)],
    ['erased', () => admin.erase(scope)],
  ])('can be %s, and then does not start over', async (_, end) => {
    await end();
    expect(await admin.content(id)).toMatchObject({ arguments: null, results: {}, error: null });
    await expect(pay()).rejects.toMatchObject(GONE);
    expect([await rows(), charges]).toEqual([1, 0]);
  });
});

// The embedded database has one transaction at a time, so it watches no event's handler.
(HAS_SERVER ? describe : describe.skip)('with a server', () => {
  describe('an operation whose owner has died after its effect', () => {
    let other: TestApp;
    let wake: () => Promise<unknown>;
    beforeAll(async () => void (other = await start()));
    afterAll(() => other.close());
    afterEach(() => wake());
    beforeEach(async () => {
      const { promise, resolve } = Promise.withResolvers<void>();
      const work = async () => (await write(other), await promise, await charge());
      const ended = run(work, {}, other).catch((error: unknown) => error);
      wake = () => (resolve(), ended);
      await until(rows);
    });
    const lapse = () => sql('UPDATE idempotency_keys SET lease_until = now()');

    it('is listed from when its lease lapses, though nobody retries', async () => {
      expect([await listed(), await admin.closeInterrupted()]).toEqual([[], 0]);
      await expect(admin.rerun(id)).rejects.toMatchObject({ code: 'in_use' });
      await lapse();
      expect((await admin.list({ only: 'stuck' })).items).toMatchObject([
        { key, state: 'interrupted', effect: 'write', attempts: 1 },
      ]);
      expect((await admin.backlog()).interrupted).toBe(1);
    });

    it('saves no answer if it wakes after it was closed', async () => {
      await lapse();
      await admin.close(id);
      expect(await wake()).toMatchObject({ code: 'idempotency_key_in_use' });
      await expect(run(tip)).rejects.toMatchObject(GONE);
    });

    it('runs again after "rerun"', async () => {
      await lapse();
      await admin.rerun(id);
      expect(await run(() => 'again')).toBe('again');
    });
  });

  describe("an event's handler that failed after a request", () => {
    const event = { consumer: 'webhooks', scope: 'm'.repeat(255), id: 'evt_1' };
    const receive = () => app.nest.get(Inbox).once(event, tip);

    it.each([
      ['rerun', { duplicate: false }, 2],
      ['close', { duplicate: true }, 1],
    ] as const)('is listed in its inbox scope, and obeys "%s"', async (decide, result, total) => {
      await expect(receive()).rejects.toThrow();
      isBroken = false;
      await expect(receive()).rejects.toMatchObject(UNKNOWN);
      const [operation] = (await admin.list({ only: 'interrupted' })).items;
      expect(operation).toMatchObject({ scope: `inbox:webhooks:${event.scope}`, key: 'evt_1' });

      await admin[decide](operation);
      expect([await receive(), await receive()]).toEqual([result, { duplicate: true }]);
      expect(charges).toBe(total);
    });

    it.each([
      ['in_transaction', 'inbox:ledger', 'rerun', 2],
      ['in_transaction', 'inbox:ledger', 'close', 1],
      ['alone', 'outbox:mail', 'rerun', 2],
      ['alone', 'outbox:mail', 'close', 1],
    ] as const)('lets a message "%s" in %s go after "%s"', async (topic, scope, decide, total) => {
      const relay = () => until(async () => !(await app.nest.get(Relay).runOnce()));
      await app.dataSource.transaction(() => app.nest.get(Outbox).add({ topic, payload: {} }));
      await relay();
      const [letter] = (await admin.deadLetters.list()).items;
      expect(await listed({ scope })).toEqual([letter.id]);

      isBroken = false;
      await admin[decide]({ scope, key: letter.id });
      await admin.deadLetters.retry(letter.id);
      await relay();
      expect([charges, await admin.outboxBacklog()]).toEqual([total, { lagMs: 0, deadLetters: 0 }]);
    });
  });

  it('lists and counts without reading the finished keys', async () => {
    await fail(charge);
    await sql(`INSERT INTO idempotency_keys (scope, key, created_at, expires_at, owner, attempts, state, fingerprint, answer)
      SELECT scope, n, created_at, expires_at, owner, 1, 'completed', fingerprint, '\\x00'
      FROM idempotency_keys, generate_series(1, 30000) n`);
    await sql('ANALYZE idempotency_keys, idempotency_marks');
    // A session reports its statistics at the latest when it ends.
    const keysRead = async (work: (admin: IdempotencyAdmin) => unknown): Promise<number> => {
      await app.close();
      app = await start();
      await work(app.nest.get(IdempotencyAdmin));
      await app.close();
      app = await start();
      const [{ count }] = await sql(`SELECT seq_tup_read + idx_tup_fetch AS count
        FROM pg_stat_user_tables WHERE relname = 'idempotency_keys'`);
      return Number(count);
    };

    const before = await keysRead(() => undefined);
    const after = await keysRead(async (own) => {
      for (const filter of [{}, { only: 'interrupted' }, { only: 'stuck', scope }] as const) {
        expect((await own.list(filter)).items).toHaveLength(1);
      }
      await own.backlog();
    });
    admin = app.nest.get(IdempotencyAdmin);
    expect(after - before).toBeGreaterThan(0);
    expect(after - before).toBeLessThan(100);
  });
});
