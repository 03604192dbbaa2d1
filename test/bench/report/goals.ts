import { type Platform, PLATFORMS } from '../options';
import type { Row, Table } from './table';

/** It is printed, and stays off the page. */
export const GOALS: Table = {
  name: 'goals',
  subjects: ['Load', 'Platform', 'Goal'],
  figures: ['Measured', 'Result'],
};

/** A bound on a measured value. */
export interface Goal {
  bound: 'at least' | 'at most' | 'under';
  limit: number;
  /** Default: `×`. */
  unit?: string;
  /** What the value is compared with, or what it is of. */
  of: string;
}

/** The row that says whether a value meets its goal. */
export function verdict(load: string, platform: Platform | null, goal: Goal, value: number): Row {
  const { bound, limit, unit = '×', of } = goal;
  const isMet = { 'at least': value >= limit, 'at most': value <= limit, under: value < limit };
  // Rounded towards a miss, so that none reads as if it had reached its limit.
  const round = bound === 'at most' ? Math.ceil : Math.floor;
  const digits = unit === '×' || limit < 100 ? 2 : 0;
  const shown = round(Number((value * 10 ** digits).toFixed(6))) / 10 ** digits;
  return {
    table: GOALS,
    cells: [
      load,
      platform ? PLATFORMS[platform] : '–',
      `${bound} ${limit.toLocaleString('en')} ${unit} ${of}`,
      `${shown.toLocaleString('en', { minimumFractionDigits: digits })} ${unit}`,
      isMet[bound] ? 'met' : '**missed**',
    ],
  };
}
