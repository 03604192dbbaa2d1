import { queryAt } from '../../support/database';
import { Contender } from '../harness/contender';
import { copyOperation } from '../harness/copy-operation';
import { Field } from '../harness/field';
import { TRIVIAL } from '../harness/load';
import { progress } from '../harness/progress';
import type { Rig } from '../harness/rig';
import { run, type Run } from '../harness/run';
import { runWrk } from '../harness/wrk';
import { type Platform, PLATFORMS } from '../options';
import { count, figure, percent } from '../report/cells';
import { verdict } from '../report/goals';
import type { Row, Table } from '../report/table';
import type { Section } from './section';

const FULL_TABLE_RUNS: Table = {
  name: 'full-table',
  subjects: ['Keys in the table', 'Platform'],
  figures: [
    'Requests a second',
    'p99, ms',
    'PostgreSQL CPU a key, µs',
    'WAL a key, bytes',
    'Reaped within the run',
  ],
};

const VACUUM: Table = {
  name: 'vacuum',
  subjects: ['Keys in the table'],
  figures: ['Vacuum after the runs, unthrottled, s'],
};

const TITLE = 'Five million keys, reaper running';
const KEYS = 5_000_000;

// The first change to each page after a checkpoint logs the whole page. The warm-up goes on until
// most of the index has had its turn, as on a busy server. Most of the table's own pages have not.
const WARM_UP_REQUESTS = 100_000;

// A run stands for the default interval: the reaper wakes within it and deletes a run's worth.
const options = { reaper: { intervalMs: 100 } };

/** A table that has reached its steady size, beside an empty one. */
export const FULL_TABLE: Section = {
  name: 'full-table',
  title: TITLE,
  async *measure(rig) {
    await using database = await rig.createDatabase();
    // One for all platforms, because dropping a database forces a checkpoint.
    await using spare = await rig.createDatabase();
    await fill(rig, database.url);
    const urls = { empty: spare.url, full: database.url };
    for (const platform of rig.options.platform) yield* compare(rig, platform, urls);

    await rig.vacuumEnded();
    const start = performance.now();
    await queryAt(database.url, 'VACUUM (INDEX_CLEANUP ON) idempotency_keys');
    const seconds = (performance.now() - start) / 1000;
    yield { table: VACUUM, cells: [count(rig.scaled(KEYS)), figure(seconds)] };
  },
};

async function fill(rig: Rig, databaseUrl: string): Promise<void> {
  progress(`Writing ${count(rig.scaled(KEYS))} keys`);
  await using first = await Contender.start(rig, {
    name: 'payonce',
    platform: 'fastify',
    databaseUrl,
  });
  await run(first, TRIVIAL, { requests: 1 });
  const expiry = `now() + interval '1 day' + n * interval '1 ms'`;
  await copyOperation(databaseUrl, rig.scaled(KEYS), { expires_at: expiry });
  await first.query('VACUUM ANALYZE');
  await rig.checkpoint();
  await run(first, TRIVIAL, { requests: rig.scaled(WARM_UP_REQUESTS) });
}

async function* compare(
  rig: Rig,
  platform: Platform,
  urls: Record<'empty' | 'full', string>,
): AsyncIterable<Row> {
  await using field = await Field.start(rig, [
    { name: 'payonce', platform, options, label: 'empty', databaseUrl: urls.empty },
    { name: 'payonce', platform, options, label: 'full', databaseUrl: urls.full },
  ]);
  const requests = rig.scaled(WARM_UP_REQUESTS / 10);
  for (const contender of field.contenders) await run(contender, TRIVIAL, { requests });
  const reaped = { due: 0, late: 0 };
  let arrivals = 0;
  const { empty, full } = await field.takeTurns('full-table', async (contender) => {
    if (contender.label === 'full') return runWhileReaping(contender, arrivals, reaped);
    const measured = await run(contender, TRIVIAL, { seconds: rig.options.seconds });
    arrivals = measured.requests;
    await contender.clear();
    return measured;
  });

  const row = (keys: number, { rate, p99Ms, storeCpu, walBytes }: Run, share: string): Row => ({
    table: FULL_TABLE_RUNS,
    cells: [
      count(keys),
      PLATFORMS[platform],
      ...[rate, p99Ms, storeCpu, walBytes].map(figure),
      share,
    ],
  });
  yield row(0, empty, '–');
  yield row(rig.scaled(KEYS), full, percent(1 - reaped.late / reaped.due));
  const rate = { bound: 'at least', limit: 0.85, of: "the empty table's rate" } as const;
  const p99 = { bound: 'at most', limit: 2, of: "the empty table's p99" } as const;
  yield verdict(TITLE, platform, rate, full.rate / empty.rate);
  yield verdict(TITLE, platform, p99, full.p99Ms / empty.p99Ms);
}

/** Lets `due` keys expire early in the run. The counts come right only once all are deleted. */
function runWhileReaping(
  contender: Contender,
  due: number,
  reaped: { due: number; late: number },
): Promise<Run> {
  const { seconds } = contender.rig.options;
  const expiry = `clock_timestamp() + interval '${(seconds / 4).toFixed(3)} s'`;
  const prepare = (): Promise<void> =>
    copyOperation(contender.databaseUrl, due, { expires_at: expiry });
  const send: typeof runWrk = async (...load) => {
    const timing = await runWrk(...load);
    reaped.due += due;
    reaped.late += await contender.count(
      `idempotency_keys WHERE expires_at < now() + interval '1 h'`,
    );
    return timing;
  };
  return run(contender, TRIVIAL, { seconds }, { prepare, send });
}
