/** Turns an interruption into an orderly end. PostgreSQL runs detached, and would outlive another. */
export function interruption(onInterrupt: () => void): AbortSignal {
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      onInterrupt();
      interrupted.abort();
    });
  }
  return interrupted.signal;
}
