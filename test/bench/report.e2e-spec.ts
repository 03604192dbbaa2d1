import { mkdtempDisposable, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from './harness/medians';
import { type Goal, verdict } from './report/goals';
import { rowsOf } from './report/page';
import { publish } from './report/publish';
import { RATES } from './report/rates';

describe('a verdict', () => {
  it.each<[Goal['bound'], number, number, string, string]>([
    ['at least', 4, 4, '4.00 ×', 'met'],
    ['at least', 4, 3.999, '3.99 ×', '**missed**'],
    ['at least', 1.15, 1.15, '1.15 ×', 'met'],
    ['at most', 1, 1, '1.00 ×', 'met'],
    ['at most', 1, 1.001, '1.01 ×', '**missed**'],
    ['under', 2, 1.999, '1.99 ×', 'met'],
    ['under', 2, 2, '2.00 ×', '**missed**'],
    ['at least', 1, NaN, 'NaN ×', '**missed**'],
  ])('on %s %d reads %d as %s, %s', (bound, limit, value, ...shown) => {
    const { cells } = verdict('Load', 'express', { bound, limit, of: 'the peer' }, value);

    expect(cells.slice(3)).toEqual(shown);
  });
});

it('takes the median in numeric order', () => {
  expect([median([100, 9, 20]), median([100, 9, 20, 30])]).toEqual([20, 25]);
});

it('changes only the rows that a partial run measured, and draws all', async () => {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'payonce-docs-'));
  const file = join(folder.path, 'performance.md');
  const row = (load: string, rate: string) => ({
    table: RATES,
    cells: [load, 'Express', '9,000', '1,000', '–', rate, '3%'],
  });
  await writeFile(file, 'Before.\n\n<!-- bench:rates -->\n<!-- /bench:rates -->\n\nAfter.\n');

  await publish(folder.path, 'Old machine.', [row('Fresh', '4,001'), row('Replays', '8,002')]);
  await publish(folder.path, 'New machine.', [row('Fresh', '5,003')]);

  const page = await readFile(file, 'utf8');
  const chart = await readFile(join(folder.path, 'performance.svg'), 'utf8');
  expect(rowsOf(page, RATES)).toEqual([row('Fresh', '5,003').cells, row('Replays', '8,002').cells]);
  expect(page).toMatch(/^Before\..*Replays.*After\..*New machine\./s);
  expect(chart).toMatch(/5,003.*8,002/s);
  expect(page + chart).not.toMatch(/4,001|Old machine|NaN/);
});
