/** Says what the benchmark is doing, on the stream that the tables do not use. */
export function progress(text: string): void {
  const elapsed = new Date(performance.now()).toISOString().slice(14, 19);
  console.error(`${elapsed}  ${text}`);
}
