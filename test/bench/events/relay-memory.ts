import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { liveBytes } from '../../support/live-bytes';
import { drainOutbox } from './relay-drain';

const SAMPLES = 10;

/** What a relay took to drain a backlog. */
export interface RelayMemory {
  perSecond: number;
  /** The most that was left after a garbage collection, at each tenth of the way. */
  liveBytes: number;
  peakResidentBytes: number;
}

/** Drains a backlog in a process of its own, so that the memory is that of the relay alone. */
export async function relayMemory(
  url: string,
  count: number,
  signal: AbortSignal,
): Promise<RelayMemory> {
  const words = ['--expose-gc', __filename, url, String(count)];
  const { stdout } = await promisify(execFile)(process.execPath, words, { signal });
  return JSON.parse(stdout) as RelayMemory;
}

function measureHere(url: string, count: number): Promise<RelayMemory> {
  let most = 0;
  const sample = (published: number): void => {
    if (published % Math.ceil(count / SAMPLES) === 0) most = Math.max(most, liveBytes());
  };
  const measure = async (drained: () => Promise<void>): Promise<RelayMemory> => {
    const start = performance.now();
    await drained();
    const perSecond = (count * 1000) / (performance.now() - start);
    return { perSecond, liveBytes: most, peakResidentBytes: process.resourceUsage().maxRSS * 1024 };
  };
  return drainOutbox(url, count, measure, sample);
}

if (require.main === module) {
  const [url, count] = process.argv.slice(2);
  void measureHere(url, Number(count)).then((memory) => console.log(JSON.stringify(memory)));
}
