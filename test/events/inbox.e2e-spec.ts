import { Deduplicated, Reaper } from 'payonce';
import { HAS_SERVER } from '../support/database';
import { until } from '../support/until';
import { type EventsApp, useEventsApps } from './fixture';

const { start } = useEventsApps();

const event = { consumer: 'wallet', id: 'evt_1' };

describe('Inbox.once', () => {
  let app: EventsApp;
  beforeEach(async () => (app = await start()));
  const isNew = async (named: object) =>
    !(await app.inbox.once({ ...event, ...named }, () => undefined)).duplicate;

  it('gives the value of the first delivery, and skips the second', async () => {
    const credit = async () => (await app.effect('credit'), 'done');
    expect(await app.inbox.once(event, credit)).toEqual({ duplicate: false, value: 'done' });
    expect(await app.inbox.once(event, credit)).toEqual({ duplicate: true });
    expect(await app.effects()).toEqual(['credit']);
  });

  it('processes the redelivery after a throw, also inside a transaction that goes on', async () => {
    const fail = async () => {
      const failed = app.inbox.once(event, async () => {
        await app.effect('half');
        throw new Error('Failed');
      });
      await expect(failed).rejects.toThrow('Failed');
    };
    await fail();
    await app.inbox.once({ consumer: 'outer', id: 1 }, fail);
    await app.inbox.once(event, () => app.effect('whole'));
    expect(await app.effects()).toEqual(['whole']);
  });

  it("refuses to run inside one of TypeORM's own transactions, which its work would miss", async () => {
    const inside = app.dataSource.transaction(() => app.inbox.once(event, () => app.effect('a')));
    await expect(inside).rejects.toThrow(/open that transaction inside it/);
    await app.inbox.once(event, () => app.dataSource.transaction(() => app.effect('b')));
    expect(await app.effects()).toEqual(['b']);
  });

  it('takes any known id for a duplicate', async () => {
    expect(await isNew({ id: ['evt_1', 'charge 1', 'evt_1'] })).toBe(true);
    expect(await isNew({ id: ['evt_2', 'charge 1'] })).toBe(false);
    expect(await isNew({ id: ['evt_3', 'charge 3'] })).toBe(true);
    expect([await isNew({ id: 0 }), await isNew({ id: '0' })]).toEqual([true, false]);
  });

  it('keeps consumers, scopes and ids that differ in case apart', async () => {
    const others = [{}, { consumer: 'books' }, { scope: 'a' }, { scope: 'b' }, { id: 'EVT_1' }];
    const longest = { consumer: 'c'.repeat(200), scope: '€'.repeat(255), id: '€'.repeat(255) };
    for (const other of [...others, longest]) expect(await isNew(other)).toBe(true);
  });

  it('takes a missing id for an error, never for a duplicate', async () => {
    const ids = [undefined, null, '', [], ['a', undefined], Array(1), {}, NaN, 2 ** 53, true];
    const texts = ['a\0', '\ud800', 'x'.repeat(256), Array.from({ length: 17 }, (_, n) => n)];
    const bad = [...ids, ...texts].map((id) => ({ id }));
    for (const named of [...bad, { scope: '' }, { scope: null }, { consumer: undefined }]) {
      await expect(isNew(named)).rejects.toMatchObject({ name: 'IdempotencyUsageError' });
    }
    expect(await app.count('inbox')).toBe(0);
  });

  it('keeps an id for 35 days, and then reaps it', async () => {
    const age = async (days: number) => {
      await app.dataSource.query(
        `UPDATE idempotency_inbox SET expires_at = expires_at - interval '${days} days'`,
      );
      return app.nest.get(Reaper).runOnce();
    };
    await isNew({});
    expect([await age(34), await isNew({})]).toEqual([0, false]);
    expect([await age(2), await isNew({})]).toEqual([1, true]);
  });
});

(HAS_SERVER ? describe : describe.skip).each(['read committed', 'serializable'])(
  'two deliveries at once, under %s',
  (level) => {
    const options = `-c default_transaction_isolation=${level.replace(' ', '\\ ')}`;

    it.each([
      ['rolls back', ['second']],
      ['commits', ['first']],
    ])('take effect once when the first %s', async (ending, effects) => {
      const app = await start({}, { typeorm: { extra: { options } } });
      const [begun, end] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
      const first = app.inbox.once(event, async () => {
        await app.effect('first');
        begun.resolve();
        await end.promise;
        if (ending === 'rolls back') throw new Error('Failed');
      });
      await begun.promise;
      const second = app.inbox.once(event, () => app.effect('second'));
      const waiting = `SELECT FROM pg_stat_activity WHERE wait_event = 'transactionid' AND datname = current_database()`;
      await until(async () => (await app.dataSource.query(waiting)).length);
      end.resolve();
      await Promise.all([first.catch(() => undefined), second]);
      expect(await app.effects()).toEqual(effects);
    });
  },
);

describe('the options of @Deduplicated', () => {
  it.each([
    [undefined, /needs a "consumer"/],
    [{ consumer: 'a' }, /needs an "id"/],
    [{ consumer: 'a', id: 'id' }, /"id" of @Deduplicated must be a function/],
  ])('refuse %j', (options: any, problem) => {
    expect(() => Deduplicated(options)).toThrow(problem);
  });
});
