import { setTimeout as sleep } from 'node:timers/promises';
import type { ChaosOptions } from '../options';
import { Random, type Range } from '../random';
import { PROVIDER_DELAY_MS } from '../timings';
import type { World } from '../world/world';
import { type Layer, type OutageName, OUTAGES, PAUSES_MS } from './outages';
import { PROVIDER_FAULTS } from './provider-faults';

/** Each outage first strikes once after this pause, so that a short run has them all. */
const FIRST_PAUSE_MS: Range = [1000, 3000];

/** Injects the chosen faults at random. */
export class Injector {
  /** How often each outage has struck. The sandbox counts its own faults. */
  readonly struck = new Map<OutageName, number>();
  private rounds = 0;

  constructor(
    private readonly world: World,
    private readonly options: ChaosOptions,
  ) {}

  get outages(): number {
    return [...this.struck.values()].reduce((sum, count) => sum + count, 0);
  }

  /** Goes on until the signal, and resolves when every fault is over. */
  async run(stop: AbortSignal): Promise<void> {
    const seed = this.options.seed + this.rounds++;
    const faults = Object.entries(PROVIDER_FAULTS).filter(([name]) =>
      this.options.only.includes(name),
    );
    const rates = Object.fromEntries(faults.map(([name, { rate }]) => [name, rate]));
    await this.world.sandbox.randomize({ seed, rates, maxDelayMs: PROVIDER_DELAY_MS });

    const layers = Object.keys(PAUSES_MS) as Layer[];
    await Promise.all(layers.map((layer) => this.disturb(layer, new Random(seed, layer), stop)));
    await this.world.sandbox.release();
  }

  private async disturb(layer: Layer, random: Random, stop: AbortSignal): Promise<void> {
    const names = (Object.keys(OUTAGES) as OutageName[]).filter(
      (name) => OUTAGES[name].layer === layer && this.options.only.includes(name),
    );
    const weights = Object.fromEntries(names.map((name) => [name, OUTAGES[name].weight]));
    for (;;) {
      const missing = names.find((name) => !this.struck.has(name));
      const pauseMs =
        random.between(missing ? FIRST_PAUSE_MS : PAUSES_MS[layer]) / this.options.pace;
      if (!(await sleep(pauseMs, true, { signal: stop }).catch(() => false))) return;
      if (names.length === 0) continue;

      const name = missing ?? (random.weighted(weights) as OutageName);
      const struck = (await OUTAGES[name].strike(this.world, random)) ?? true;
      if (struck) this.struck.set(name, (this.struck.get(name) ?? 0) + 1);
    }
  }
}
