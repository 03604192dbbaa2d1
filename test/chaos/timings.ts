import type { Range } from './random';

/** Short, so that a run sees thousands of takeovers. */
export const LEASE_MS = 1000;

/** How long an instance is frozen, or cut off from the database: always longer than a lease. */
export const ABSENCE_MS: Range = [2000, 3000];

/** The longest delay of a provider. Some outlast the call's timeout. */
export const PROVIDER_DELAY_MS = 2500;

/** Whoever has waited this long for an answer, or for the service to come to rest, has a breach. */
export const GIVE_UP_MS = Number(process.env.CHAOS_GIVE_UP_MS ?? 120_000);

/** The sample's settings, as in docs/sample.md. */
export const SAMPLE_TIMINGS = {
  LEASE_MS: String(LEASE_MS),
  CALL_TIMEOUT_MS: '2000',
  // The bank has no keys, so this must outlast a freeze and a provider's delay together.
  BANK_SETTLE_MS: '8000',
  POLL_MS: '250',
  MAX_BACKOFF_MS: '1000',
  PARK_AFTER_MS: '60000',
};
