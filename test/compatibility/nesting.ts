import { Idempotency, Inbox, Outbox, Phases } from 'payonce';
import { failureOf } from '../phases/rig';
import type { Deployment } from './deployment';
import { fail } from './promises';

/** Another library for transactions, as an application uses it. */
export interface TransactionLibrary {
  /** What its `@Transactional()` does. */
  transaction: <T>(
    work: () => Promise<T>,
    propagation?: 'nested' | 'supports' | 'new' | 'none',
  ) => Promise<T>;
  /** Leaves an effect, in the way that joins its transactions. */
  write: (what: string) => Promise<unknown>;
}

/** Tests both orders of nesting, on the deployment's first instance. */
export function itNestsWith(shop: Deployment, { transaction, write }: TransactionLibrary): void {
  const run = <T>(work: () => Promise<T>, transactional = false): Promise<T> =>
    shop
      .get(Idempotency)
      .run({ scope: 'jobs', key: shop.key, fingerprint: null, transactional }, work);
  const phase = (work: () => Promise<unknown>): Promise<unknown> =>
    shop.get(Phases).transaction('work', work);
  const once = (work: () => Promise<unknown>): Promise<unknown> =>
    shop.get(Inbox).once({ consumer: 'webhooks', id: shop.key }, work);

  describe.each<[string, (work: () => Promise<unknown>) => Promise<unknown>]>([
    ['a phase', (work) => run(() => phase(work))],
    ['a transactional handler', (work) => run(work, true)],
    ['the inbox', once],
  ])('its transaction inside %s', (_, within) => {
    it.each([undefined, 'nested', 'supports'] as const)(
      'commits only with it (propagation: %s)',
      async (propagation) => {
        const work = async (): Promise<void> => {
          await transaction(async () => {
            await write('outer');
            await transaction(() => write('inner'), propagation);
          });
          expect(await shop.effects()).toEqual([]);
        };
        await expect(within(() => work().then(fail))).rejects.toThrow('Undone');
        expect(await shop.effects()).toEqual([]);

        await within(work);
        await within(work);
        expect(await shop.effects()).toEqual(['outer', 'inner']);
      },
    );

    it('stays in it with SUPPORTS, although it knows of no transaction', async () => {
      await failureOf(within(() => transaction(() => write('undone'), 'supports').then(fail)));
      expect(await shop.effects()).toEqual([]);
    });

    describe.each(['new', 'none'] as const)('with the propagation "%s"', (propagation) => {
      const audit = (): Promise<unknown> => transaction(() => write('audit'), propagation);

      it.each([
        ['directly', audit],
        ['inside another', () => transaction(() => write('outer').then(audit))],
      ])('leaves it %s, so that its row stays and is never written twice', async (_, leave) => {
        const work = async (): Promise<never> => {
          await leave();
          await write('after');
          return fail();
        };
        await failureOf(within(work));
        expect((await failureOf(within(work))).code).toBe('idempotency_outcome_unknown');
        expect(await shop.effects()).toEqual(['audit']);
      });

      it('commits beside it', async () => {
        await within(() =>
          write('before')
            .then(audit)
            .then(() => write('after')),
        );
        expect(await shop.effects()).toEqual(['before', 'audit', 'after']);
      });
    });

    it('rolls back on its own', async () => {
      await within(async () => {
        await failureOf(transaction(() => write('undone').then(fail)));
        await write('kept');
      });
      expect(await shop.effects()).toEqual(['kept']);
    });

    it('is refused where it overlaps another', async () => {
      const both = (): Promise<unknown> =>
        Promise.all(['a', 'b'].map((what) => transaction(() => write(what))));
      expect((await failureOf(within(both))).reason).toContain('overlaps another one');
      expect(await shop.effects()).toEqual([]);
    });
  });

  describe('its transaction', () => {
    const work = jest.fn(() => write('ran'));
    const call = (): Promise<unknown> => shop.get(Phases).call('charge', work);

    it.each<[string, () => Promise<unknown>]>([
      ['an operation', () => transaction(() => run(work))],
      ['a phase', () => run(() => transaction(() => phase(work)))],
      ['a call', () => run(() => transaction(call))],
    ])('is refused around %s', async (_, nested) => {
      expect((await failureOf(nested())).reason).toContain('started inside an open transaction');
      expect(work).not.toHaveBeenCalled();
    });

    it('is refused around the inbox', async () => {
      const { reason } = await failureOf(transaction(() => once(work)));
      expect(reason).toContain('Inbox.once was called inside a transaction');
      expect(work).not.toHaveBeenCalled();
    });

    it('is joined by the outbox', async () => {
      const pay = async (): Promise<void> => {
        await write('paid');
        await shop.get(Outbox).add({ topic: 'paid', key: shop.key, payload: 'receipt' });
      };
      await expect(transaction(() => pay().then(fail))).rejects.toThrow('Undone');
      await transaction(pay);
      await shop.delivered();
      expect(await shop.effects()).toEqual(['paid', 'receipt']);
    });
  });
}
