/** The memory that this process still uses after a garbage collection. It needs `--expose-gc`. */
export function liveBytes(): number {
  // Twice, because the first only hands dead buffers to another thread.
  gc!();
  gc!();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
