import { Field } from '../harness/field';
import { loadOn } from '../harness/load';
import { verdict } from '../report/goals';
import { ratesRow } from '../report/rates';
import type { Section } from './section';

const LOAD = loadOn('/undecorated', { effects: { keys: 0 } });

// A smaller difference is lost in the spread between runs.
const GOAL = { bound: 'at least', limit: 0.97, of: 'the rate without the module' } as const;

/** A route without the decorator, in an application with the module and in one without. */
export const UNDECORATED: Section = {
  name: 'undecorated',
  title: 'Undecorated route',
  async *measure(rig) {
    for (const platform of rig.options.platform) {
      await using field = await Field.start(rig, [
        { name: 'none', platform },
        { name: 'payonce', platform },
      ]);
      await field.warmUp(LOAD);
      const results = await field.compare(this.name, LOAD);
      yield ratesRow(this.title, platform, results);
      yield verdict(this.title, platform, GOAL, results.payonce.rate / results.none.rate);
    }
  },
};
