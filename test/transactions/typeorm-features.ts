import type { Readable } from 'node:stream';
import {
  DataSource,
  type EntityManager,
  type EntitySubscriberInterface,
  type Repository,
  type TransactionCommitEvent,
} from 'typeorm';
import { asBystander, failureOf, type Rig } from '../phases/rig';
import { until } from '../support/until';
import { addReceipt, Effect, fail, receiptsOf, unitsOf } from './units';

const MANY_ROWS = '(SELECT generate_series(1, 1000) AS n)';

type Hear = (what: string) => void;

/** Subscribers as applications write them. Each reports what it sees. */
const SUBSCRIBERS: [string, (hear: Hear, key: string) => EntitySubscriberInterface][] = [
  [
    'listens to everything',
    (hear) => {
      const moments = [
        'TransactionStart',
        'TransactionCommit',
        'TransactionRollback',
        'Insert',
        'Update',
        'Remove',
      ];
      const names = moments.flatMap((moment) => [`before${moment}`, `after${moment}`]);
      const listener =
        (name: string) =>
        ({ queryRunner }: TransactionCommitEvent): void =>
          hear(`${name} ${queryRunner.isTransactionActive}`);
      return Object.fromEntries(names.map((name) => [name, listener(name)]));
    },
  ],
  [
    'collects in queryRunner.data until the commit',
    (hear) => ({
      afterInsert: ({ queryRunner, entity }) =>
        void ((queryRunner.data.inserted ??= []) as string[]).push((entity as Effect).what),
      afterTransactionCommit: ({ queryRunner }) => hear(String(queryRunner.data.inserted)),
      afterTransactionRollback: ({ queryRunner }) => hear(`not ${queryRunner.data.inserted}`),
    }),
  ],
  [
    'knows a transaction by its runner',
    (hear) => {
      const inserts = new WeakMap<object, number>();
      const report = ({ queryRunner }: TransactionCommitEvent): void =>
        hear(String(inserts.get(queryRunner)));
      return {
        afterTransactionStart: ({ queryRunner }) => void inserts.set(queryRunner, 0),
        afterInsert: ({ queryRunner }) =>
          void inserts.set(queryRunner, inserts.get(queryRunner)! + 1),
        afterTransactionCommit: report,
        afterTransactionRollback: report,
      };
    },
  ],
  [
    'reads the data that was given to save',
    (hear) => ({ beforeInsert: ({ queryRunner }) => hear(String(queryRunner.data.user)) }),
  ],
  [
    "queries with the event's manager, also after the end",
    (hear, key) => {
      const count = async ({ manager }: TransactionCommitEvent): Promise<void> =>
        hear(String(await manager.countBy(Effect, { key })));
      return {
        afterTransactionStart: count,
        afterInsert: count,
        beforeTransactionCommit: count,
        beforeTransactionRollback: count,
        afterTransactionCommit: count,
        afterTransactionRollback: count,
      };
    },
  ],
];

/** Tests that what TypeORM offers works in the library's transactions, on a rig from `useShop`. */
export function itKeepsTypeOrmWorking(rig: Rig): void {
  const repository = (): Repository<Effect> => rig.dataSource.getRepository(Effect);
  const row = (what: string, key = rig.key): Partial<Effect> => ({ key, what });
  let plain: DataSource;

  beforeAll(async () => {
    plain = await new DataSource({ ...rig.database.options, entities: [Effect] }).initialize();
  });
  afterEach(() => [plain, rig.dataSource].forEach(({ subscribers }) => subscribers.splice(0)));
  afterAll(() => plain.destroy());

  const addReceiptOnInsert = (): unknown =>
    rig.dataSource.subscribers.push({ afterInsert: () => addReceipt(rig) });

  it('lets a subscriber add a message in the transaction of a plain save', async () => {
    addReceiptOnInsert();
    await repository().save(row('outside'));
    await rig.run(() => repository().save(row('in a handler')));
    expect(await receiptsOf(rig)).toBe(2);
    rig.dataSource.subscribers.push({ beforeTransactionCommit: fail });
    await failureOf(repository().save(row('undone')));
    rig.dataSource.subscribers.pop();
    expect(await receiptsOf(rig)).toBe(2);
  });

  describe.each(unitsOf(rig))('in %s', (_, within) => {
    describe.each(SUBSCRIBERS)('a subscriber that %s', (_, subscriber) => {
      it.each([
        ['a commit', () => undefined],
        ['a rollback', fail],
      ])('sees %s as it does without PayOnce', async (_, last) => {
        const work = async (manager: EntityManager, key: string): Promise<void> => {
          const first = await manager.save(Effect, row('first', key), { data: { user: 'ann' } });
          await manager.save(Effect, row('second', key));
          await manager.update(Effect, first.id, { what: 'changed' });
          await manager.remove(Effect, first);
          last();
        };
        const [expected, heard]: string[][] = [[], []];
        const other = `${rig.key}:plain`;
        plain.subscribers.push(subscriber((what) => void expected.push(what), other));
        rig.dataSource.subscribers.push(subscriber((what) => void heard.push(what), rig.key));
        await plain.transaction((manager) => work(manager, other)).catch(() => null);
        await within(() => work(rig.dataSource.manager, rig.key)).catch(() => null);
        expect(heard).toEqual(expected);
        expect(heard).not.toEqual([]);
      });
    });

    it('a subscriber hears of a commit that fails as of a rollback', async () => {
      const heard: string[] = [];
      rig.dataSource.subscribers.push({
        afterTransactionCommit: () => void heard.push('commit'),
        afterTransactionRollback: () => void heard.push('rollback'),
      });
      const overbook =
        'CREATE TEMP TABLE seats (n int UNIQUE INITIALLY DEFERRED); INSERT INTO seats VALUES (1), (1)';
      await failureOf(within(() => rig.dataSource.query(overbook)));
      expect(heard).toEqual(['rollback']);
    });

    it("a subscriber's note of a rollback stays, and lets the retry run", async () => {
      rig.dataSource.subscribers.push({
        afterTransactionRollback: ({ manager }) => manager.insert(Effect, row('rolled back')),
      });
      await failureOf(within(() => rig.write('undone').then(fail)));
      await within(() => rig.write('kept'));
      expect(await rig.effects()).toEqual(['rolled back', 'kept']);
    });

    it("a subscriber's message commits with the write", async () => {
      addReceiptOnInsert();
      await failureOf(within(() => repository().save(row('undone')).then(fail)));
      await within(() => repository().save(row('kept')));
      expect(await receiptsOf(rig)).toBe(1);
    });

    it('a repository takes a pessimistic lock, which lasts until the commit', async () => {
      const { id } = await repository().save(row('locked'));
      const tryLock = (): Promise<unknown> =>
        asBystander(() => plain.query('SELECT FROM effects WHERE id = $1 FOR UPDATE NOWAIT', [id]));
      await within(async () => {
        await repository().findOneOrFail({ where: { id }, lock: { mode: 'pessimistic_write' } });
        await repository()
          .createQueryBuilder()
          .setLock('pessimistic_read')
          .where({ id })
          .getOneOrFail();
        await expect(tryLock()).rejects.toThrow('could not obtain lock');
      });
      expect(await tryLock()).toHaveLength(1);
    });

    describe('a stream', () => {
      const stream = (from = MANY_ROWS): Promise<Readable> =>
        rig.dataSource.createQueryBuilder().select('*').from(from, 'rows').stream();

      it('reads what the transaction has written, as its first statement too', async () => {
        await within(async () => {
          expect(await (await stream()).toArray()).toHaveLength(1000);
          await rig.write('first');
          const rows = await (
            await repository().createQueryBuilder().where({ key: rig.key }).stream()
          ).toArray();
          await rig.write(`saw ${rows.length}`);
        });
        expect(await rig.effects()).toEqual(['first', 'saw 1']);
      });

      it('that is left early lets the transaction go on', async () => {
        await within(async () => {
          await (await stream()).take(1).toArray();
          await rig.write('after');
        });
        expect(await rig.effects()).toEqual(['after']);
      });

      it('that fails gives its error to the reader', async () => {
        const attempt = within(async () => (await stream('(SELECT 1 / 0)')).toArray());
        await expect(attempt).rejects.toThrow('division by zero');
      });

      it('that is still open does not hold up a rollback', async () => {
        const abandon = async (): Promise<never> => {
          await rig.write('undone');
          const rows = (await stream()).on('error', () => null);
          rows.read();
          await until(() => rows.readableLength > 0);
          return fail();
        };
        await expect(within(abandon)).rejects.toThrow('Undone');
        await within(() => rig.write('kept'));
        expect(await rig.effects()).toEqual(['kept']);
      });
    });
  });

  it('refuses a statement for each row of a stream, which would wait for itself', async () => {
    const [[, inPhase]] = unitsOf(rig);
    const attempt = inPhase(async () => {
      const rows = await rig.dataSource
        .createQueryBuilder()
        .select('*')
        .from(MANY_ROWS, 'rows')
        .stream();
      for await (const { n } of rows) await rig.write(String(n));
    });
    await expect(attempt).rejects.toThrow('Read it to its end or destroy it');
    expect(await rig.effects()).toEqual([]);
  });

  it('streams in a plain handler, which may then run again', async () => {
    const read = async (): Promise<unknown> =>
      (await repository().createQueryBuilder().where({ key: rig.key }).stream()).toArray();
    await rig.interrupt(read);
    expect(await rig.run(read)).toEqual([]);
  });
}
