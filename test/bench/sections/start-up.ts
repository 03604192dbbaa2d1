import { Contender } from '../harness/contender';
import { median } from '../harness/medians';
import { progress } from '../harness/progress';
import { PLATFORMS } from '../options';
import { count, figure } from '../report/cells';
import type { Table } from '../report/table';
import type { Section } from './section';

const STARTS: Table = {
  name: 'start-up',
  subjects: ['Routes', 'Platform'],
  figures: ['No idempotency, ms', 'PayOnce with its migration, ms', 'PayOnce afterwards, ms'],
};

const ROUTES = [10, 1000];
const ON_ONE_DATABASE = ['none', 'payonce', 'payonce'] as const;

/** The time from starting the process until it listens. */
export const START_UP: Section = {
  name: 'start-up',
  title: 'Start-up',
  async *measure(rig) {
    const [platform] = rig.options.platform;
    for (const routes of ROUTES) {
      progress(`${this.name}: ${count(routes)} routes`);
      const times = ON_ONE_DATABASE.map((): number[] => []);
      for (let repeat = 0; repeat < rig.options.repeats; repeat++) {
        await using database = await rig.createDatabase();
        const entry = { platform, databaseUrl: database.url, env: { EXTRA_ROUTES: `${routes}` } };
        for (const [index, name] of ON_ONE_DATABASE.entries()) {
          const start = performance.now();
          const contender = await Contender.start(rig, { name, ...entry });
          times[index].push(performance.now() - start);
          await contender[Symbol.asyncDispose]();
        }
      }
      const figures = times.map(median).map(figure);
      yield { table: STARTS, cells: [count(routes), PLATFORMS[platform], ...figures] };
    }
  },
};
