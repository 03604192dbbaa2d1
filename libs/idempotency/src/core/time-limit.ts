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
