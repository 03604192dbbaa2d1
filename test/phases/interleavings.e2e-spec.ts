import { HttpException } from '@nestjs/common';
import fc from 'fast-check';
import { randomUUID } from 'node:crypto';
import { Completer, IdempotencyException } from 'payonce';
import { Runtime } from '../../libs/idempotency/src/core/runtime';
import { createDatabase, HAS_SERVER, type TestDatabase } from '../support/database';
import { Provider, type ProviderFault } from './provider';
import { BY_HAND, Rig } from './rig';

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 150);

/** Longer than a lease, and than a call's timeout and settling time together. */
const A_WHILE_MS = 10 * 60_000;

const instance = fc.nat(2);

/** The attempt stops at the nth point that it passes: for good, or until it is woken. */
const mishap = fc.option(fc.record({ at: fc.nat(8), kind: fc.constantFrom('crash', 'freeze') }), {
  nil: undefined,
  freq: 4,
});

const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ do: fc.constant('retry'), instance, mishap }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constant('complete'), instance, mishap }) },
  { weight: 4, arbitrary: fc.record({ do: fc.constantFrom('wait', 'lapse') }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constantFrom('wake', 'race') }) },
);

const scenario = fc.record({
  knowsKeys: fc.boolean(),
  declines: fc.boolean(),
  faults: fc.array(
    fc.constantFrom<ProviderFault | undefined>(
      undefined,
      'lose request',
      'lose response',
      'delay request',
    ),
    { maxLength: 3 },
  ),
  steps: fc.array(step, { minLength: 4, maxLength: 16, size: 'max' }),
});

type Scenario = typeof scenario extends fc.Arbitrary<infer T> ? T : never;
type Mishap = { at: number; kind: string } | undefined;

/** One payment on three instances, in the order that a scenario dictates. */
class Play {
  readonly key = randomUUID();
  readonly provider: Provider;
  readonly answers = new Set<string>();
  readonly mishaps: string[] = [];
  private lapses = 0;
  private readonly frozen: (() => Promise<unknown>)[] = [];

  constructor(
    private readonly rigs: Rig[],
    private readonly scenario: Scenario,
  ) {
    this.provider = new Provider(scenario.knowsKeys).fail(...scenario.faults);
    for (const rig of rigs) rig.teach(() => this.pay(rig), this.key);
  }

  async run() {
    for (const step of this.scenario.steps) {
      if (step.do === 'retry') await this.suffer(step, (rig) => this.retry(rig));
      if (step.do === 'complete') await this.suffer(step, (rig) => rig.get(Completer).runOnce());
      if (step.do === 'lapse') await this.lapse();
      if (step.do === 'wait') await this.wait();
      if (step.do === 'wake') await this.frozen.shift()?.();
      if (step.do === 'race') await this.race();
    }
    await this.race();
    for (let round = 0; round <= this.scenario.faults.length; round++) {
      await this.wait();
      await this.retry(this.rigs[0]);
    }
  }

  private async pay(rig: Rig) {
    const { charge, inquire, knowsKeys } = this.provider;
    const created = await rig.phases.transaction('created', () =>
      rig.write('created', this.key).then(() => randomUUID()),
    );
    const options = knowsKeys ? { keyLifetimeMs: 86_400_000 } : { inquire };
    const { id } = await rig.phases.call('charge', charge, options);
    const settled = await rig.phases.transaction('settled', () =>
      rig.write('settled', this.key).then(() => randomUUID()),
    );
    // The last field differs between attempts, so that two answers cannot pass for one.
    const body = { created, id, settled, attempt: randomUUID() };
    if (this.scenario.declines) throw new HttpException(body, 402);
    return body;
  }

  private async retry(rig: Rig) {
    try {
      const body = await rig.runResumable(() => this.pay(rig), { key: this.key });
      this.answers.add(JSON.stringify(body));
    } catch (error: any) {
      if (error instanceof IdempotencyException && error.retryAfterSeconds) return;
      if (error.status !== 402) throw error;
      this.answers.add(JSON.stringify(error.getResponse()));
    }
  }

  private race() {
    const woken = this.frozen.splice(0).map((wake) => wake());
    const others = this.rigs.flatMap((rig) => [this.retry(rig), rig.get(Completer).runOnce()]);
    return Promise.all([...woken, ...others]);
  }

  /**
   * Time passes for the database and the provider. It cannot for a frozen attempt's own clock,
   * which is what stops a send after its deadline, so those are woken first.
   */
  private async wait() {
    if (!this.scenario.knowsKeys) await Promise.all(this.frozen.splice(0).map((wake) => wake()));
    this.provider.catchUp();
    await this.rigs[0].age(A_WHILE_MS, this.key);
  }

  /** Lets a lease run out. Many of these in a row would add up to a settling time. */
  private lapse() {
    return ++this.lapses % 8 === 0 ? this.wait() : this.rigs[0].age(35_000, this.key);
  }

  /** Resolves when the action has ended, or its attempt has crashed or frozen. */
  private async suffer(
    { instance, mishap }: { instance: number; mishap: Mishap },
    action: (rig: Rig) => Promise<unknown>,
  ) {
    const rig = this.rigs[instance];
    const runtime = rig.get(Runtime);
    const stopped = Promise.withResolvers<void>();
    let passed = 0;
    runtime.checkpoint = (point, attempt) => {
      if (passed++ !== mishap?.at) return undefined;
      this.mishaps.push(`${mishap.kind} ${point}`);
      const woken = Promise.withResolvers<void>();
      // An open transaction would hold the embedded database's only session.
      if (mishap.kind === 'freeze' && (HAS_SERVER || !point.endsWith('commits'))) {
        this.frozen.push(() => (woken.resolve(), ended));
        stopped.resolve();
      } else {
        stopped.resolve(attempt.abandon());
      }
      return woken.promise;
    };
    const ended = action(rig);
    await Promise.race([ended, stopped.promise]);
    runtime.checkpoint = undefined;
  }
}

describe('retries, crashes, lapsed leases and provider faults in any order', () => {
  let database: TestDatabase;
  const rigs = [new Rig(), new Rig(), new Rig()];

  beforeAll(async () => {
    database = await createDatabase();
    for (const rig of rigs) await rig.start(database, { idempotency: { completer: BY_HAND } });
  });

  afterAll(async () => {
    for (const rig of rigs) {
      for (const attempt of rig.get(Runtime).running.all()) await attempt.abandon();
      await rig.app.close();
    }
    await database.close();
  });

  it(
    'give no second effect and no two different answers',
    async () => {
      const mishaps = new Set<string>();
      await fc.assert(
        fc.asyncProperty(scenario, async (given) => {
          const play = new Play(rigs, given);
          await play.run();
          play.provider.catchUp();

          expect(await rigs[0].effects(play.key)).toEqual(['created', 'settled']);
          expect(play.provider.ledger).toHaveLength(1);
          expect(play.answers.size).toBe(1);
          expect(await rigs[0].operation(play.key)).toMatchObject({ state: 'completed' });
          play.mishaps.forEach((mishap) => mishaps.add(mishap));
        }),
        { seed: SEED, numRuns: RUNS },
      );
      // Each of the nine points has seen both a crash and a freeze.
      expect(mishaps.size).toBe(18);
    },
    RUNS * 1000,
  );
});
