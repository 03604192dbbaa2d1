import { setTimeout as sleep } from 'node:timers/promises';
import {
  Column,
  Entity,
  type EntityManager,
  type EntitySubscriberInterface,
  PrimaryGeneratedColumn,
} from 'typeorm';
import { failureOf, useRig } from './rig';

@Entity('effects')
class Effect {
  @PrimaryGeneratedColumn() id!: number;
  @Column('text') key!: string;
  @Column('text') what!: string;
}

// With one connection, whatever does not join waits for it until the timeout.
const rig = useRig({
  typeorm: { entities: [Effect], poolSize: 1, connectTimeoutMS: 10_000 },
  idempotency: { connections: 0 },
});

const row = (what = 'joined') => ({ key: rig.key, what });
const repository = () => rig.dataSource.getRepository(Effect);
const inPhase = <T>(work: (manager: EntityManager) => T, options = {}) =>
  rig.run(() => rig.phases.transaction('work', work, options));

async function withRunner(work: (runner: any) => Promise<unknown>) {
  const runner = rig.dataSource.createQueryRunner();
  await runner.connect();
  await work(runner).finally(() => runner.release());
}

function subscribe(subscriber: EntitySubscriberInterface) {
  rig.dataSource.subscribers.push(subscriber);
}

afterEach(() => void rig.dataSource.subscribers.splice(0));

describe.each<[string, (manager: EntityManager) => Promise<unknown>]>([
  ["the phase's manager", (manager) => manager.insert(Effect, row())],
  ["a repository's save", () => repository().save(row())],
  ["a repository's insert", () => repository().insert(row())],
  ['a query builder', () => repository().createQueryBuilder().insert().values(row()).execute()],
  ['dataSource.query', () => rig.write('joined')],
  ['dataSource.transaction', () => rig.dataSource.transaction(() => rig.write('joined'))],
  ['manager.transaction', (manager) => manager.transaction((inner) => inner.save(Effect, row()))],
  ["a repository's manager", () => repository().manager.transaction(() => rig.write('joined'))],
  ['a hand-made query runner', () => withRunner((runner) => runner.manager.save(Effect, row()))],
  [
    'the transaction of a hand-made query runner',
    () =>
      withRunner(async (runner) => {
        await runner.startTransaction();
        await runner.manager.save(Effect, row());
        await runner.commitTransaction();
      }),
  ],
  [
    'a subscriber',
    () => {
      subscribe({
        afterQuery: ({ query }) => (query === 'SELECT 1' ? rig.write('joined') : void 0),
      });
      return rig.dataSource.query('SELECT 1');
    },
  ],
])('a write through %s', (_, write) => {
  it('commits with the phase', async () => {
    await inPhase(async (manager) => void (await write(manager)));
    expect(await rig.effects()).toEqual(['joined']);
  });

  it('is seen inside the phase, and rolls back with it', async () => {
    const attempt = inPhase(async (manager) => {
      await write(manager);
      throw new Error(`Saw ${await repository().countBy(row())}`);
    });
    await expect(attempt).rejects.toThrow('Saw 1');
    expect(await rig.effects()).toEqual([]);
  });
});

describe('a nested transaction', () => {
  it('rolls back on its own, also after a failed statement', async () => {
    await inPhase(async () => {
      await rig.write('before');
      const nested = rig.dataSource.transaction(async () => {
        await rig.dataSource.transaction(() => rig.write('undone'));
        await rig.dataSource.query('SELECT 1 / 0');
      });
      await expect(nested).rejects.toThrow('division by zero');
      await withRunner(async (runner) => {
        await runner.startTransaction();
        await runner.manager.save(Effect, row('undone too'));
        await runner.rollbackTransaction();
      });
      await rig.write('after');
    });
    expect(await rig.effects()).toEqual(['before', 'after']);
  });

  it.each([
    ['dataSource.transaction', () => rig.dataSource.transaction('SERIALIZABLE', async () => 0)],
    ['a query runner', () => withRunner((runner) => runner.startTransaction('SERIALIZABLE'))],
  ])('is refused a stronger isolation through %s', async (_, nest) => {
    const attempt = inPhase(() => rig.write('first').then(nest), { isolation: 'REPEATABLE READ' });
    await expect(attempt).rejects.toThrow(
      /asks for SERIALIZABLE inside a REPEATABLE READ one.*\{ isolation: 'SERIALIZABLE' \}/,
    );
    expect(await rig.effects()).toEqual([]);
  });

  it("is refused a stronger isolation than the database's default", async () => {
    const attempt = inPhase(() => rig.dataSource.transaction('SERIALIZABLE', async () => 0));
    await expect(attempt).rejects.toThrow('inside a READ COMMITTED one');
  });

  it('may ask for the same isolation or a weaker one', async () => {
    const nestBoth = async () => {
      await rig.dataSource.transaction('SERIALIZABLE', () => rig.write('same'));
      await rig.dataSource.transaction('READ COMMITTED', () => rig.write('weaker'));
    };
    await inPhase(nestBoth, { isolation: 'SERIALIZABLE' });
    expect(await rig.effects()).toEqual(['same', 'weaker']);
  });

  it.each([
    ['a sibling', () => rig.dataSource.transaction(() => rig.write('other'))],
    ['a statement from outside it', () => sleep(5).then(() => rig.write('other'))],
  ])('refuses to overlap %s, so that no row vanishes in its rollback', async (_, other) => {
    const outcomes = await inPhase(async () => {
      const failing = rig.dataSource.transaction(async () => {
        await sleep(20);
        throw new Error('Undone');
      });
      const settled = await Promise.allSettled([failing, other()]);
      return settled.map((outcome: any) => outcome.reason?.message);
    });
    expect(outcomes).toEqual(['Undone', expect.stringContaining('A nested transaction overlaps')]);
    expect(await rig.effects()).toEqual([]);
  });

  it('that is left open keeps the phase from committing', async () => {
    const attempt = inPhase(async () => {
      await rig.write('first');
      await withRunner((runner) => runner.startTransaction());
    });
    await expect(attempt).rejects.toThrow(/"work" did not commit.*await each nested transaction/);
    expect(await rig.effects()).toEqual([]);
  });
});

it('lets statements in one phase run side by side', async () => {
  await inPhase(() => Promise.all(['a', 'b', 'c'].map((what) => repository().save(row(what)))));
  expect((await rig.effects()).sort()).toEqual(['a', 'b', 'c']);
});

it('does not take a phase for committed whose failed statement was caught', async () => {
  const attempt = inPhase(async () => {
    await rig.write('lost');
    await rig.dataSource.query('SELECT 1 / 0').catch(() => undefined);
  });
  await expect(attempt).rejects.toThrow(/"work" did not commit. A statement failed and its error/);
  expect(await rig.records()).toEqual([]);
  expect(await rig.operation()).toMatchObject({ answer: null });
});

describe('work that outlives its phase', () => {
  const outlive = async (write: (manager: EntityManager) => Promise<unknown>, end = () => {}) => {
    const over = Promise.withResolvers<void>();
    let late!: Promise<unknown>;
    await inPhase((manager) => {
      late = over.promise.then(() => write(manager));
      end();
    }).catch(() => undefined);
    over.resolve();
    return late;
  };

  describe.each<[string, (manager: EntityManager) => Promise<unknown>]>([
    ['a repository', () => repository().save(row('late'))],
    ["the phase's manager", (manager) => manager.save(Effect, row('late'))],
    ['a transaction', () => rig.dataSource.transaction((inner) => inner.save(Effect, row('late')))],
    [
      "a transaction of the phase's manager",
      (manager) => manager.transaction((inner) => inner.save(Effect, row('late'))),
    ],
  ])('and uses %s', (way, write) => {
    it('goes back to the pool after a commit', async () => {
      await outlive(write);
      expect(await rig.effects()).toEqual(['late']);
    });

    it('is refused after a rollback, for as long as the attempt lasts', async () => {
      const over = Promise.withResolvers<void>();
      let late!: Promise<unknown>;
      const attempt = rig.run(async () => {
        const undone = rig.phases.transaction('work', (manager) => {
          late = over.promise.then(() => write(manager));
          throw new Error('Undone');
        });
        await failureOf(undone);
        over.resolve();
        await late;
      });
      await expect(attempt).rejects.toThrow('its transaction has been rolled back');
      expect(await rig.effects()).toEqual([]);
    });

    const isOwn = way.includes("the phase's manager");
    it(`${isOwn ? 'is refused' : 'goes back to the pool'} once that attempt has ended`, async () => {
      const late = outlive(write, () => {
        throw new Error('Undone');
      });
      if (isOwn) await expect(late).rejects.toThrow('its transaction has been rolled back');
      else await late;
      expect(await rig.effects()).toEqual(isOwn ? [] : ['late']);
    });
  });
});

describe("TypeORM's subscribers", () => {
  it('hear of the transaction as of any other', async () => {
    const heard: string[] = [];
    subscribe({
      afterTransactionStart: () => void heard.push('start'),
      afterInsert: ({ queryRunner }) =>
        void heard.push(`insert ${queryRunner.isTransactionActive}`),
      afterTransactionCommit: () => void heard.push('commit'),
      afterTransactionRollback: () => void heard.push('rollback'),
    });
    await failureOf(
      rig.run(async () => {
        await rig.phases.transaction('kept', () => repository().save(row()));
        await rig.phases.transaction('undone', () => Promise.reject(new Error()));
      }),
    );
    expect(heard).toEqual(['start', 'insert true', 'commit', 'start', 'rollback']);
  });

  it('still write in it just before the commit', async () => {
    subscribe({ beforeTransactionCommit: () => rig.write('audit') });
    await inPhase(() => rig.write('work'));
    expect(await rig.effects()).toEqual(['work', 'audit']);
  });

  describe.each([
    ['an error of their own', () => Promise.reject(new Error('Cache is down'))],
    ['a deadlock', () => rig.dataSource.query(`DO $$ BEGIN RAISE deadlock_detected; END $$`)],
  ])('that fail after the commit with %s', (_, afterTransactionCommit) => {
    it.each([
      ['phase', () => inPhase(() => rig.write('work'))],
      ['transactional handler', () => rig.run(() => rig.write('work'), { transactional: true })],
    ])('neither fail nor repeat the %s', async (_, run) => {
      subscribe({ afterTransactionCommit });
      expect([await run(), await run()]).toEqual(['work', 'work']);
      expect(await rig.effects()).toEqual(['work']);
    });
  });
});

it('runs fifty payments at once on that one connection', async () => {
  const keys = Array.from({ length: 50 }, (_, index) => `${rig.key}:${index}`);
  const pay = async (key: string) => {
    await rig.step('created', key);
    await rig.phases.call('charge', () => rig.write('charged', key));
    await rig.step('settled', key);
  };
  await Promise.all(keys.map((key) => rig.run(() => pay(key), { key })));
  for (const key of keys) expect(await rig.effects(key)).toEqual(['created', 'charged', 'settled']);
});
