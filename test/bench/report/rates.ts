import type { Results } from '../harness/field';
import type { Medians } from '../harness/medians';
import { CONTENDERS, type Platform, PLATFORMS } from '../options';
import { figure, percent } from './cells';
import type { Row, Table } from './table';

/** Requests a second, which the chart shows too. */
export const RATES: Table = {
  name: 'rates',
  subjects: ['Requests a second', 'Platform'],
  figures: [...Object.values(CONTENDERS), 'Widest spread'],
};

/** Each contender's rate under one load. */
export function ratesRow(load: string, platform: Platform, results: Results): Row {
  const spread = Math.max(...Object.values(results).map((medians) => medians.spread));
  const figures = [...ofEachContender(results, 'rate'), percent(spread)];
  return { table: RATES, cells: [load, PLATFORMS[platform], ...figures] };
}

/** A cell for each contender, with a dash for one that did not run. */
export function ofEachContender(results: Results, shown: keyof Medians): string[] {
  return Object.keys(CONTENDERS).map((name) => figure(results[name]?.[shown]));
}
