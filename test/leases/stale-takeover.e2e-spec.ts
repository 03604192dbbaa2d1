import { Runtime } from '../../libs/idempotency/src/core/runtime';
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
    const { store } = frozen.get(Runtime);
    const takeOver = store.takeOver.bind(store);
    jest
      .spyOn(store, 'takeOver')
      .mockImplementation((...values) =>
        takeOver(...values).then((taken) => meanwhile().then(() => taken)),
      );
  }

  it.each(['open', 'completed'])(
    'repeats no phase and leaves the answer that another has saved, where the operation was %s',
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
      const retry = () => frozen.runResumable(() => frozen.step('paid'));

      expect((await failureOf(retry())).code).toBe('idempotency_key_in_use');
      expect(await retry()).toBe('paid');
      expect(await other.effects()).toEqual(['paid']);
    },
  );
});
