import { setTimeout as sleep } from 'node:timers/promises';

const MAX_TRIES = 8;
const AFTER_CONFLICT = { minDelayMs: 5, maxDelayMs: 500 };

/** The range of the waits between tries. */
export interface Backoff {
  minDelayMs: number;
  maxDelayMs: number;
}

/** The wait after the given number of failures: it doubles, with jitter so that herds split up. */
export function delayAfter(failures: number, { minDelayMs, maxDelayMs }: Backoff): number {
  const delayMs = Math.min(minDelayMs * 2 ** (failures - 1), maxDelayMs / 1.5);
  return Math.round(delayMs * (1 + Math.random() / 2));
}

/** What `within` resolves to when the time is up. */
export const LATE = Symbol('late');

/** Stops waiting for `work` after `limitMs`. The work itself goes on. */
export function within<T>(limitMs: number, work: Promise<T>): Promise<T | typeof LATE> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, limitMs, LATE);
    work.then(
      (value) => (clearTimeout(timer), resolve(value)),
      (error: Error) => (clearTimeout(timer), reject(error)),
    );
  });
}

/** Runs a whole transaction again, a few times, while it fails in a way that `mayRetry` accepts. */
export async function retryTransaction<T>(
  transaction: () => Promise<T>,
  mayRetry: (error: unknown) => boolean,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await transaction();
    } catch (error) {
      if (tries === MAX_TRIES || !mayRetry(error)) throw error;
      await sleep(delayAfter(tries, AFTER_CONFLICT));
    }
  }
}
