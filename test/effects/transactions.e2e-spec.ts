import { randomUUID } from 'node:crypto';
import { Completer, IdempotencyAdmin, Inbox, type Isolation } from 'payonce';
import { DataSource } from 'typeorm';
import { BY_HAND, failureOf, useRig } from '../phases/rig';
import { createDatabase, HAS_SERVER, type TestDatabase } from '../support/database';
import { useGateway } from './gateway';

const UNKNOWN = 'idempotency_outcome_unknown';
const CONFLICT = `DO $$ BEGIN RAISE 'Conflict' USING ERRCODE = '40001'; END $$`;
const fail = (): Promise<never> => Promise.reject(new Error('Broken'));

type Work = () => Promise<unknown>;

(HAS_SERVER ? describe : describe.skip)('what a rollback does not undo', () => {
  const gateway = useGateway();
  let tenantDatabase: TestDatabase;
  let tenant: DataSource;

  beforeAll(async () => {
    tenantDatabase = await createDatabase();
    tenant = await new DataSource(tenantDatabase.options).initialize();
    await tenant.query('CREATE TABLE rows (key text)');
  });
  afterAll(async () => {
    await tenant.destroy();
    await tenantDatabase.close();
  });

  const EFFECTS: [string, (key: string) => Promise<unknown>][] = [
    ['a request', (key) => gateway().charge(key)],
    [
      "a write to a tenant's database",
      (key) => tenant.query('INSERT INTO rows VALUES ($1)', [key]),
    ],
  ];
  const landed = async (key: string): Promise<number> =>
    gateway().charges(key) + (await tenant.query('SELECT FROM rows WHERE key = $1', [key])).length;

  describe.each<Isolation>(['READ COMMITTED', 'REPEATABLE READ', 'SERIALIZABLE'])('%s', (level) => {
    const options = `-c default_transaction_isolation=${level.replace(' ', '\\ ')}`;
    const rig = useRig({ typeorm: { extra: { options } } });
    const event = () => ({ consumer: 'books', id: rig.key });

    describe.each<[string, (work: Work) => Promise<unknown>]>([
      ['a transactional handler', (work) => rig.run(work, { transactional: true })],
      ['a transaction phase', (work) => rig.run(() => rig.phases.transaction('booked', work))],
      ['the inbox', (work) => rig.get(Inbox).once(event(), work)],
    ])('in %s', (_name, inside) => {
      /** The first write takes the transaction's snapshot, before any mark. */
      const book = (effect: (key: string) => Promise<unknown>, then: Work = async () => null) =>
        inside(async () => {
          await rig.write('row');
          await effect(rig.key);
          await then();
        });

      it.each(EFFECTS)('%s lets the transaction commit', async (_effect, effect) => {
        await book(effect);
        await book(effect);
        expect([await landed(rig.key), await rig.effects()]).toEqual([1, ['row']]);
      });

      it.each(EFFECTS)('%s is not repeated after a throw', async (_effect, effect) => {
        await failureOf(book(effect, fail));
        const caught = (key: string) => effect(key).catch(() => undefined);
        expect((await failureOf(book(caught))).code).toBe(UNKNOWN);
        expect([await landed(rig.key), await rig.effects()]).toEqual([1, []]);
      });

      it.each(EFFECTS)('%s is not repeated after a conflict', async (_effect, effect) => {
        await failureOf(book(effect, () => rig.dataSource.query(CONFLICT)));
        await failureOf(book(effect));
        expect([await landed(rig.key), await rig.effects()]).toEqual([1, []]);
      });

      it("a keyed request and a read of a tenant's database let it run again", async () => {
        const harmless = (key: string) =>
          Promise.all([gateway().charge(key, key), tenant.query('SELECT md5($1)', [key])]);
        await failureOf(book(harmless, fail));
        await book(harmless);
        expect([await landed(rig.key), await rig.effects()]).toEqual([1, ['row']]);
      });
    });
  });

  describe('in the inbox', () => {
    const rig = useRig();
    const admin = () => rig.get(IdempotencyAdmin);
    const operation = () => ({ scope: 'inbox:books', key: rig.key });
    const charge = () => gateway().charge(rig.key);
    const deliver = (work: Work, event = {}) =>
      rig.get(Inbox).once({ consumer: 'books', id: rig.key, ...event }, work);

    it('starts no operation for a handler without effects', async () => {
      await deliver(() => rig.write('row'));
      expect(await rig.operation()).toBeUndefined();
    });

    it('is stopped for a redelivery that shares only one of its ids', async () => {
      await failureOf(deliver(() => charge().then(fail), { id: [rig.key, randomUUID()] }));
      await failureOf(deliver(charge, { id: [rig.key, randomUUID()] }));
      expect(await landed(rig.key)).toBe(1);
    });

    it('happens again once an operator has allowed that', async () => {
      await failureOf(deliver(() => charge().then(fail)));
      await admin().rerun(operation());
      expect(await deliver(charge)).toMatchObject({ duplicate: false });
      expect(await landed(rig.key)).toBe(2);
    });

    it('makes the event a duplicate once an operator has closed it', async () => {
      await failureOf(deliver(() => charge().then(fail)));
      await admin().close(operation());
      expect(await deliver(() => rig.write('row').then(charge))).toEqual({ duplicate: true });
      expect(await deliver(() => rig.write('row'))).toEqual({ duplicate: true });
      expect([await landed(rig.key), await rig.effects()]).toEqual([1, []]);
    });

    it('happens again with "repeatable: true"', async () => {
      await failureOf(deliver(() => charge().then(fail), { repeatable: true }));
      await deliver(charge, { repeatable: true });
      expect(await landed(rig.key)).toBe(2);
    });

    it('is assumed with "repeatable: false"', async () => {
      const unseen = jest.fn(fail);
      await failureOf(deliver(unseen, { repeatable: false }));
      expect((await failureOf(deliver(unseen, { repeatable: false }))).code).toBe(UNKNOWN);
      expect(unseen).toHaveBeenCalledTimes(1);
    });
  });

  describe('around phases', () => {
    const rig = useRig({ idempotency: { completer: BY_HAND } });

    it.each([
      ['before', (key: string) => rig.write('row', key), ['row', 'first'], 0],
      ['between', (key: string) => rig.write('row', key), ['first', 'row'], 0],
      ['between', (key: string) => gateway().charge(key), ['first'], 1],
    ])(
      'an effect %s them parks the operation when it fails',
      async (place, effect, rows, count) => {
        const pay = (then: Work) => async () => {
          if (place === 'before') await effect(rig.key);
          await rig.step('first');
          if (place === 'between') await effect(rig.key);
          await then();
        };
        await failureOf(rig.runResumable(pay(fail)));

        const retry = rig.runResumable(pay(() => rig.step('second')));
        expect((await failureOf(retry)).code).toBe(UNKNOWN);
        await rig.age(3_600_000);
        await rig.get(Completer).runOnce();
        expect([await rig.effects(), await landed(rig.key)]).toEqual([rows, count]);
        expect(await rig.operation()).toMatchObject({ state: 'parked' });
      },
    );

    it('a write before them is not repeated by the completer after a crash', async () => {
      const pay = async () => [await rig.write('row'), await rig.step('first')];
      await failureOf(rig.runResumable(() => pay().then(() => rig.steal())));
      rig.teach(pay);
      await rig.age(3_600_000);
      await rig.get(Completer).runOnce();

      expect(await rig.effects()).toEqual(['row', 'first']);
      expect(await rig.operation()).toMatchObject({ state: 'parked' });
    });

    it('an owner that is taken over after its first effect has no more', async () => {
      const stopped: unknown[] = [];
      const frozen = async () => {
        await rig.write('first');
        // The process pauses for longer than its lease, and finds that it has been taken over.
        await rig.steal();
        jest.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_000);
        const effects = [...EFFECTS.map(([, effect]) => effect), () => rig.write('second')];
        for (const effect of effects) await effect(rig.key).catch((error) => stopped.push(error));
      };
      await failureOf(rig.run(frozen)).finally(() => jest.restoreAllMocks());

      expect(stopped).toHaveLength(3);
      expect([await rig.effects(), await landed(rig.key)]).toEqual([['first'], 0]);
    });
  });
});
