import { measureReconciliation } from '../reconciliation';
import { count, figure } from '../report/cells';
import type { Table } from '../report/table';
import type { Section } from './section';

const FILES: Table = {
  name: 'reconciliation',
  subjects: ['Rows in the settlement file'],
  figures: ['Seconds', 'µs a row', 'Peak memory, MB'],
};

/** A settlement file against a ledger. */
export const RECONCILIATION: Section = {
  name: 'reconciliation',
  title: 'Reconciliation',
  async *measure(rig) {
    for (const size of [100_000, 1_000_000]) {
      const { rows, seconds, peakMegabytes } = await measureReconciliation(rig.scaled(size));
      const figures = [seconds, (seconds * 1e6) / rows, peakMegabytes].map(figure);
      yield { table: FILES, cells: [count(rows), ...figures] };
    }
  },
};
