import type { Entry } from '../harness/contender';
import { Field, type Results } from '../harness/field';
import { INSERT, type Load, loadOn, PHASES, TRANSACTIONAL, TRIVIAL } from '../harness/load';
import type { Medians } from '../harness/medians';
import type { Rig } from '../harness/rig';
import { CONTENDERS, type Platform, PLATFORMS } from '../options';
import { figure, percent } from '../report/cells';
import { verdict } from '../report/goals';
import type { Row, Table } from '../report/table';
import type { Section } from './section';

/** Requests a second, which the chart shows too. */
export const RATES: Table = {
  name: 'rates',
  subjects: ['Requests a second', 'Platform'],
  figures: [...Object.values(CONTENDERS), 'Widest spread'],
};

const LATENCIES: Table = {
  name: 'latencies',
  subjects: ['One connection, ms', 'Platform'],
  figures: Object.values(CONTENDERS),
};

const PEERS = { recipe: 'the recipe', redis: 'the Redis library' };

/** A load that all contenders get. */
export interface Race {
  name: string;
  title: string;
  load: Load;
  /** How many times each peer's rate PayOnce is to reach. */
  goals: Partial<Record<keyof typeof PEERS, number>>;
}

/** Runs a race on each platform. */
export async function* race(rig: Rig, setup: Race, via?: Entry['via']): AsyncIterable<Row> {
  const { name, title, load, goals } = setup;
  for (const platform of rig.options.platform) {
    await using field = await startField(rig, platform, via);
    const results = await field.compare(name, load);
    const spread = Math.max(...Object.values(results).map((medians) => medians.spread));
    const rates = ofEach(results, 'rate');
    yield { table: RATES, cells: [title, PLATFORMS[platform], ...rates, percent(spread)] };

    for (const [peer, limit] of Object.entries(goals) as [keyof typeof PEERS, number][]) {
      if (!results.payonce || !results[peer]) continue;
      const ratio = results.payonce.rate / results[peer].rate;
      yield verdict(title, platform, { bound: 'at least', limit, of: PEERS[peer] }, ratio);
    }
  }
}

function startField(rig: Rig, platform: Platform, via?: Entry['via']): Promise<Field> {
  const entries = rig.options.contenders.map((name) => ({ name, platform, via }));
  return Field.start(rig, entries);
}

function ofEach(results: Results, shown: keyof Medians): string[] {
  return Object.keys(CONTENDERS).map((name) => figure(results[name]?.[shown]));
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

/** What a lone client waits. */
export const LATENCY: Section = {
  name: 'latency',
  title: 'One connection',
  async *measure(rig) {
    for (const platform of rig.options.platform) {
      await using field = await startField(rig, platform);
      // One connection alone would take long to get the code compiled.
      await field.warmUp(TRIVIAL);
      const results = await field.compare(
        this.name,
        { ...TRIVIAL, connections: 1 },
        { length: 0.25 },
      );
      const shown = PLATFORMS[platform];
      yield { table: LATENCIES, cells: ['Median', shown, ...ofEach(results, 'medianMs')] };
      yield { table: LATENCIES, cells: ['p99', shown, ...ofEach(results, 'p99Ms')] };
      if (!results.payonce || !results.recipe) continue;
      const goal = { bound: 'at most', limit: 1, of: "the recipe's median latency" } as const;
      yield verdict(this.title, platform, goal, results.payonce.medianMs / results.recipe.medianMs);
    }
  },
};
