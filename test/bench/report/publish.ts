import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { format } from 'prettier';
import { drawChart } from './chart';
import { GOALS } from './goals';
import { rowsOf, withBlock, withRows } from './page';
import { RATES } from './rates';
import type { Row } from './table';

/** Puts rows and the machine's description into `performance.md` in a folder, and redraws the chart. */
export async function publish(folder: string, machine: string, rows: Row[]): Promise<void> {
  const file = join(folder, 'performance.md');
  const before = await readFile(file, { encoding: 'utf8', flag: 'a+' });
  const figures = rows.filter(({ table }) => table !== GOALS);
  const page = withRows(withBlock(before, 'machine', machine), figures);
  await writeFile(file, await format(page, { parser: 'markdown' }));
  await writeFile(join(folder, 'performance.svg'), drawChart(rowsOf(page, RATES)));
}
