import type { Lease } from './lease';

/**
 * Runs a call to a provider. At the deadline, or when the lease is lost, it rejects and aborts the
 * call's signal, whether or not the call heeds that.
 */
export function callBefore<T>(
  deadline: number,
  lease: Lease,
  call: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const controller = new AbortController();
    const abort = (reason: Error): void => {
      cleanUp();
      controller.abort(reason);
      reject(reason);
    };
    const timeOut = (): void => abort(new DOMException('The call timed out.', 'TimeoutError'));
    const giveUp = (): void => abort(new Error('The attempt has lost its lease.'));

    const leftMs = deadline - performance.now();
    const timer = setTimeout(timeOut, Math.max(1, Math.floor(leftMs)));
    const stopWatching = lease.watch(giveUp);
    const cleanUp = (): void => {
      clearTimeout(timer);
      stopWatching();
    };
    if (lease.isLost) return giveUp();
    if (leftMs <= 0) return timeOut();

    const run = async (): Promise<T> => call(controller.signal);
    void run().then(resolve, reject).then(cleanUp);
  });
}
