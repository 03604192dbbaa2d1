import { NotFoundException } from '@nestjs/common';
import { failureOf, useRig } from './rig';

const rig = useRig();

describe('Idempotency.run', () => {
  it.each([[{ at: new Date(1), total: 5n }], [undefined], [null], [0], [false]])(
    'runs once, and gives every caller %p',
    async (value) => {
      const job = () => rig.run(() => rig.write('ran').then(() => value));
      expect([await job(), await job()]).toStrictEqual([value, value]);
      expect(await rig.effects()).toEqual(['ran']);
    },
  );

  it('refuses a duplicate while it runs, unless that one waits', async () => {
    let patient!: Promise<string>;
    await rig.run(async () => {
      patient = rig.run(() => 'second', { waitMs: 30_000 });
      expect((await failureOf(rig.run(() => 'third'))).code).toBe('idempotency_key_in_use');
      return 'first';
    });
    expect(await patient).toBe('first');
  });

  it('refuses another fingerprint, and keeps scopes apart', async () => {
    await rig.run(() => 'first', { fingerprint: { a: 1, b: 2 } });
    expect(await rig.run(() => 'again', { fingerprint: { b: 2, a: 1 } })).toBe('first');
    expect(await rig.run(() => 'theirs', { scope: 7 })).toBe('theirs');
    expect((await failureOf(rig.run(() => 0, { fingerprint: { a: 2 } }))).code).toBe(
      'idempotency_key_reused',
    );
  });

  it('runs again after an ordinary error, and repeats a final one', async () => {
    await rig.interrupt(() => undefined);
    await failureOf(rig.run(() => Promise.reject(new NotFoundException('No such invoice'))));
    await expect(rig.run(() => 0)).rejects.toMatchObject({
      status: 404,
      message: 'No such invoice',
    });
  });

  it('repeats an ordinary error that saveIf accepts', async () => {
    await failureOf(rig.run(() => Promise.reject(new RangeError('Bad')), { saveIf: () => true }));
    await expect(rig.run(() => 0)).rejects.toMatchObject({ name: 'RangeError', message: 'Bad' });
  });

  it('returns a value that it cannot keep, and then refuses to run again', async () => {
    expect(await rig.run(() => new Set([1]))).toEqual(new Set([1]));
    expect((await failureOf(rig.run(() => 0))).code).toBe('idempotency_answer_not_kept');
  });

  it('commits the writes of a transactional job with its answer', async () => {
    await rig.interrupt(() => rig.write('undone'), { transactional: true });
    await rig.run(() => rig.write('kept'), { transactional: true });
    expect(await rig.run(() => rig.write('again'))).toBe('kept');
    expect(await rig.effects()).toEqual(['kept']);
  });

  it('can run inside another operation, with phases of its own', async () => {
    const key = `${rig.key}:inner`;
    await rig.run(async () => {
      await rig.step('created');
      await rig.phases.call('batch', () => rig.run(() => rig.step('created', key), { key }));
    });
    expect([await rig.effects(), await rig.effects(key)]).toEqual([['created'], ['created']]);
  });

  it('is refused inside a transaction', async () => {
    const inner = () => rig.run(() => rig.write('ran'), { key: 'inner' });
    const message = 'An operation was started inside an open transaction';
    await expect(rig.dataSource.transaction(inner)).rejects.toThrow(message);
    await expect(rig.run(() => rig.phases.transaction('outer', inner))).rejects.toThrow(message);
    expect(await rig.operation('inner')).toBeUndefined();
  });

  it.each<[object, string]>([
    [{ key: undefined }, 'needs an idempotency key in the option "key"'],
    [{ key: 'x'.repeat(256) }, 'has 256 characters'],
    [{ scope: '' }, 'is empty'],
    [{ leaseMs: 0 }, 'The option "leaseMs" of Idempotency.run must be'],
    [{ lease: 1 }, 'Idempotency.run has no option "lease"'],
  ])('says what is wrong with its options (%#)', async (options, message) => {
    expect((await failureOf(rig.run(() => rig.write('ran'), options))).reason).toContain(message);
    expect(await rig.effects()).toEqual([]);
  });
});

describe('two jobs with one key and no fingerprint', () => {
  const jobs = { bill: () => rig.write('billed'), remind: () => rig.write('reminded') };
  const none = { fingerprint: undefined };

  it('never get each other’s value', async () => {
    await rig.run(() => jobs.bill(), none);
    expect(await failureOf(rig.run(() => jobs.remind(), none))).toMatchObject({
      code: 'idempotency_key_reused',
      reason: expect.stringContaining('Give each job its own keys'),
    });
    expect(await rig.run(async () => await jobs.bill(), none)).toBe('billed');
    expect(await rig.effects()).toEqual(['billed']);
  });

  it('are told apart when they are passed by name', async () => {
    const { bill, remind } = jobs;
    await rig.run(bill, none);
    expect((await failureOf(rig.run(remind, none))).code).toBe('idempotency_key_reused');
  });

  it('are told apart by the plain functions that they call', async () => {
    const { bill, remind } = jobs;
    await rig.run(() => bill().then(String), none);
    const other = rig.run(() => remind().then(String), none);
    expect((await failureOf(other)).code).toBe('idempotency_key_reused');
  });

  it('replay a key that 0.1.0 stored', async () => {
    await rig.run(() => jobs.bill(), none);
    await rig.dataSource.query('UPDATE idempotency_keys SET variant = NULL');
    expect(await rig.run(() => jobs.remind(), none)).toBe('billed');
  });
});
