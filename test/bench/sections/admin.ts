import { measureAdmin } from '../admin';
import { count, figure } from '../report/cells';
import type { Table } from '../report/table';
import type { Section } from './section';

const READS: Table = {
  name: 'admin',
  subjects: ['Finished keys', 'Unfinished'],
  figures: ['One key, ms', 'Stuck, ms', 'Parked, ms', 'One scope, ms', 'Gauges, ms'],
};

/** What an operator waits for a key, for the first page of a list, and for the gauges. */
export const ADMIN: Section = {
  name: 'admin',
  title: 'Listing and gauges',
  async *measure(rig) {
    await using database = await rig.createDatabase();
    const backlogs = [1000, 100_000].map((size) => rig.scaled(size));
    for await (const measured of measureAdmin(database.url, rig.scaled(5_000_000), backlogs)) {
      const { find, firstPage, parked, ofScope, gauges } = measured.medianMs;
      const subjects = [measured.finished, measured.unfinished].map(count);
      const figures = [find, firstPage, parked, ofScope, gauges].map(figure);
      yield { table: READS, cells: [...subjects, ...figures] };
    }
  },
};
