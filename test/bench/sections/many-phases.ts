import { Field } from '../harness/field';
import { loadOn } from '../harness/load';
import { PLATFORMS } from '../options';
import { figure } from '../report/cells';
import type { Table } from '../report/table';
import type { Section } from './section';

const TIMES: Table = {
  name: 'many-phases',
  subjects: ['Empty phases, 16 connections', 'Phases', 'Platform'],
  figures: ['Operations a second', 'µs a phase'],
};

const KINDS = { transactions: 'Transactions', calls: 'Calls' };
const COUNTS = [1, 10, 100];

/** Operations of 1 to 100 phases that do nothing themselves. */
export const MANY_PHASES: Section = {
  name: 'many-phases',
  title: '1 to 100 phases',
  async *measure(rig) {
    const [platform] = rig.options.platform;
    await using field = await Field.start(rig, [{ name: 'payonce', platform }]);
    for (const [kind, title] of Object.entries(KINDS)) {
      const loads = COUNTS.map((phases) => {
        const effects = { charges: kind === 'calls' ? phases : 0 };
        return { phases, load: loadOn(`/${kind}/${phases}`, { connections: 16, effects }) };
      });
      await field.warmUp(loads[0].load);
      for (const { phases, load } of loads) {
        const { payonce } = await field.compare(`${phases} ${kind}`, load, { length: 0.25 });
        const figures = [payonce.rate, 1e6 / payonce.rate / phases].map(figure);
        yield { table: TIMES, cells: [title, `${phases}`, PLATFORMS[platform], ...figures] };
      }
    }
  },
};
