import fc from 'fast-check';
import { createDatabase, HAS_SERVER, type TestDatabase } from '../support/database';
import { until } from '../support/until';
import { ORDER, startTransfers, type TransfersApp } from './transfers';

const scope = 'account';
const key = 'transfer-1';
const id = { scope, key };
const FOUND = { status: 'found', result: { id: 'tr_1' } } as const;

let database: TestDatabase;
let app: TransfersApp;

beforeAll(async () => {
  database = await createDatabase();
  app = await startTransfers({ database });
});
afterAll(async () => {
  await app.close();
  await database.close();
});
beforeEach(async () => {
  await sql('TRUNCATE idempotency_keys, idempotency_phases, idempotency_marks, transfers');
  Object.assign(app.bank, { ledger: [], fault: undefined, gate: undefined, timeoutMs: 60_000 });
  app.bank.settleMs = undefined;
});

const sql = (text: string, values?: unknown[]) => app.dataSource.query(text, values);
const send = (path = '/transfers') => app.post(path, key, ORDER);
const ageSends = () =>
  sql(`UPDATE idempotency_phases SET recorded_at = recorded_at - interval '1h'`);

/** Holds a request at the bank, and returns the function that lets it go on. */
async function hold(on = app) {
  const gate = Promise.withResolvers<void>();
  on.bank.gate = gate.promise;
  const response = on.post('/transfers', key, ORDER);
  await until(async () => (await app.admin.find(id))?.phases.length === 2);
  return () => (gate.resolve(), response);
}

describe('looking an operation up', () => {
  it('shows its phases, the key that the provider got and the last error, but no content', async () => {
    await app.park(key);
    const found = await app.admin.find(id);
    expect(found).toMatchObject({
      state: 'parked',
      running: false,
      answered: false,
      attempts: 2,
      entry: 'transfer',
      lastError: expect.stringContaining('forgotten the key'),
      phases: [
        { name: 'opened', kind: 'transaction', status: 'done', providerKey: null },
        { name: 'send', status: 'unknown', sends: 1, providerKey: app.bank.ledger[0].key },
      ],
    });
    expect(JSON.stringify(found)).not.toContain(ORDER.to);
  });

  it('gives the content when asked for it', async () => {
    await app.park(key);
    expect(await app.admin.content(id)).toEqual({
      answer: null,
      arguments: [ORDER],
      results: { opened: { id: expect.any(Number), payee: ORDER.to } },
      error: expect.stringContaining('forgotten the key'),
    });
  });

  it('follows a request from running to answered', async () => {
    const finish = await hold();
    expect(await app.admin.find(id)).toMatchObject({ state: 'open', running: true });
    const body = Buffer.from(await (await finish()).arrayBuffer());
    expect(await app.admin.find(id)).toMatchObject({
      state: 'completed',
      answered: true,
      phases: [],
    });
    expect((await app.admin.content(id))!.answer).toMatchObject({ status: 201, body });
  });

  it('finds nothing under another scope, or under a key that no request could have', async () => {
    await send();
    for (const name of [
      { scope: 7, key },
      { scope, key: 'a\0b' },
      { scope, key: "' OR ''='" },
    ]) {
      expect(await app.admin.find(name)).toBeUndefined();
    }
  });

  it('refuses a missing scope, so that a status endpoint cannot show all scopes by mistake', async () => {
    const refusal = { code: 'idempotency_scope_invalid' };
    await expect(app.admin.find({ scope: undefined as any, key })).rejects.toMatchObject(refusal);
    await expect(app.admin.list({ scope: undefined })).rejects.toMatchObject(refusal);
  });
});

describe('listing', () => {
  it('tells parked, stuck and merely open operations apart', async () => {
    await app.park('parked-1');
    await app.post('/transfers', 'finished', ORDER);
    app.bank.fault = 'lose_response';
    await app.post('/transfers', 'open-old', ORDER);
    await app.post('/transfers', 'open-new', ORDER, { headers: { 'x-account': 'other' } });
    await sql(
      `UPDATE idempotency_keys SET open_since = now() - interval '1h' WHERE key = 'open-old'`,
    );

    const keys = async (filter: object) => (await app.admin.list(filter)).items.map((o) => o.key);
    expect(await keys({})).toEqual(['open-old', 'parked-1', 'open-new']);
    expect(await keys({ only: 'stuck' })).toEqual(['open-old', 'parked-1']);
    expect(await keys({ only: 'parked' })).toEqual(['parked-1']);
    expect(await keys({ scope: 'other' })).toEqual(['open-new']);
    const { oldestOpenMs, ...counts } = await app.admin.backlog();
    expect(counts).toEqual({ open: 2, parked: 1, interrupted: 0, stuck: 2 });
    expect(Math.floor(oldestOpenMs / 3_600_000)).toBe(1);
  });

  it('pages through each operation once, also where many began in the same microsecond', async () => {
    const rows = fc.array(fc.tuple(fc.nat(3), fc.constantFrom('a', 'B', 'é')), { maxLength: 20 });
    const property = fc.asyncProperty(rows, fc.integer({ min: 1, max: 6 }), async (all, limit) => {
      await sql('TRUNCATE idempotency_keys');
      await sql(
        `INSERT INTO idempotency_keys (scope, key, open_since, created_at, owner, attempts, state, fingerprint)
         SELECT scope, n, now() + micros * interval '1 microsecond', now(), gen_random_uuid(), 1, 'parked', ''
         FROM unnest($1::int[], $2::text[]) WITH ORDINALITY AS a (micros, scope, n)`,
        [all.map(([micros]) => micros), all.map(([, owner]) => owner)],
      );
      const seen: number[] = [];
      let after: string | undefined;
      do {
        const page = await app.admin.list({ limit, after });
        seen.push(...page.items.map((item) => Number(item.key)));
        after = page.next ?? undefined;
      } while (after);
      expect(seen.sort((a, b) => a - b)).toEqual(all.map((_, index) => index + 1));
    });
    await fc.assert(property, { seed: 6, numRuns: 20 });
  });

  it.each([{ limit: 0 }, { limit: 1001 }, { after: 'nonsense' }, { only: 'constructor' }])(
    'refuses %j',
    (request) => expect(app.admin.list(request as any)).rejects.toMatchObject({ code: 'invalid' }),
  );
});

describe('resolving an unknown call', () => {
  it('completes the operation with the result that was found, and sends nothing', async () => {
    await app.park(key);
    expect(await app.admin.resolve(id, 'send', FOUND)).toEqual({ resumedBy: 'completer' });
    expect(await app.completer.runOnce()).toBe(1);

    expect(await app.booked()).toEqual(['tr_1']);
    expect(await (await send()).json()).toEqual({ to: ORDER.to, bankId: 'tr_1' });
    expect(app.bank.ledger).toHaveLength(1);
  });

  it('sends a call that was never made once more, with the same key', async () => {
    await app.park(key, 'lose_request');
    await ageSends();
    await app.admin.resolve(id, 'send', { status: 'never_made' });
    const [, call] = (await app.admin.find(id))!.phases;
    expect(call.status).toBe('never_made');
    await app.completer.runOnce();

    expect(app.bank.ledger).toEqual([{ id: 'tr_1', key: call.providerKey, to: ORDER.to }]);
    expect(await app.booked()).toEqual(['tr_1']);
  });

  it('does not let "never made" cover a send that comes after it', async () => {
    await app.park(key, 'lose_request');
    await ageSends();
    await app.admin.resolve(id, 'send', { status: 'never_made' });
    app.bank.fault = 'lose_response';
    await app.completer.runOnce();
    await send();
    expect(await app.admin.find(id)).toMatchObject({
      state: 'parked',
      phases: [{}, { status: 'unknown', sends: 2 }],
    });
    expect(app.bank.ledger).toHaveLength(1);
  });

  it('refuses "never made" while the send may still be on its way', async () => {
    await app.park(key, 'lose_request');
    await expect(app.admin.resolve(id, 'send', { status: 'never_made' })).rejects.toMatchObject({
      code: 'too_early',
    });
    expect(await app.admin.find(id)).toMatchObject({
      state: 'parked',
      running: false,
      lastError: expect.stringContaining('forgotten the key'),
      phases: [{}, { status: 'unknown' }],
    });
  });

  it.each([
    ['an hour', 3_600_000, 61],
    ['not set', undefined, 6],
  ])('refuses "never made" for as long as a settleMs that is %s', async (_, settleMs, minutes) => {
    const resolveAfter = async (age: number) => {
      await sql(`UPDATE idempotency_phases SET recorded_at = now() - $1 * interval '1 min'`, [age]);
      return app.admin.resolve(id, 'send', { status: 'never_made' });
    };
    app.bank.settleMs = settleMs;
    await app.park(key, 'lose_request');
    await expect(resolveAfter(minutes - 0.5)).rejects.toMatchObject({ code: 'too_early' });
    expect(await resolveAfter(minutes)).toEqual({ resumedBy: 'completer' });
  });

  it('says that only the client can resume an operation without an entry', async () => {
    await app.park(key, 'lose_response', '/transfers-without-entry');
    await expect(app.admin.retry(id)).rejects.toMatchObject({ code: 'no_entry' });
    expect(await app.admin.resolve(id, 'send', FOUND)).toEqual({ resumedBy: 'client' });
    expect(await app.completer.runOnce()).toBe(0);

    expect((await send('/transfers-without-entry')).status).toBe(201);
    expect(app.bank.ledger).toHaveLength(1);
  });

  it.each([
    ['a transaction', 'opened', FOUND, 'not_unknown'],
    ['a phase that is not recorded', 'sned', FOUND, 'not_unknown'],
    ['a result that is not data', 'send', { status: 'found', result: new Map() }, 'invalid'],
    ['a finding without a result', 'send', { status: 'found' }, 'invalid'],
    ['a misspelt status', 'send', { status: 'fuond', result: 1 }, 'invalid'],
  ])('refuses %s, and disturbs nothing', async (_, phase, resolution, code) => {
    await app.park(key);
    const before = await app.admin.find(id);
    await expect(app.admin.resolve(id, phase, resolution as any)).rejects.toMatchObject({ code });
    expect(await app.admin.find(id)).toEqual(before);
  });

  it('lets one of several operators decide', async () => {
    await app.park(key);
    const tries = await Promise.allSettled(
      [0, 1, 2, 3].map((n) =>
        app.admin.resolve(id, 'send', { ...FOUND, result: { id: `by_${n}` } }),
      ),
    );
    const winners = tries.flatMap(({ status }, n) => (status === 'fulfilled' ? [`by_${n}`] : []));
    await app.completer.runOnce();
    expect(winners).toHaveLength(1);
    expect(await app.booked()).toEqual(winners);
  });
});

describe('retrying', () => {
  it('reopens an operation that was parked for its age, and the completer finishes it', async () => {
    await sql('ALTER TABLE transfers ADD CONSTRAINT broken CHECK (bank_id IS NULL)');
    await send();
    await sql(
      `UPDATE idempotency_keys SET open_since = now() - interval '3 days', resume_at = now()`,
    );
    await app.completer.runOnce();
    await sql('ALTER TABLE transfers DROP CONSTRAINT broken');
    expect((await app.admin.find(id))!.state).toBe('parked');

    await app.admin.retry(id);
    await app.completer.runOnce();
    expect((await app.admin.find(id))!.state).toBe('completed');
    expect(await app.booked()).toEqual(['tr_1']);
  });

  it('never repeats an unknown call blindly', async () => {
    await app.park(key);
    await app.admin.retry(id);
    expect(await app.completer.runOnce()).toBe(1);
    expect((await app.admin.find(id))!.state).toBe('parked');
    expect(app.bank.ledger).toHaveLength(1);
  });

  it('refuses an operation that is completed or does not exist', async () => {
    await expect(app.admin.retry(id)).rejects.toMatchObject({ code: 'not_found' });
    await send();
    await expect(app.admin.retry(id)).rejects.toMatchObject({ code: 'completed' });
  });
});

describe('closing', () => {
  it('takes an operation off the list for good, and its retries get 410', async () => {
    await app.park(key);
    await app.admin.close(id);
    expect((await app.admin.list()).items).toEqual([]);
    expect(await app.admin.find(id)).toMatchObject({ expiresAt: expect.any(Date), phases: [] });
    expect((await send()).status).toBe(410);
    expect(app.bank.ledger).toHaveLength(1);
  });
});

(HAS_SERVER ? describe : describe.skip)('with an owner in another instance', () => {
  let other: TransfersApp;
  beforeAll(async () => void (other = await startTransfers({ database })));
  afterAll(() => other.close());

  it('changes nothing while its lease lives', async () => {
    const finish = await hold(other);
    const refusal = { code: 'in_use' };
    await expect(app.admin.retry(id)).rejects.toMatchObject(refusal);
    await expect(app.admin.resolve(id, 'send', FOUND)).rejects.toMatchObject(refusal);
    await expect(app.admin.close(id)).rejects.toMatchObject(refusal);
    expect(await app.admin.erase(scope)).toEqual({ erased: 0, left: 1 });
    expect((await finish()).status).toBe(201);
  });

  it('fences it once its lease has lapsed', async () => {
    const finish = await hold(other);
    await sql('UPDATE idempotency_keys SET lease_until = now()');
    await app.admin.resolve(id, 'send', { status: 'found', result: { id: 'by_operator' } });
    expect((await finish()).status).toBe(503);
    await app.completer.runOnce();
    expect(await app.booked()).toEqual(['by_operator']);
  });
});

describe('erasing a scope', () => {
  const mentions = async () => {
    const [{ count }] = await sql(
      `SELECT count(*)::int FROM (
         SELECT answer FROM idempotency_keys UNION ALL SELECT arguments FROM idempotency_keys
         UNION ALL SELECT content FROM idempotency_phases
       ) AS stored (bytes) WHERE position($1::bytea IN bytes) > 0`,
      [Buffer.from(ORDER.to)],
    );
    return count;
  };

  it('removes answers, while their keys go on refusing duplicates', async () => {
    const elsewhere = { headers: { 'x-account': 'other' } };
    await send();
    await app.post('/transfers', key, ORDER, elsewhere);
    expect(await app.admin.erase(scope)).toEqual({ erased: 1, left: 0 });

    expect(await mentions()).toBe(1);
    expect((await send()).status).toBe(410);
    expect((await app.post('/transfers', key, { to: 'another' })).status).toBe(422);
    expect((await app.post('/transfers', key, ORDER, elsewhere)).status).toBe(201);
    expect(app.bank.ledger).toHaveLength(2);
    expect(await app.admin.erase(scope)).toEqual({ erased: 0, left: 0 });
  });

  it('leaves an unfinished operation whole, and erases it once the completer is done', async () => {
    await app.park(key);
    expect(await app.admin.erase(scope)).toEqual({ erased: 0, left: 1 });
    await app.admin.resolve(id, 'send', FOUND);
    await app.completer.runOnce();
    expect(await mentions()).toBe(2);

    expect(await app.admin.erase(scope)).toEqual({ erased: 1, left: 0 });
    expect(await mentions()).toBe(0);
    expect((await send()).status).toBe(410);
    expect(await app.booked()).toEqual(['tr_1']);
  });

  it('removes the error of a failed attempt, whose retry still runs', async () => {
    await sql('ALTER TABLE transfers ADD CONSTRAINT broken CHECK (payee IS NULL)');
    await send();
    await sql('ALTER TABLE transfers DROP CONSTRAINT broken');
    expect(await app.admin.erase(scope)).toEqual({ erased: 1, left: 0 });
    expect((await app.admin.find(id))!.lastError).toBeNull();
    expect((await send()).status).toBe(201);
  });

  it('gets through a scope of many batches', async () => {
    await send();
    await sql(
      `INSERT INTO idempotency_keys (scope, key, created_at, expires_at, owner, attempts, state, fingerprint, answer)
       SELECT scope, n, created_at, expires_at, owner, attempts, state, fingerprint, answer
       FROM idempotency_keys, generate_series(1, 2500) n`,
    );
    expect(await app.admin.erase(scope)).toEqual({ erased: 2501, left: 0 });
    expect(await mentions()).toBe(0);
  });
});
