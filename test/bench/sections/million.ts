import { Contender } from '../harness/contender';
import { diskBytes } from '../harness/disk';
import { TRIVIAL } from '../harness/load';
import { progress } from '../harness/progress';
import { run } from '../harness/run';
import { PLATFORMS } from '../options';
import { count, figure } from '../report/cells';
import { verdict } from '../report/goals';
import type { Table } from '../report/table';
import type { Memory } from '../server/probe.controller';
import type { Section } from './section';

const GROWTH: Table = {
  name: 'million',
  subjects: ['Requests so far', 'Platform'],
  figures: [
    'Requests a second',
    'Live memory, MiB',
    'Resident, MiB',
    'Tables, bytes a key',
    'Indexes, bytes a key',
  ],
};

const STAGES = [100_000, 400_000, 700_000, 1_000_000];

const FLAT = { bound: 'at most', limit: 1.1, of: 'the live memory after the first tenth' } as const;
const SMALL = { bound: 'under', limit: 500, unit: 'bytes', of: 'a key on disk' } as const;

/** One process that serves a million fresh keys, with autovacuum as the migration sets it. */
export const MILLION: Section = {
  name: 'million',
  title: 'A million requests',
  async *measure(rig) {
    const [platform] = rig.options.platform;
    await using contender = await Contender.start(rig, { name: 'payonce', platform });
    const live: number[] = [];
    let keys = 0;
    let bytesPerKey = 0;
    for (const stage of STAGES) {
      const requests = Math.max(1, rig.scaled(stage) - keys);
      const { rate } = await run(contender, TRIVIAL, { requests });
      keys += requests;
      const memory = await contender.probe<Memory>('memory');
      const { tables, indexes } = await diskBytes(contender.databaseUrl);
      live.push(memory.live);
      bytesPerKey = (tables + indexes) / keys;

      progress(`${this.name}: ${count(keys)} requests, ${figure(rate)}/s`);
      const sizes = [memory.live, memory.resident].map((bytes) => bytes / 2 ** 20);
      const figures = [rate, ...sizes, tables / keys, indexes / keys].map(figure);
      yield { table: GROWTH, cells: [count(keys), PLATFORMS[platform], ...figures] };
    }
    yield verdict(this.title, platform, FLAT, live.at(-1)! / live[0]);
    yield verdict(this.title, platform, SMALL, bytesPerKey);
  },
};
