import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';

/** After a `kill -9` the lock on a folder is this old before the next process may take it. */
const STALE_LOCK_MS = 3000;

/**
 * Keeps other processes out of a folder, and resolves to the function that lets them in again.
 * PGlite takes no lock of its own, and a second process would lose rows.
 */
export async function lockFolder(directory: string): Promise<() => Promise<void>> {
  await mkdir(directory, { recursive: true });
  const inUse = `The embedded database in ${directory} is in use`;

  // The lock also goes stale while its holder is only suspended, as by Ctrl-Z or a debugger.
  const pidFile = join(directory, 'pid');
  const holder = Number(await readFile(pidFile, 'utf8').catch(() => 0));
  if (holder > 0 && holder !== process.pid && isAlive(holder)) {
    throw new Error(
      `${inUse} by process ${holder}. Stop that one, or use another folder. If it is another program, delete ${pidFile}.`,
    );
  }

  const unlock = await lock(directory, {
    lockfilePath: join(directory, 'lock'),
    stale: STALE_LOCK_MS,
    update: 1000,
    retries: { retries: 50, factor: 1, minTimeout: 100 },
  }).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'ELOCKED') throw cause;
    throw new Error(`${inUse}. Close it first, or use another folder.`, { cause });
  });
  await writeFile(pidFile, String(process.pid));
  return () => rm(pidFile, { force: true }).then(() => unlock());
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
