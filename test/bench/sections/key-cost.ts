import { until } from '../../support/until';
import { Contender } from '../harness/contender';
import { diskBytes, OWN_TABLES } from '../harness/disk';
import { type Load, PHASES, TRANSACTIONAL, TRIVIAL } from '../harness/load';
import { progress } from '../harness/progress';
import type { Rig } from '../harness/rig';
import { run } from '../harness/run';
import { type ContenderName, CONTENDERS, PLATFORMS } from '../options';
import { figure, percent } from '../report/cells';
import type { Table } from '../report/table';
import type { Section } from './section';

const COSTS: Table = {
  name: 'key-cost',
  subjects: ['For each request', 'Platform', 'Contender'],
  figures: [
    'Application CPU, µs',
    'PostgreSQL CPU, µs',
    'WAL, bytes',
    'On disk before vacuum, bytes',
    'Dead row versions',
    'HOT updates',
  ],
};

const LOADS: [title: string, load: Load, requests: number][] = [
  ['Trivial handler', TRIVIAL, 30_000],
  ['One insert, transactional', TRANSACTIONAL, 10_000],
  ['Transaction, call, transaction', PHASES, 6000],
];

/** What capacity planning needs. CPU and WAL are the whole request's; the rest is PayOnce's alone. */
export const KEY_COST: Section = {
  name: 'key-cost',
  title: 'The cost of one key',
  async *measure(rig) {
    const platform = PLATFORMS[rig.options.platform[0]];
    for (const [title, load, requests] of LOADS) {
      for (const name of ['none', 'payonce'] as const) {
        progress(`${this.name}: ${load.path} ${name}`);
        const figures = await costs(rig, name, load, rig.scaled(requests));
        yield { table: COSTS, cells: [title, platform, CONTENDERS[name], ...figures] };
      }
    }
  },
};

async function costs(
  rig: Rig,
  name: ContenderName,
  load: Load,
  requests: number,
): Promise<string[]> {
  await using contender = await Contender.start(rig, { name, platform: rig.options.platform[0] });
  const warmUp = await run(contender, load, { requests: Math.ceil(requests / 2) });
  const { applicationCpu, storeCpu, walBytes } = await run(contender, load, { requests });
  const whole = [applicationCpu, storeCpu, walBytes].map(figure);
  if (name === 'none') return [...whole, '–', '–', '–'];

  const keys = warmUp.requests + requests;
  const { tables, indexes } = await diskBytes(contender.databaseUrl);
  const { updates, hot, deletes } = await finalStatistics(contender);
  const own = [(tables + indexes) / keys, (updates + deletes) / keys].map(figure);
  return [...whole, ...own, percent(hot / updates)];
}

/** Ends the contender first, because PostgreSQL's sessions report late unless they end. */
async function finalStatistics(contender: Contender): Promise<Record<string, number>> {
  await contender.server.kill();
  const sessions =
    'pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()';
  await until(async () => (await contender.count(sessions)) === 0);
  const [statistics] = await contender.query<Record<string, number>>(
    `SELECT sum(n_tup_upd)::int AS updates, sum(n_tup_hot_upd)::int AS hot,
      sum(n_tup_del)::int AS deletes
    FROM ${OWN_TABLES}`,
  );
  return statistics;
}
