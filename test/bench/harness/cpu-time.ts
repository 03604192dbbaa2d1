import { globSync, readFileSync } from 'node:fs';

/** Linux reports CPU time in hundredths of a second. */
const TICK_MICROSECONDS = 10_000;

/** The CPU time that a process and its children, living or ended, have used, in microseconds. */
export function cpuTime(pid: number): number {
  let ticks = 0;
  for (const file of globSync('/proc/[0-9]*/stat')) {
    const fields = statFields(file);
    if (file !== `/proc/${pid}/stat` && Number(fields[1]) !== pid) continue;
    ticks += fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
  }
  return ticks * TICK_MICROSECONDS;
}

/** The fields after the program's name, as proc_pid_stat(5) lists them. */
function statFields(file: string): string[] {
  try {
    const stat = readFileSync(file, 'utf8');
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  } catch {
    return []; // The process has ended since it was listed.
  }
}
