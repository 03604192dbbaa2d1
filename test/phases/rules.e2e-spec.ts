import { BadRequestException, HttpException } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { Completer } from 'payonce';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Provider } from './provider';
import { failureOf, useRig } from './rig';

const UNKNOWN = 'idempotency_outcome_unknown';

@Entity()
class Receipt {
  @PrimaryColumn('text') id!: string;
  @Column('timestamptz') paidAt!: Date;
}

class Money {
  constructor(readonly cents: bigint) {}
  toString() {
    return `${this.cents} cents`;
  }
}

const rig = useRig({
  typeorm: { entities: [Receipt], synchronize: true },
  idempotency: { classes: [Money] },
});

const refusal = (reason: string, code?: string) => ({
  code,
  reason: expect.stringContaining(reason),
});

describe('rule 1: a resumed attempt follows its records', () => {
  it('runs from the top, and recorded phases return their results without running', async () => {
    const draw = () => rig.phases.transaction('draw', () => rig.write(String(Math.random())));
    await rig.interrupt(draw);
    expect([await rig.run(draw)]).toEqual(await rig.effects());
  });

  it('parks an operation whose call a deploy has renamed, and charges no second time', async () => {
    const provider = new Provider().fail('lose response');
    const pay = (name: string) => rig.run(() => rig.phases.call(name, provider.charge));
    await failureOf(pay('charge'));

    expect(await failureOf(pay('capture'))).toEqual(
      refusal('Phase "charge" is recorded, but "capture" was started without reaching it', UNKNOWN),
    );
    expect(await rig.operation()).toMatchObject({
      state: 'parked',
      last_error: expect.stringContaining("keep its phases' names and order"),
    });
    expect(provider.requests).toHaveLength(1);

    // The deploy is rolled back.
    expect([await pay('charge')]).toEqual(provider.ledger);
    expect(await rig.operation()).toMatchObject({ state: 'completed' });
  });

  it('parks when a new phase comes before a recorded one', async () => {
    await rig.interrupt(() => rig.step('old'));
    await failureOf(rig.run(async () => [await rig.step('new'), await rig.step('old')]));

    expect(await rig.effects()).toEqual(['old']);
    expect(await rig.operation()).toMatchObject({ state: 'parked' });
  });

  it.each([
    ['returns', () => 'already paid'],
    ['throws a 400', () => Promise.reject(new BadRequestException())],
  ])('saves nothing of a handler that %s before its recorded phases', async (_, shortcut) => {
    await rig.interrupt(() => rig.step('created'));

    expect(await failureOf(rig.run(shortcut))).toEqual(refusal('the handler ended', UNKNOWN));
    expect(await rig.operation()).toMatchObject({ state: 'parked', answer: null });
  });

  it('does not park for a passing failure before the recorded phases', async () => {
    await rig.interrupt(() => rig.step('created'));
    await rig.interrupt(() => undefined);
    expect(await rig.operation()).toMatchObject({ state: 'open' });
    expect(await rig.run(() => rig.step('created'))).toBe('created');
  });

  it.each([
    ['call', 'transaction'],
    ['transaction', 'call'],
  ] as const)('parks when a %s has become a %s', async (before, after) => {
    await rig.interrupt(() => rig.phases[before]('pay', () => rig.write(before)));

    expect(
      await failureOf(rig.run(() => rig.phases[after]('pay', () => rig.write(after)))),
    ).toEqual(refusal(`Phase "pay" is recorded as a ${before}, and is now a ${after}`, UNKNOWN));
    expect(await rig.effects()).toEqual([before]);
  });

  it.each([[['renamed']], [['created', 'added']], [[]]])(
    'answers 410 when a completed operation now has the phases %j',
    async (names) => {
      let fails = true;
      await failureOf(
        rig.runResumable(async () => {
          await rig.step('created');
          if (fails) throw new Error('Interrupted');
        }),
      );
      fails = false;
      await rig.age(60_000);
      expect(await rig.get(Completer).runOnce()).toBe(1);

      const late = rig.runResumable(async () => {
        for (const name of names) await rig.step(name);
      });
      expect((await failureOf(late)).code).toBe('idempotency_answer_not_kept');
      expect(await rig.effects()).toEqual(['created']);
      expect(await rig.operation()).toMatchObject({ state: 'completed' });
    },
  );
});

describe('rule 2: nothing follows a phase that threw', () => {
  it('refuses a second gateway after a timeout of the first', async () => {
    const second = new Provider();
    let refused: Error | undefined;
    const attempt = rig.run(() =>
      rig.phases
        .call('first', () => new Promise(() => undefined), { timeoutMs: 50 })
        .catch(() => rig.phases.call('second', second.charge))
        .catch((error: Error) => (refused = error)),
    );

    expect((await failureOf(attempt)).code).toBe(UNKNOWN);
    expect(refused?.message).toMatch(
      /"second" was started after "first" had thrown.*Let the error/,
    );
    expect(second.requests).toEqual([]);
  });

  it.each([
    ['returns', () => 'failed'],
    ['throws a 402', () => Promise.reject(new HttpException('Declined', 402))],
  ])('says "unknown" after an unknown call although the handler %s', async (_, hide) => {
    const provider = new Provider().fail('lose response');
    const pay = () => rig.run(() => rig.phases.call('charge', provider.charge).catch(hide));

    expect((await failureOf(pay())).code).toBe(UNKNOWN);
    expect([await pay()]).toEqual(provider.ledger);
  });

  it('refuses a transaction after a failed one', async () => {
    const attempt = rig.run(async () => {
      await rig.phases.transaction('first', () => Promise.reject(new Error())).catch(() => 0);
      await rig.step('second');
    });
    expect(await failureOf(attempt)).toEqual(refusal('after "first" had thrown'));
    expect(await rig.effects()).toEqual([]);
  });

  it('saves the refusal of a transaction before any call, but never one after it', async () => {
    const refuse = () =>
      rig.phases.transaction('check', () => Promise.reject(new HttpException('No funds', 402)));
    await expect(rig.run(refuse)).rejects.toMatchObject({ status: 402 });
    await expect(rig.run(() => 'ran again')).rejects.toMatchObject({ status: 402 });

    const afterCall = rig.run(() => rig.phases.call('charge', () => 1).then(refuse), {
      key: 'after a call',
      saveIf: () => true,
    });
    expect(await failureOf(afterCall)).toEqual(refusal('No funds', UNKNOWN));
    expect(await rig.operation('after a call')).toMatchObject({ state: 'open' });
  });
});

describe('rule 3: one name, one phase, and no nesting', () => {
  const call = () => rig.phases.call('charge', () => rig.write('charged'));

  it('refuses a name that is used twice', async () => {
    const attempt = rig.run(async () => [await rig.step('item'), await rig.step('item')]);
    expect(await failureOf(attempt)).toEqual(
      refusal('Phase "item" was started twice in one operation. Give each its own name'),
    );
    expect(await rig.effects()).toEqual(['item']);
  });

  it.each<[string, () => Promise<unknown>, string]>([
    [
      'a call inside a transaction phase',
      () => rig.phases.transaction('created', call),
      'Phase "charge" was started inside the transaction "created"',
    ],
    [
      'a transaction inside a transaction phase',
      () => rig.phases.transaction('outer', () => rig.step('inner')),
      'Phase "inner" was started inside the transaction "outer"',
    ],
    [
      'a transaction inside a call',
      () => rig.phases.call('outer', () => rig.step('inner')),
      'Phase "inner" was started inside the call "outer"',
    ],
    [
      "a call inside one of TypeORM's transactions",
      () => rig.dataSource.transaction(call),
      'Phase "charge" was started inside an open transaction',
    ],
  ])('refuses %s, also if the handler catches that', async (_, nest, message) => {
    const { reason } = await failureOf(rig.run(() => nest().catch(() => 'caught')));
    expect(reason).toContain(message);
    expect(reason).toContain('move it');
    expect(await rig.effects()).toEqual([]);
    expect(await rig.operation()).toMatchObject({ answer: null });
  });

  it('refuses a phase in a transactional handler', async () => {
    expect(await failureOf(rig.run(call, { transactional: true }))).toEqual(
      refusal('Phase "charge" was started in a handler with "transactional: true"'),
    );
  });

  it('refuses a phase outside any operation', async () => {
    await expect(call()).rejects.toThrow(/"charge" was started outside an operation. Put @Idem/);
  });

  it('refuses a phase after the handler has ended', async () => {
    const ended = Promise.withResolvers<void>();
    let late!: Promise<unknown>;
    await rig.run(() => void (late = ended.promise.then(call)));
    ended.resolve();

    await expect(late).rejects.toThrow('"charge" was started after its handler had ended');
    expect(await rig.effects()).toEqual([]);
  });
});

describe('parallel phases', () => {
  it('resume each on its own', async () => {
    const [card, bank] = [new Provider(), new Provider().fail('lose response')];
    const leg = async (name: string, provider: Provider) => {
      await rig.step(`${name} created`);
      await rig.phases.call(name, provider.charge);
      return rig.step(`${name} settled`);
    };
    const pay = () => rig.run(() => Promise.all([leg('bank', bank), leg('card', card)]));
    await failureOf(pay());

    expect(await pay()).toEqual(['bank settled', 'card settled']);
    expect(await rig.effects()).toHaveLength(4);
    expect([card.ledger.length, bank.ledger.length]).toEqual([1, 1]);
  });

  it('may start a new one ahead of a recorded sibling', async () => {
    await rig.interrupt(() => rig.step('second'));
    await rig.run(() => Promise.all([rig.step('first'), rig.step('second')]));
    expect(await rig.effects()).toEqual(['second', 'first']);
  });

  it('keep the lease until the slowest has ended, and its verdict for the retry', async () => {
    const slow = jest.fn(() => sleep(100, 'verdict'));
    const sent = Promise.withResolvers<void>();
    const fail = () => sent.promise.then(() => Promise.reject(new Error('Refused')));
    const attempt = rig.run(() =>
      Promise.all([
        rig.phases.call('slow', () => (sent.resolve(), slow())),
        rig.phases.call('quick', fail),
      ]),
    );

    await failureOf(attempt);
    expect((await rig.records()).sort()).toEqual(['quick sent', 'slow result', 'slow sent']);
  });

  it.each(['READ COMMITTED', 'REPEATABLE READ', 'SERIALIZABLE'] as const)(
    'all commit under %s',
    async (isolation) => {
      const names = Array.from({ length: 20 }, (_, index) => `item:${index}`);
      await rig.run(() => Promise.all(names.map((name) => rig.step(name))), { isolation });
      expect((await rig.effects()).sort()).toEqual(names.sort());
    },
  );
});

describe('rule 4: results keep their types', () => {
  const make = () => ({
    receipt: rig.dataSource.getRepository(Receipt).create({ id: 'r', paidAt: new Date(5) }),
    money: new Money(2n ** 70n),
    bytes: Buffer.from([0, 255]),
    text: 'nul \0 and \ud800',
    missing: undefined,
  });

  it.each(['transaction', 'call'] as const)(
    'gives the first run of a %s the same copy as a resumed one',
    async (kind) => {
      const original = make();
      const copies: (typeof original)[] = [];
      const handler = async () => void copies.push(await rig.phases[kind]('made', () => original));
      await rig.interrupt(handler);
      await rig.run(handler);

      expect(copies).toStrictEqual([original, original]);
      expect(copies[0].receipt).not.toBe(original.receipt);
      expect(String(copies[1].money)).toBe(`${2n ** 70n} cents`);
    },
  );

  it('records a result as it was, whatever the handler does to it afterwards', async () => {
    const handler = async () => (await rig.phases.call('list', () => ['a'])).push('b');
    await rig.interrupt(handler);
    expect(await rig.run(handler)).toBe(2);
  });

  it('refuses an unlisted class at once, and rolls its transaction back', async () => {
    class Invoice {}
    const attempt = rig.run(() =>
      rig.phases.transaction('billed', async () => [await rig.write('billed'), new Invoice()]),
    );

    expect((await failureOf(attempt)).reason).toBe(
      'The result of phase "billed" cannot be recorded: value.1 is a Invoice: return plain data, or add Invoice to the option "classes".',
    );
    expect(await rig.effects()).toEqual([]);
    expect(await rig.records()).toEqual([]);
  });
});

describe('rule 5: records are only added', () => {
  it('leaves those of earlier attempts as they are', async () => {
    const provider = new Provider().fail('lose response', 'lose response');
    const pay = () =>
      failureOf(
        rig.run(() => rig.step('created').then(() => rig.phases.call('charge', provider.charge))),
      );
    const rows = () =>
      rig.dataSource.query(
        'SELECT xmin::text, * FROM idempotency_phases WHERE key = $1 ORDER BY recorded_at',
        [rig.key],
      );
    await pay();
    const before = await rows();
    await pay();

    expect(before).toHaveLength(2);
    expect(await rows()).toEqual([
      ...before,
      expect.objectContaining({ kind: 'sent', attempt: 2 }),
    ]);
  });
});
