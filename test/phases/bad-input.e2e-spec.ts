import { Completer } from 'payonce';
import { Provider } from './provider';
import { failureOf, useRig } from './rig';

const MIB = 1024 * 1024;

const rig = useRig();

const returning = (result: unknown) =>
  rig.run(async () => {
    await rig.phases.transaction('made', () => rig.write('made').then(() => result));
  });
const nest = (depth: number): unknown => (depth === 0 ? 0 : [nest(depth - 1)]);

describe('a result', () => {
  it.each([
    ['1 MiB', 'x'.repeat(MIB - 3)],
    ['100 levels', nest(100)],
  ])('of %s is recorded', async (_, result) => {
    await returning(result);
    expect(await rig.effects()).toEqual(['made']);
  });

  it.each([
    ['a byte more', 'x'.repeat(MIB - 2), 'larger than 1048576 bytes: store the data'],
    ['a level more', nest(101), 'nested more than 100 deep'],
    ['a function', { then: 1, pay() {} }, 'value.pay is a function'],
  ])('with %s rolls its transaction back, and is never saved', async (_, result, problem) => {
    const { reason } = await failureOf(returning(result));
    expect(reason).toContain('The result of phase "made" cannot be recorded');
    expect(reason).toContain(problem);
    expect(await rig.effects()).toEqual([]);

    await returning('corrected');
    expect(await rig.effects()).toEqual(['made']);
  });

  it('of a call is kept though a part of it cannot be recorded', async () => {
    const provider = new Provider();
    const { charge } = await rig.run(async () => {
      const answer = await rig.phases.call('charge', (context) => ({
        charge: provider.charge(context),
        pending: Promise.resolve(),
      }));
      expect(() => answer.pending).toThrow('value.pending was left out of the record');
      return answer;
    });
    expect([charge]).toEqual(provider.ledger);
  });
});

it('takes a thousand phases, resumes them, and refuses one more', async () => {
  const work = jest.fn();
  const items = async (count: number) => {
    for (let item = 1; item <= count; item++) await rig.phases.transaction(`item:${item}`, work);
  };
  await expect(rig.run(() => items(1001))).rejects.toThrow(
    'Phase "item:1001" is past the limit of 1000 phases',
  );
  expect(await rig.operation()).toMatchObject({ state: 'parked', attempts: 1 });
  await rig.run(() => items(1000));
  expect(work).toHaveBeenCalledTimes(1000);
});

describe('a name', () => {
  it.each(['x'.repeat(200), '😀'.repeat(200), `'); DROP TABLE effects; --`, '__proto__'])(
    'is only text (%#)',
    async (name) => {
      await rig.interrupt(() => rig.step(name));
      await rig.run(() => rig.step(name));
      expect(await rig.effects()).toEqual([name]);
    },
  );

  it.each(['', 'x'.repeat(201), 'a\0b', 'a\nb', '\ud800', 7, undefined, Symbol()])(
    'is refused if it cannot be stored as it is (%#)',
    async (name: any) => {
      await expect(rig.run(() => rig.step(name))).rejects.toThrow('text of 1 to 200 characters');
    },
  );
});

describe('wrong arguments to a phase', () => {
  it.each<['call' | 'transaction', any, any, string]>([
    ['call', jest.fn(), { timeoutMs: 0 }, 'The option "timeoutMs" of phase "pay" must be'],
    ['call', jest.fn(), { inquiry: jest.fn() }, 'phase "pay" has no option "inquiry"'],
    ['transaction', jest.fn(), { isolation: 'serializable' }, `or 'SERIALIZABLE'`],
    ['call', Promise.resolve(), {}, 'Phase "pay" needs a function'],
    ['transaction', undefined, {}, 'Phase "pay" needs a function'],
  ])('are named, record nothing and are never saved (%#)', async (kind, work, options, message) => {
    const attempt = rig.run(() => rig.phases[kind]('pay', work, options), { saveIf: () => true });
    await expect(attempt).rejects.toThrow(message);
    expect(await rig.records()).toEqual([]);
    expect(await rig.operation()).toMatchObject({ answer: null });
  });
});

describe.each(['a retry', 'the completer'])('a damaged record, found by %s,', (finder) => {
  const record = (name: string, content: string) =>
    `UPDATE idempotency_phases SET ${content} WHERE key = $1 AND name = '${name}'`;

  it.each([
    ['cut off', record('created', 'content = substr(content, 1, 4)')],
    ['erased', record('created', 'content = NULL')],
    ['of a later format', record('created', 'content = set_byte(content, 0, 99)')],
    ['of an unknown kind', record('created', `kind = 'later'`)],
    ['of a lost class', record('created', `content = '\\001{"$":"class","name":"Gone","v":{}}'`)],
    ['of a send', record('charge', `content = 'noise'`)],
    ['of a send without its key', record('charge', `content = '\\001{}'`)],
    ['of the arguments', `UPDATE idempotency_keys SET arguments = 'noise' WHERE key = $1`],
  ])('parks the operation and runs nothing afresh: %s', async (_, damage) => {
    const provider = new Provider().fail('lose response');
    const pay = () =>
      rig.runResumable(() =>
        rig.step('created').then(() => rig.phases.call('charge', provider.charge)),
      );
    await failureOf(pay());
    await rig.dataSource.query(damage, [rig.key]);

    await rig.age(60_000);
    if (finder === 'the completer') await rig.get(Completer).runOnce();
    else expect((await failureOf(pay())).code).toBe('idempotency_outcome_unknown');
    expect(await rig.operation()).toMatchObject({ state: 'parked', answer: null });
    expect(await rig.effects()).toEqual(['created']);
    expect(provider.requests).toHaveLength(1);
  });
});
