import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';

/** After a `kill -9` the lock on a folder is this old before the next process may take it. */
const STALE_LOCK_MS = 3000;

const RETRIES = 50;
const RETRY_MS = 100;

/**
 * Keeps other processes out of a folder, and resolves to the function that lets them in again.
 * PGlite takes no lock of its own, and a second process would lose rows.
 */
export async function lockFolder(directory: string): Promise<() => Promise<void>> {
  await mkdir(directory, { recursive: true });
  const inUse = `The embedded database in ${directory} is in use`;

  // The lock also goes stale while its holder is only suspended, as by Ctrl-Z or a debugger.
  const pidFile = join(directory, 'pid');
  const holder = await lastingHolder(pidFile);
  if (holder) {
    throw new Error(
      `${inUse} by process ${holder}. Stop that one, or use another folder. If it is another program, delete ${pidFile}.`,
    );
  }

  const unlock = await lock(directory, {
    lockfilePath: join(directory, 'lock'),
    stale: STALE_LOCK_MS,
    update: 1000,
    retries: { retries: RETRIES, factor: 1, minTimeout: RETRY_MS },
  }).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'ELOCKED') throw cause;
    throw new Error(`${inUse}. Close it first, or use another folder.`, { cause });
  });
  await writeFile(pidFile, String(process.pid));
  return () => rm(pidFile, { force: true }).then(() => unlock());
}

/** The process in the file, if it stays there: on a quick restart the last one is still closing. */
async function lastingHolder(pidFile: string): Promise<number | undefined> {
  for (let retries = 0; ; retries++) {
    const pid = Number(await readFile(pidFile, 'utf8').catch(() => 0));
    if (!(pid > 0) || pid === process.pid || !isAlive(pid)) return undefined;
    if (retries === RETRIES) return pid;
    await sleep(RETRY_MS);
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
