import { setTimeout as sleep } from 'node:timers/promises';
import { progress } from '../bench/harness/progress';
import { check, countBreaches, type Findings } from './checks/checks';
import { type Evidence, gatherEvidence } from './checks/evidence';
import { settle } from './checks/settle';
import { Crowd } from './clients/crowd';
import { Injector } from './faults/injector';
import type { ChaosOptions } from './options';
import { GIVE_UP_MS } from './timings';
import type { World } from './world/world';

const TICK_MS = 250;
const PROGRESS_MS = 10_000;

/** Drives clients under faults, lets the service settle, and checks. */
export class Run {
  readonly crowd: Crowd;
  readonly injector: Injector;
  /** The time under faults, without that of settling and checking. */
  elapsedMs = 0;

  constructor(
    readonly world: World,
    readonly options: ChaosOptions,
    private readonly interrupted: AbortSignal,
  ) {
    this.crowd = new Crowd(world, options, interrupted);
    this.injector = new Injector(world, options);
  }

  async perform(): Promise<{ evidence: Evidence; findings: Findings }> {
    if (this.options.only.includes('webhook_lost')) await this.crowd.strandPayments();
    for (;;) {
      await this.storm();
      progress('Settling');
      await this.crowd.returnToPlain();
      await settle(this.world, this.interrupted);
      progress('Checking');
      const evidence = await gatherEvidence(this.world, this.crowd);
      this.interrupted.throwIfAborted();
      const findings = check(evidence);
      if (this.isLongEnough() || countBreaches(findings) > 0) return { evidence, findings };
    }
  }

  /** Whichever of the three ends first, or fails, stops the others. */
  private async storm(): Promise<void> {
    const stop = new AbortController();
    const { signal } = stop;
    const tasks = [this.crowd.run(signal), this.injector.run(signal), this.watch(signal)];
    await Promise.allSettled(tasks.map((task) => task.finally(() => stop.abort())));
    this.interrupted.throwIfAborted();
    await Promise.all(tasks);
  }

  /** Shows progress, and resolves when it is time to check. */
  private async watch(stop: AbortSignal): Promise<void> {
    const { crowd, injector, world } = this;
    const startedAt = performance.now() - this.elapsedMs;
    const checkAtMs = this.elapsedMs + (this.options.checkEvery ?? Infinity) * 1000;
    let [shownAtMs, answered, answeredAtMs] = [this.elapsedMs, crowd.answered, this.elapsedMs];
    do {
      await sleep(TICK_MS, undefined, { signal: this.interrupted });
      this.elapsedMs = performance.now() - startedAt;
      if (crowd.answered > answered) [answered, answeredAtMs] = [crowd.answered, this.elapsedMs];
      if (this.elapsedMs - answeredAtMs > GIVE_UP_MS)
        world.fleet.mishaps.push('Nothing is answered any more.');
      if (this.elapsedMs - shownAtMs < PROGRESS_MS) continue;
      shownAtMs = this.elapsedMs;
      progress(`${answered} operations answered, ${injector.outages} outages`);
    } while (
      !stop.aborted &&
      world.fleet.mishaps.length === 0 &&
      this.elapsedMs < checkAtMs &&
      !this.isLongEnough()
    );
  }

  private isLongEnough(): boolean {
    const { seconds, operations, outages } = this.options;
    return (
      this.elapsedMs >= seconds * 1000 &&
      this.crowd.answered >= operations &&
      this.injector.outages >= outages
    );
  }
}
