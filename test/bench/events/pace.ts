import { median } from '../harness/medians';
import { progress } from '../harness/progress';
import type { Rig } from '../harness/rig';
import { figure } from '../report/cells';

/** How fast some messages or events were handled, and the CPU time that each took. */
export interface Pace {
  perSecond: number;
  applicationMicroseconds: number;
  storeMicroseconds: number;
}

/** The columns of `paceCells`, after the rate. */
export const CPU_COLUMNS = ['Application, CPU µs each', 'PostgreSQL, CPU µs each'];

/** A pace in a table. */
export function paceCells(pace: Pace): string[] {
  return [pace.perSecond, pace.applicationMicroseconds, pace.storeMicroseconds].map(figure);
}

/** Times work that handles `count` items in this process. */
export async function paceOf(rig: Rig, count: number, work: () => Promise<unknown>): Promise<Pace> {
  const [store, application, start] = [rig.storeCpuTime(), process.cpuUsage(), performance.now()];
  await work();
  const perSecond = (count * 1000) / (performance.now() - start);
  const { user, system } = process.cpuUsage(application);
  return {
    perSecond,
    applicationMicroseconds: (user + system) / count,
    storeMicroseconds: (rig.storeCpuTime() - store) / count,
  };
}

/** Runs each in turn, several times over, and gives the medians of each. */
export async function interleave<Name extends string>(
  rig: Rig,
  runs: Record<Name, () => Promise<Pace>>,
): Promise<Map<Name, Pace>> {
  const series = (Object.keys(runs) as Name[]).map((name) => ({ name, paces: [] as Pace[] }));
  for (let round = 0; round < rig.options.repeats; round++) {
    for (const { name, paces } of series) {
      rig.signal.throwIfAborted();
      paces.push(await runs[name]());
      progress(`${name}: ${figure(paces[round].perSecond)}/s`);
    }
  }
  return new Map(series.map(({ name, paces }) => [name, medianPace(paces)]));
}

function medianPace(paces: Pace[]): Pace {
  const middle = (name: keyof Pace): number => median(paces.map((pace) => pace[name]));
  return {
    perSecond: middle('perSecond'),
    applicationMicroseconds: middle('applicationMicroseconds'),
    storeMicroseconds: middle('storeMicroseconds'),
  };
}
