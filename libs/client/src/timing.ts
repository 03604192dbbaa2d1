const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 10_000;

/** The wait after the given try. Half of it is random, so that clients do not return together. */
export function backoffMs(tries: number): number {
  const ceiling = Math.min(FIRST_BACKOFF_MS * 2 ** (tries - 1), LONGEST_BACKOFF_MS);
  return (ceiling * (1 + Math.random())) / 2;
}

/** The wait that a response asks for in `Retry-After`, as seconds or as a date; otherwise 0. */
export function retryAfterMs(response?: Response): number {
  const value = response?.headers.get('Retry-After') ?? '';
  if (/^[\d.]+$/.test(value)) return Number(value) * 1000 || 0;
  // The server's own clock is the one that its date refers to.
  const now = Date.parse(response?.headers.get('Date') ?? '') || Date.now();
  return Math.max(Date.parse(value) - now, 0) || 0;
}

/** Runs `work` until it ends, `ms` pass or `signal` aborts. Without a result it gives `undefined`. */
export async function within<T>(
  ms: number,
  signal: AbortSignal | null | undefined,
  work: (signal: AbortSignal) => T | Promise<T>,
): Promise<T | undefined> {
  if (signal?.aborted) return undefined;
  const limit = new AbortController();
  const stop = (): void => limit.abort();
  const stopped = new Promise<undefined>((resolve) => {
    limit.signal.addEventListener('abort', () => resolve(undefined));
  });
  const timer = setTimeout(stop, ms);
  signal?.addEventListener('abort', stop);
  try {
    return await Promise.race([work(limit.signal), stopped]);
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
}

/** Waits for `ms`, or until `signal` aborts. */
export function pause(ms: number, signal?: AbortSignal | null): Promise<undefined> {
  return within(ms, signal, () => new Promise<never>(() => {}));
}
