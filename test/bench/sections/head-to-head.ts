import type { Ports } from '../harness/contender';
import { type Comparison, Field } from '../harness/field';
import { INSERT, type Load, loadOn, PHASES, TRANSACTIONAL, TRIVIAL } from '../harness/load';
import type { Rig } from '../harness/rig';
import { CONTENDERS, type Platform, PLATFORMS } from '../options';
import { verdict } from '../report/goals';
import { ofEachContender, ratesRow } from '../report/rates';
import type { Row, Table } from '../report/table';
import type { Section } from './section';

const LATENCIES: Table = {
  name: 'latencies',
  subjects: ['One connection, ms', 'Platform'],
  figures: Object.values(CONTENDERS),
};

/** With fewer, V8 is still compiling while the contenders are timed. */
const WARM_UP_REQUESTS = 12_000;

const PEERS = { recipe: 'the recipe', redis: 'the Redis library' };

/** A load that all contenders get. */
export interface Race extends Pick<Comparison, 'length'> {
  name: string;
  title: string;
  load: Load;
  /** How many times each peer's rate PayOnce is to reach. */
  goals: Partial<Record<keyof typeof PEERS, number>>;
}

/** Runs a race on each platform. */
export async function* race(rig: Rig, setup: Race, via?: Ports): AsyncIterable<Row> {
  const { name, title, load, goals, length } = setup;
  for (const platform of rig.options.platform) {
    await using field = await startField(rig, platform, via);
    await field.warmUp(load, {}, WARM_UP_REQUESTS);
    const results = await field.compare(name, load, { length });
    yield ratesRow(title, platform, results);

    for (const [peer, limit] of Object.entries(goals) as [keyof typeof PEERS, number][]) {
      if (!results.payonce || !results[peer]) continue;
      const ratio = results.payonce.rate / results[peer].rate;
      yield verdict(title, platform, { bound: 'at least', limit, of: PEERS[peer] }, ratio);
    }
  }
}

function startField(rig: Rig, platform: Platform, via?: Ports): Promise<Field> {
  const entries = rig.options.contenders.map((name) => ({ name, platform, via }));
  return Field.start(rig, entries);
}

const RACES: Race[] = [
  { name: 'fresh', title: 'Fresh keys', load: TRIVIAL, goals: { recipe: 4, redis: 1 } },
  {
    name: 'replays',
    title: 'Replays',
    load: loadOn('/trivial', { replayedKeys: 2000 }),
    goals: { recipe: 3, redis: 1.25 },
  },
  { name: 'insert', title: 'One insert', load: INSERT, goals: { recipe: 2 } },
  {
    name: 'transactional',
    title: 'One insert, transactional',
    load: TRANSACTIONAL,
    goals: { recipe: 2 },
  },
  { name: 'phases', title: 'Transaction, call, transaction', load: PHASES, goals: { recipe: 1.5 } },
];

/** The races from 64 connections. */
export const HEAD_TO_HEAD: Section[] = RACES.map((setup) => ({
  ...setup,
  measure: (rig) => race(rig, setup),
}));

/** Every connection asks for the same saved answer. */
export const HOT_KEY: Section = {
  name: 'hot-key',
  title: 'Replays of one hot key',
  measure(rig) {
    const load = loadOn('/trivial', { replayedKeys: 1 });
    return race(rig, { ...this, load, goals: {}, length: 0.25 });
  },
};

/** What a lone client waits. */
export const LATENCY: Section = {
  name: 'latency',
  title: 'One connection',
  async *measure(rig) {
    for (const platform of rig.options.platform) {
      await using field = await startField(rig, platform);
      await field.warmUp(TRIVIAL, {}, WARM_UP_REQUESTS);
      const results = await field.compare(
        this.name,
        { ...TRIVIAL, connections: 1 },
        { length: 0.25 },
      );
      const shown = PLATFORMS[platform];
      yield { table: LATENCIES, cells: ['Median', shown, ...ofEachContender(results, 'medianMs')] };
      yield { table: LATENCIES, cells: ['p99', shown, ...ofEachContender(results, 'p99Ms')] };
      if (!results.payonce || !results.recipe) continue;
      const goal = { bound: 'at most', limit: 1, of: "the recipe's median latency" } as const;
      yield verdict(this.title, platform, goal, results.payonce.medianMs / results.recipe.medianMs);
    }
  },
};
