import { Database } from '../../libs/idempotency/src/postgres/database';
import { Completer } from '../../libs/idempotency/src/maintenance/completer';
import { BY_HAND, failureOf, Rig, useRig } from '../phases/rig';
import { HAS_SERVER } from '../support/database';

const HOUR_MS = 3_600_000;

(HAS_SERVER ? describe : describe.skip)('a retry that freezes right after its takeover', () => {
  const other = useRig({ idempotency: { completer: BY_HAND } });
  let frozen: Rig;

  beforeEach(async () => {
    frozen = await new Rig().start(other.database);
    frozen.key = other.key;
  });

  afterEach(() => frozen.app.close());

  /** Lets `meanwhile` run before the frozen instance learns that its takeover has succeeded. */
  function freezeAfterTakeover(meanwhile: () => Promise<unknown>): void {
    const database = frozen.get(Database);
    jest.spyOn(database, 'query').mockImplementation(async (text, values) => {
      const rows = await Database.prototype.query.call(database, text, values);
      if (/attempts \+ 1/.test(text)) await meanwhile();
      return rows;
    });
  }

  it.each(['open', 'completed'])(
    'runs nothing and gives the answer that another has saved, where the operation was %s',
    async (state) => {
      const interrupted = () => other.step('paid').then(() => Promise.reject(new Error('Crash')));
      await failureOf(other.runResumable(interrupted));
      await other.age(HOUR_MS);
      other.teach(() => other.step('paid'));
      if (state === 'completed') await other.get(Completer).runOnce();
      expect(await other.operation()).toMatchObject({ state, answer: null });

      freezeAfterTakeover(async () => {
        await other.age(HOUR_MS);
        await other.runResumable(() => other.step('paid'));
      });
      const handler = jest.fn(() => frozen.step('paid'));

      expect(await frozen.runResumable(handler)).toBe('paid');
      expect(handler).not.toHaveBeenCalled();
      expect(await other.effects()).toEqual(['paid']);
    },
  );
});
