import { Relay } from 'payonce';
import { queryAt } from '../../support/database';
import { addBacklog, type Keying, KEYINGS, rest } from '../events/backlog';
import { handlerLatencies } from '../events/handler-latency';
import { startInstance } from '../events/instance';
import { CPU_COLUMNS, interleave, type Pace, paceCells, paceOf } from '../events/pace';
import { bestPgBossSettings, drainPgBoss } from '../events/pg-boss-drain';
import { drainOutbox } from '../events/relay-drain';
import { relayMemory } from '../events/relay-memory';
import { median } from '../harness/medians';
import type { Rig } from '../harness/rig';
import { count, figure } from '../report/cells';
import { type Goal, verdict } from '../report/goals';
import type { Table } from '../report/table';
import type { Section } from './section';

const MESSAGES = 100_000;

const DRAINS: Table = {
  name: 'outbox',
  subjects: ['Backlog'],
  figures: ['Messages a second', ...CPU_COLUMNS, 'Settings'],
};
const LATENCIES: Table = {
  name: 'outbox-latency',
  subjects: ['Messages'],
  figures: ['Median, ms', '99th percentile, ms'],
};
const BACKLOGS: Table = {
  name: 'outbox-backlog',
  subjects: ['Backlog'],
  figures: ['Messages a second', 'Live memory, MiB', 'Peak resident, MiB'],
};
const OTHER_KEYS: Table = {
  name: 'blocked-key',
  subjects: ['The other keys'],
  figures: ['Messages a second', ...CPU_COLUMNS],
};

const TWICE: Goal = { bound: 'at least', limit: 2, of: 'pg-boss' };
const FAST: Goal = { bound: 'at least', limit: 10_000, unit: 'messages', of: 'a second' };
const PROMPT: Goal = { bound: 'under', limit: 10, unit: 'ms', of: 'in the median' };
const FLAT: Goal = { bound: 'at most', limit: 1.1, of: 'the live memory with a tenth of it' };
// A smaller difference is lost in the spread between runs.
const UNHINDERED: Goal = { bound: 'at least', limit: 0.9, of: 'the rate without it' };

/** One relay with a publisher that does nothing, in turns with pg-boss at its best settings. */
export const OUTBOX_DRAIN: Section = {
  name: 'outbox',
  title: 'Draining the outbox',
  async *measure(rig) {
    const best = await bestPgBossSettings(rig, rig.scaled(MESSAGES));
    // The trials have warmed pg-boss up.
    await drain(rig, 'No key');
    const keyings = Object.keys(KEYINGS) as Keying[];
    const paces = await interleave(rig, {
      'pg-boss': () => drainPgBoss(rig, rig.scaled(MESSAGES), best),
      ...Object.fromEntries(keyings.map((keying) => [keying, () => drain(rig, keying)])),
    } as Record<Keying | 'pg-boss', () => Promise<Pace>>);

    const tuned = `${best.workers} workers, batches of ${count(best.batchSize)}`;
    for (const [name, pace] of paces) {
      const settings = name === 'pg-boss' ? tuned : 'defaults';
      yield { table: DRAINS, cells: [name, ...paceCells(pace), settings] };
    }
    // pg-boss keeps no order here, as the outbox without keys.
    const ratio = paces.get('No key')!.perSecond / paces.get('pg-boss')!.perSecond;
    yield verdict(`${this.title}, no key`, null, TWICE, ratio);
    const slowest = Math.min(...keyings.map((keying) => paces.get(keying)!.perSecond));
    yield verdict(`${this.title}, slowest keys`, null, FAST, slowest);
  },
};

/** The time from a commit to the start of its `@OnOutboxMessage` method, in an idle application. */
export const OUTBOX_LATENCY: Section = {
  name: 'outbox-latency',
  title: 'From a commit to its handler',
  async *measure(rig) {
    await using database = await rig.createDatabase();
    const times = await handlerLatencies(database.url, rig.scaled(300));
    const tail = times.toSorted((a, b) => a - b)[Math.ceil(0.99 * times.length) - 1];
    yield { table: LATENCIES, cells: [count(times.length), figure(median(times)), figure(tail)] };
    yield verdict(this.title, null, PROMPT, median(times));
  },
};

/** The memory of one relay that drains a backlog with a key each. */
export const OUTBOX_BACKLOG: Section = {
  name: 'outbox-backlog',
  title: 'A backlog of a million messages',
  async *measure(rig) {
    const live: number[] = [];
    for (const backlog of [MESSAGES, 10 * MESSAGES].map((size) => rig.scaled(size))) {
      await using database = await rig.createDatabase();
      await addBacklog(database.url, backlog, KEYINGS['A key each']);
      await rest(database.url);
      const memory = await relayMemory(database.url, backlog, rig.signal);
      live.push(memory.liveBytes);
      const sizes = [memory.liveBytes, memory.peakResidentBytes].map((bytes) => bytes / 2 ** 20);
      const figures = [memory.perSecond, ...sizes].map(figure);
      yield { table: BACKLOGS, cells: [count(backlog), ...figures] };
    }
    yield verdict(this.title, null, FLAT, live[1] / live[0]);
  },
};

/** Messages with a key each, with and without a dead letter that holds back as many. */
export const BLOCKED_KEY: Section = {
  name: 'blocked-key',
  title: 'A blocked key with 100,000 messages behind it',
  async *measure(rig) {
    const block = async (url: string): Promise<void> => {
      await addBacklog(url, 1, () => 'blocked', 'stuck');
      await queryAt(url, 'UPDATE idempotency_outbox SET due_at = NULL, dead_at = now()');
      await addBacklog(url, rig.scaled(MESSAGES), () => 'blocked', 'stuck');
    };
    const blockAndLook = async (url: string): Promise<void> => {
      await block(url);
      await using instance = await startInstance(url, { publish: () => undefined, relay: false });
      await instance.get(Relay).runOnce();
    };
    const paces = await interleave(rig, {
      Alone: () => drain(rig, 'A key each'),
      'Beside it': () => drain(rig, 'A key each', blockAndLook),
      'Beside it, if no relay ran while it grew': () => drain(rig, 'A key each', block),
    });
    for (const [name, pace] of paces)
      yield { table: OTHER_KEYS, cells: [name, ...paceCells(pace)] };
    const ratio = paces.get('Beside it')!.perSecond / paces.get('Alone')!.perSecond;
    yield verdict(this.title, null, UNHINDERED, ratio);
  },
};

async function drain(
  rig: Rig,
  keying: Keying,
  prepare?: (url: string) => Promise<void>,
): Promise<Pace> {
  const messages = rig.scaled(MESSAGES);
  await using database = await rig.createDatabase();
  await prepare?.(database.url);
  await addBacklog(database.url, messages, KEYINGS[keying]);
  await rest(database.url);
  return await drainOutbox(database.url, messages, (drained) => paceOf(rig, messages, drained));
}
