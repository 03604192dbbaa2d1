import { BadRequestException } from '@nestjs/common';
import { Inbox } from 'payonce';
import { setTimeout as sleep } from 'node:timers/promises';
import { failureOf, useRig } from '../phases/rig';
import { until } from '../support/until';
import { describeOnServer, fail } from '../transactions/units';
import { useGateway } from './gateway';

describeOnServer('what a failed handler has left running', () => {
  const rig = useRig();
  const gateway = useGateway();

  const EFFECTS: [string, () => Promise<unknown>, () => Promise<number> | number][] = [
    ['write', () => rig.write('paid'), async () => (await rig.effects()).length],
    ['request', () => gateway().charge(rig.key), () => gateway().charges(rig.key)],
  ];

  /** A handler that throws, and whose effect begins when the test says so. */
  function leaving(effect: () => Promise<unknown>, error: Error) {
    const signal = Promise.withResolvers<void>();
    let left!: Promise<unknown>;
    return {
      handler: () => ((left = signal.promise.then(effect)), Promise.reject(error)),
      begin: () => (signal.resolve(), left),
    };
  }

  describe.each(EFFECTS)('a %s', (_, effect, count) => {
    const invalid = new BadRequestException('Too much');

    it.each([0, 1, 2, 5])('happens once if it begins %i ms after a 400', async (delayMs) => {
      let left!: Promise<unknown>;
      const handler = () => ((left = sleep(delayMs).then(effect)), Promise.reject(invalid));
      await failureOf(rig.run(handler));
      await left;
      await until(async () => (await rig.operation())?.answer);
      expect((await failureOf(rig.run(effect))).reason).toBe('Too much');
      expect(await count()).toBe(1);
    });

    it.each([
      ['a 400', invalid],
      ['a 500', new Error('Down')],
    ])('is refused once the retry after %s has run', async (_, error) => {
      const { handler, begin } = leaving(effect, error);
      await failureOf(rig.run(handler));
      await rig.run(effect);
      await failureOf(begin());
      expect(await count()).toBe(1);
    });

    it('stops the retry after a 500 if it comes first', async () => {
      const { handler, begin } = leaving(effect, new Error('Down'));
      await failureOf(rig.run(handler));
      await begin();
      expect((await failureOf(rig.run(effect))).code).toBe('idempotency_outcome_unknown');
      expect(await count()).toBe(1);
    });

    it.each(['before', 'after'])('happens once if it begins %s a redelivery', async (order) => {
      const deliver = (work: () => unknown) =>
        rig.get(Inbox).once({ consumer: 'tests', id: rig.key }, work);
      const { handler, begin } = leaving(effect, new Error('Down'));
      await failureOf(deliver(handler));
      const steps = [begin, () => deliver(effect)];
      for (const step of order === 'before' ? steps : steps.reverse()) await step().catch(() => 0);
      expect(await count()).toBe(1);
    });
  });

  it('waits for its mark while the row of its released operation is locked', async () => {
    const { handler, begin } = leaving(() => gateway().charge(rig.key), new Error('Down'));
    await failureOf(rig.run(handler));
    let charging!: Promise<unknown>;
    await rig.dataSource.transaction(async (manager) => {
      await manager.query('SELECT FROM idempotency_keys WHERE key = $1 FOR UPDATE', [rig.key]);
      charging = begin();
      await sleep(100);
      expect(gateway().charges(rig.key)).toBe(0);
    });
    await charging;
    expect((await failureOf(rig.run(fail))).code).toBe('idempotency_outcome_unknown');
  });

  it('may write again one lease term after a takeover', async () => {
    const { handler, begin } = leaving(() => rig.write('tick'), new Error('Down'));
    await failureOf(rig.run(handler, { leaseMs: 1000 }));
    await rig.run(() => 'done');
    await sleep(1000);
    await begin();
    expect(await rig.effects()).toEqual(['tick']);
  });
});
