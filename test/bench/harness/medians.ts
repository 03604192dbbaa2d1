import type { Run } from './run';

/** The median of each figure of several runs. */
export interface Medians extends Run {
  /** The gap between the fastest and the slowest run, as a share of the median rate. */
  spread: number;
}

/** The middle value, or the mean of the two in the middle. */
export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Sums up the repeats of one contender. */
export function mediansOf(runs: Run[]): Medians {
  const medians = { ...runs[0] };
  for (const figure of Object.keys(medians) as (keyof Run)[]) {
    medians[figure] = median(runs.map((run) => run[figure]));
  }
  const rates = runs.map(({ rate }) => rate);
  return { ...medians, spread: (Math.max(...rates) - Math.min(...rates)) / medians.rate };
}
