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
