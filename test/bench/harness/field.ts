import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '../../support/server-process';
import { figure } from '../report/cells';
import { Contender, type Entry } from './contender';
import type { Load } from './load';
import { type Medians, mediansOf } from './medians';
import { progress } from './progress';
import type { Rig } from './rig';
import { prime, run, type Run, type RunSetup } from './run';

/** Each contender's medians, under its label. */
export type Results = Record<string, Medians>;

/** What differs in a comparison. */
export interface Comparison extends Pick<RunSetup, 'send'> {
  /** The length of a run, as a share of `--seconds`. Default: 1. */
  length?: number;
}

const WARM_UP_REQUESTS = 3000;
const PROFILES = join(ROOT, '.data/profiles');

/** Contenders that take turns under the same load. */
export class Field {
  private constructor(
    private readonly rig: Rig,
    readonly contenders: Contender[],
    private readonly running: AsyncDisposableStack,
  ) {}

  static async start(rig: Rig, entries: Entry[]): Promise<Field> {
    await using running = new AsyncDisposableStack();
    const starts = entries.map(async (entry) => running.use(await Contender.start(rig, entry)));
    await Promise.allSettled(starts);
    return new Field(rig, await Promise.all(starts), running.move());
  }

  /** Gets the contenders' code compiled. That takes a number of requests, however slow they are. */
  async warmUp(load: Load, { send }: Comparison = {}, requests = WARM_UP_REQUESTS): Promise<void> {
    const extent = { requests: this.rig.scaled(requests) };
    for (const contender of this.contenders) {
      await run(contender, { ...load, replayedKeys: undefined }, extent, { send });
      await contender.clear();
    }
  }

  /** Compares the contenders. Each run starts from empty tables, or from just the keys it replays. */
  async compare(name: string, load: Load, { length = 1, send }: Comparison = {}): Promise<Results> {
    const seconds = this.rig.options.seconds * length;
    if (load.replayedKeys) for (const contender of this.contenders) await prime(contender, load);
    await this.rig.checkpoint();
    const results = await this.takeTurns(name, async (contender) => {
      const measured = await run(contender, load, { seconds }, { send });
      if (!load.replayedKeys) await contender.clear();
      await this.rig.checkpoint();
      return measured;
    });
    if (load.replayedKeys) for (const contender of this.contenders) await contender.clear();
    return results;
  }

  /** Gives each contender a turn to warm up, and then `--repeats` turns that count. */
  async takeTurns(name: string, turn: (contender: Contender) => Promise<Run>): Promise<Results> {
    const { repeats, cpuProf } = this.rig.options;
    const runs = new Map(this.contenders.map((contender) => [contender, [] as Run[]]));
    for (const contender of this.contenders) await turn(contender);

    if (cpuProf) for (const contender of this.contenders) await contender.probe('start-profile');
    for (let repeat = 0; repeat < repeats; repeat++) {
      // To and fro, so that a machine that drifts favours nobody.
      for (const contender of repeat % 2 ? this.contenders.toReversed() : this.contenders) {
        const measured = await turn(contender);
        runs.get(contender)!.push(measured);
        progress(`${title(name, contender)}: ${describe(measured)}`);
      }
    }
    if (cpuProf) for (const contender of this.contenders) await saveProfile(name, contender);
    return Object.fromEntries([...runs].map(([{ label }, all]) => [label, mediansOf(all)]));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.running.disposeAsync();
  }
}

function title(name: string, { entry, label }: Contender): string {
  return `${name} ${entry.platform} ${label}`;
}

function describe({ rate, medianMs, p99Ms, applicationCpu, storeCpu }: Run): string {
  const latency = `median ${figure(medianMs)} ms, p99 ${figure(p99Ms)} ms`;
  return `${figure(rate)}/s, ${latency}, CPU ${figure(applicationCpu)} + ${figure(storeCpu)} µs`;
}

async function saveProfile(name: string, contender: Contender): Promise<void> {
  const file = join(PROFILES, `${title(name, contender).replaceAll(/\W+/g, '-')}.cpuprofile`);
  await mkdir(PROFILES, { recursive: true });
  await writeFile(file, JSON.stringify(await contender.probe('stop-profile')));
  progress(`Wrote ${file}`);
}
