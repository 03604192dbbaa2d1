import { Field } from '../harness/field';
import { INSERT, loadOn, TRIVIAL } from '../harness/load';
import { PLATFORMS } from '../options';
import { figure } from '../report/cells';
import type { Table } from '../report/table';
import type { Section } from './section';

const COSTS: Table = {
  name: 'effects',
  subjects: ['A plain handler with', 'Connections', 'Platform'],
  figures: ['Unwatched, requests a second', 'Watched', 'Ratio'],
};

const LOADS = {
  'No effect': TRIVIAL,
  'One read': loadOn('/read'),
  'One insert': INSERT,
  'One POST': loadOn('/request', { effects: { charges: 1 } }),
};

/** The watch on effects, against `repeatable: true`, which turns it off. */
export const EFFECTS: Section = {
  name: 'effects',
  title: 'The watch on effects',
  async *measure(rig) {
    const [platform] = rig.options.platform;
    const entry = { name: 'payonce', platform, program: 'effects' } as const;
    await using field = await Field.start(rig, [
      { ...entry, label: 'unwatched', options: { repeatable: true } },
      { ...entry, label: 'watched' },
    ]);
    for (const [title, load] of Object.entries(LOADS)) {
      await field.warmUp(load);
      for (const connections of [1, 64]) {
        const name = `${this.name} ${load.path}`;
        const { unwatched, watched } = await field.compare(name, { ...load, connections });
        const ratio = `${(watched.rate / unwatched.rate).toFixed(2)} ×`;
        const figures = [figure(unwatched.rate), figure(watched.rate), ratio];
        yield { table: COSTS, cells: [title, `${connections}`, PLATFORMS[platform], ...figures] };
      }
    }
  },
};
