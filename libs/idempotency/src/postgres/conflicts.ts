import { setTimeout as sleep } from 'node:timers/promises';
import { delayAfter } from '../core/backoff';
import { isConflict } from './sql-errors';

const MAX_TRIES = 8;
const AFTER_CONFLICT = { minDelayMs: 5, maxDelayMs: 500 };

/** Runs a whole transaction again, a few times, after a serialization failure or a deadlock. */
export async function retryConflicts<T>(transaction: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await transaction();
    } catch (error) {
      if (!isConflict(error) || tries === MAX_TRIES) throw error;
      await sleep(delayAfter(tries, AFTER_CONFLICT));
    }
  }
}
