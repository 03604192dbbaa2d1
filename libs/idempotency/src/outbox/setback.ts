import { delayAfter } from '../core/backoff';
import { describeError } from '../core/errors';
import type { Failure } from './destination';
import type { History, Setback } from './lane';
import type { OutboxSettings } from './outbox-settings';

/** However long an outage has lasted, messages flow this soon after its end. */
const MAX_OUTAGE_DELAY_MS = 30_000;

/** Decides when a message that has failed is tried again, if ever. */
export function setbackOf(
  { error, blamed }: Failure,
  { attempts, strikes }: History,
  settings: Pick<OutboxSettings, 'maxAttempts' | 'minDelayMs' | 'maxDelayMs'>,
): Setback {
  // A publisher may reject with a string, as Nest's RabbitMQ client does.
  const failed = { error: describeError(typeof error === 'string' ? Error(error) : error), blamed };
  if (!blamed) {
    const maxDelayMs = Math.min(settings.maxDelayMs, MAX_OUTAGE_DELAY_MS);
    return { ...failed, delayMs: delayAfter(attempts + 1, { ...settings, maxDelayMs }) };
  }
  const dead = strikes + 1 >= settings.maxAttempts;
  return { ...failed, delayMs: dead ? undefined : delayAfter(strikes + 1, settings) };
}
