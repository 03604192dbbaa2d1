import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves to the first truthy value of `read`, or fails after `timeoutMs`. */
export async function until<T>(
  read: () => T | Promise<T>,
  timeoutMs = 30_000,
): Promise<Exclude<T, false | 0 | '' | null | undefined>> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const value = await read();
    if (value) return value as Exclude<T, false | 0 | '' | null | undefined>;
    if (performance.now() > deadline) throw new Error(`Still waiting for ${String(read)}`);
    await sleep(15);
  }
}
