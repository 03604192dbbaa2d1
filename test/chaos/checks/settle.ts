import { setTimeout as sleep } from 'node:timers/promises';
import { GIVE_UP_MS } from '../timings';
import type { World } from '../world/world';
import { countUndelivered } from './evidence';

const POLL_MS = 300;
/** More than one, because work passes from one place to another between two readings. */
const QUIET_READINGS = 3;

const BUSY_OPERATIONS = `
  SELECT FROM idempotency_keys
  WHERE state = 'open' AND expires_at IS NULL OR idempotency_is_leased(scope, owner, lease_until) LIMIT 1`;

/** Waits until the service has nothing left to do. If it never gets there, the checks say why. */
export async function settle(world: World, interrupted: AbortSignal): Promise<void> {
  const deadline = performance.now() + GIVE_UP_MS;
  for (let quiet = 0; quiet < QUIET_READINGS && performance.now() < deadline;) {
    await sleep(POLL_MS, undefined, { signal: interrupted });
    const busy = await world.database.query(BUSY_OPERATIONS);
    const { messages, webhooks } = await countUndelivered(world);
    quiet = busy.length + messages + webhooks === 0 ? quiet + 1 : 0;
  }
}
