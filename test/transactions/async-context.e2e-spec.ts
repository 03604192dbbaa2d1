import DataLoader from 'dataloader';
import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { EntityManager, QueryRunner } from 'typeorm';
import { asBystander, failureOf } from '../phases/rig';
import { until } from '../support/until';
import { describeOnServer, Effect, fail, unitsOf, useShop } from './units';

const FIX = 'AsyncLocalStorage.bind';

describeOnServer('async context', () => {
  // What a failed inbox handler has left running may write again after one lease term.
  const rig = useShop({ idempotency: { leaseMs: 3000 } });
  const other = () => `${rig.key}:other`;
  const repository = () => rig.dataSource.getRepository(Effect);
  let queue: { add<T>(job: () => Promise<T>): Promise<T>; size: number; pending: number };

  beforeEach(async () => {
    const { default: PQueue } = await import('p-queue');
    queue = new PQueue({ concurrency: 1 });
  });

  /** Has p-queue start the second request's job as the first one's ends, and so in its context. */
  async function inTurn(
    first: (hold: () => Promise<unknown>) => Promise<unknown>,
    second: () => Promise<unknown>,
  ) {
    const one = first(() => until(() => queue.size > 0));
    await until(() => queue.pending > 0);
    const settled = await Promise.allSettled([one, second()]);
    return Promise.all(
      settled.map((each) => each.status === 'rejected' && failureOf(Promise.reject(each.reason))),
    );
  }

  describe('of a phase that a shared queue starts', () => {
    let keys: string[];
    const charge = (hold?: () => unknown) =>
      rig.phases.call('charge', async ({ key }) => (await hold?.(), void keys.push(key)));
    beforeEach(() => void (keys = []));

    it("is refused under the name of the other request's phase", async () => {
      const [, second] = await inTurn(
        (hold) => rig.run(() => queue.add(() => charge(hold)).then(() => nextTurn())),
        () => rig.run(() => queue.add(() => charge()), { key: other() }),
      );
      expect(second).toMatchObject({ reason: expect.stringContaining(FIX) });
      expect(keys).toHaveLength(1);
    });

    it("is refused once the other request's handler has ended", async () => {
      let first!: Promise<unknown>;
      const [, second] = await inTurn(
        (hold) => (first = rig.run(() => queue.add(hold))),
        () => rig.run(() => queue.add(() => first.then(() => charge())), { key: other() }),
      );
      expect(second).toMatchObject({ reason: expect.stringContaining(FIX) });
      expect(keys).toEqual([]);
    });

    it('is refused where the job before belonged to no operation', async () => {
      const [, second] = await inTurn(
        (hold) => queue.add(hold),
        () => rig.run(() => queue.add(() => charge())),
      );
      expect(second).toMatchObject({ reason: expect.stringContaining(FIX) });
      expect(keys).toEqual([]);
    });

    it('is not sent under the key of a request that returns without waiting for it', async () => {
      const refunding = Promise.withResolvers<void>();
      const refund = () => (
        refunding.resolve(),
        rig.phases.call('refund', ({ key }) => void keys.push(key))
      );
      const [, second] = await inTurn(
        (hold) => rig.run(() => queue.add(hold).then(() => refunding.promise)),
        () => rig.run(() => queue.add(refund), { key: other() }),
      );
      expect(second).toMatchObject({ reason: expect.stringMatching(`was not sent.*${FIX}`) });
      expect(keys).toEqual([]);
    });

    it('cannot be told, under a new name, from a phase of a request that is still at work', async () => {
      const refunded = Promise.withResolvers<unknown>();
      const refund = () => rig.phases.call('refund', ({ key }) => key && rig.records());
      await inTurn(
        (hold) => rig.run(() => queue.add(hold).then(() => refunded.promise)),
        () => rig.run(() => queue.add(refund).then(refunded.resolve), { key: other() }),
      );
      expect(await refunded.promise).toEqual(['refund sent']);
    });

    it('is its own with that fix', async () => {
      const pay = (key: string, hold?: () => unknown) =>
        rig.run(() => queue.add(AsyncLocalStorage.bind(() => charge(hold))), { key });
      expect(
        await inTurn(
          (hold) => pay(rig.key, hold),
          () => pay(other()),
        ),
      ).toEqual([false, false]);
      expect(new Set(keys).size).toBe(2);
    });
  });

  describe.each(unitsOf(rig))('in %s', (unit, within) => {
    const write = () => rig.write('queued', other());

    it('refuses a queued job whose foreign transaction has rolled back', async () => {
      const rolledBack = Promise.withResolvers<void>();
      const job = Promise.withResolvers<unknown>();
      // The second job starts while the first attempt waits for this listener.
      const afterTransactionRollback = () => (rolledBack.resolve(), job.promise.catch(() => null));
      rig.dataSource.subscribers.push({ afterTransactionRollback });
      const [, second] = await inTurn(
        (hold) => within(() => queue.add(hold).then(fail)),
        () =>
          within(
            () => (job.resolve(queue.add(() => rolledBack.promise.then(write))), job.promise),
            other(),
          ),
      ).finally(() => rig.dataSource.subscribers.pop());
      expect(second).toMatchObject({ reason: expect.stringContaining(FIX) });
      expect(await rig.effects(other())).toEqual([]);
    });

    const save = (manager: EntityManager) => manager.save(Effect, { key: other(), what: 'queued' });
    const jobs: [string, (manager: EntityManager) => () => Promise<unknown>][] = [
      ['is bound', () => AsyncLocalStorage.bind(write)],
      ['uses the given manager', (manager) => () => save(manager)],
      ['nests a transaction in the given manager', (manager) => () => manager.transaction(save)],
    ];

    /** Runs another request's job before the first one rolls back. Resolves to its failure, if any. */
    async function queueBeforeRollback(jobFor: (manager: EntityManager) => () => Promise<unknown>) {
      const written = Promise.withResolvers<unknown>();
      const [, second] = await inTurn(
        (hold) =>
          within(() =>
            queue
              .add(hold)
              .then(() => written.promise)
              .then(fail),
          ),
        () => within((manager) => queue.add(jobFor(manager)).then(written.resolve), other()),
      );
      return second;
    }

    // A transactional handler is given no manager.
    it.each(jobs.slice(0, unit.includes('handler') ? 1 : undefined))(
      "keeps a queued job out of another request's rollback if it %s",
      async (_, jobFor) => {
        const second = await queueBeforeRollback(jobFor);
        expect(second).toBe(false);
        expect(await rig.effects(other())).toEqual(['queued']);
      },
    );

    it('cannot tell an unbound job from the work of a transaction that is still open', async () => {
      const second = await queueBeforeRollback(() => write);
      expect(second).toBe(false);
      expect(await rig.effects(other())).toEqual([]);
    });

    it("keeps a shared DataLoader's batch out of every transaction if it is bound", async () => {
      const count = (keys: readonly string[]) =>
        Promise.all(keys.map((key) => repository().countBy({ key })));
      const loader = new DataLoader(asBystander(() => AsyncLocalStorage.bind(count)));
      const seen: number[] = [];
      await within(async () => {
        await rig.write('uncommitted');
        seen.push(
          ...(await Promise.all([loader.load(rig.key), asBystander(() => loader.load(other()))])),
        );
      });
      expect(seen).toEqual([0, 0]);
    });

    it("refuses a shared DataLoader's batch whose first caller has rolled back", async () => {
      const dispatch = Promise.withResolvers<void>();
      const loader = new DataLoader<string, unknown>(
        (keys) => Promise.all(keys.map((key) => rig.write('batched', key))),
        {
          batchScheduleFn: (run) => void dispatch.promise.then(run),
        },
      );
      let foreign!: Promise<unknown>;
      rig.dataSource.subscribers.push({
        afterTransactionRollback: () => {
          foreign = failureOf(loader.load(other()));
          dispatch.resolve();
          return foreign;
        },
      });
      await failureOf(within(() => (loader.load(rig.key).catch(() => null), fail())));
      rig.dataSource.subscribers.pop();
      expect(await foreign).toMatchObject({ reason: expect.stringContaining(FIX) });
      expect(await rig.effects(other())).toEqual([]);
    });

    it('lets a timer that was started before a rollback work once the attempt has ended', async () => {
      let timer!: NodeJS.Timeout;
      const tick = () =>
        void rig.write('tick').then(
          () => clearInterval(timer),
          () => null,
        );
      await failureOf(within(() => ((timer = setInterval(tick, 10)), fail())));
      expect(await until(async () => (await rig.effects())[0], 10_000)).toBe('tick');
    });

    it('lets a lazy client that was made before a rollback work, with transactions of its own', async () => {
      let lazy!: QueryRunner;
      const add = (what: string) => lazy.manager.insert(Effect, { key: rig.key, what });
      await failureOf(
        within(() => ((lazy = rig.dataSource.createQueryRunner()), add('undone').then(fail))),
      );
      await nextTurn();
      await add('alone');
      await failureOf(lazy.manager.transaction(() => add('undone too').then(fail)));
      await lazy.manager.transaction(() => add('committed'));
      await lazy.release();
      expect(await rig.effects()).toEqual(['alone', 'committed']);
    });
  });
});
