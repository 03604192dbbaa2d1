import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { postgresPrograms } from '../../support/cluster';

/** Says what this machine lacks for the benchmark, if anything. */
export function whatIsMissing(): string | undefined {
  if (process.platform !== 'linux') return 'The benchmark needs Linux: it reads CPU time in /proc.';
  const folders = (process.env.PATH ?? '').split(delimiter);
  const has = (program: string): boolean => folders.some((at) => existsSync(join(at, program)));
  const packages = Object.entries({
    postgresql: postgresPrograms() !== undefined,
    'redis-server': has('redis-server') && has('redis-cli'),
    wrk: has('wrk'),
  }).flatMap(([name, isInstalled]) => (isInstalled ? [] : [name]));
  if (packages.length === 0) return undefined;
  return `The benchmark needs ${packages.join(', ')}. On Debian or Ubuntu: sudo apt-get install ${packages.join(' ')}`;
}
