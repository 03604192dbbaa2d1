import { isDeepStrictEqual } from 'node:util';
import { until } from '../../support/until';
import type { Contender } from './contender';
import type { Effects, Load } from './load';
import { type Extent, runWrk, type Timing } from './wrk';

/** What one run measured. CPU times are in microseconds a request. */
export interface Run extends Timing {
  /** Requests a second. */
  rate: number;
  applicationCpu: number;
  /** That of PostgreSQL and Redis. */
  storeCpu: number;
  /** The bytes of write-ahead log for each request. */
  walBytes: number;
}

/** What differs in a run. */
export interface RunSetup {
  /** Runs just before the first request, and after the effects so far were counted. */
  prepare?: () => Promise<unknown>;
  /** Whether the keys have been answered before. Default: whether the load repeats keys. */
  areKeysKnown?: boolean;
  /** Sends the requests. Default: wrk. */
  send?: typeof runWrk;
}

const NO_EFFECTS: Effects = { runs: 0, charges: 0, payments: 0, keys: 0 };
const EFFECTS_TIMEOUT_MS = 5000;

/** Sends a load to a contender, and fails unless every answer and every count is right. */
export async function run(
  contender: Contender,
  load: Load,
  extent: Extent,
  { prepare, areKeysKnown = load.replayedKeys !== undefined, send = runWrk }: RunSetup = {},
): Promise<Run> {
  const { rig } = contender;
  const before = await contender.effects();
  await rig.vacuumEnded();
  await prepare?.();

  const walBefore = await rig.walBytes();
  const cpuBefore = { application: contender.cpuTime(), store: rig.storeCpuTime() };
  const gone = new AbortController();
  void contender.server.exited.then(() => gone.abort());
  const signal = AbortSignal.any([rig.signal, gone.signal]);
  const timing = await send(contender.server.url, load, extent, signal).catch((cause: Error) => {
    throw new Error(`${contender.label}: ${cause.message}\n${contender.server.output}`, { cause });
  });
  const { requests, seconds } = timing;
  const applicationCpu = (contender.cpuTime() - cpuBefore.application) / requests;
  const storeCpu = (rig.storeCpuTime() - cpuBefore.store) / requests;
  const walBytes = ((await rig.walBytes()) - walBefore) / requests;

  await checkEffects(contender, add(before, effectsOfOne(contender, load, areKeysKnown), requests));
  return { ...timing, rate: requests / seconds, applicationCpu, storeCpu, walBytes };
}

/** Has a contender answer each key of a load of replays for the first time. */
export async function prime(contender: Contender, load: Load): Promise<void> {
  await run(contender, load, { requests: load.replayedKeys! }, { areKeysKnown: false });
  await contender.query('VACUUM ANALYZE');
}

function effectsOfOne({ entry }: Contender, load: Load, areKeysKnown: boolean): Effects {
  if (entry.name === 'none') return { ...load.effects, keys: 0 };
  return areKeysKnown ? NO_EFFECTS : load.effects;
}

function add(sum: Effects, each: Effects, times: number): Effects {
  const names = Object.keys(sum) as (keyof Effects)[];
  return names.reduce((total, name) => ({ ...total, [name]: sum[name] + each[name] * times }), sum);
}

/** Fails unless a contender's effects so far are these, or soon become so. */
export async function checkEffects(contender: Contender, expected: Effects): Promise<void> {
  let found: Effects | undefined;
  const areRight = async (): Promise<boolean> =>
    isDeepStrictEqual((found = await contender.effects()), expected);
  await until(areRight, EFFECTS_TIMEOUT_MS).catch((cause: unknown) => {
    const [has, needs] = [found, expected].map((effects) => JSON.stringify(effects));
    throw new Error(`${contender.label}: Wrong counts: ${has}, not ${needs}.`, { cause });
  });
}
