import { setTimeout as sleep } from 'node:timers/promises';
import type { Random, Range } from '../random';
import { ABSENCE_MS } from '../timings';
import type { World } from '../world/world';

/** The outages of one layer follow each other. Those of different layers overlap. */
export const PAUSES_MS = {
  process: [1000, 5000],
  network: [500, 4500],
  database: [15_000, 45_000],
} satisfies Record<string, Range>;

/** Where an outage strikes. */
export type Layer = keyof typeof PAUSES_MS;

/** A fault of the service's own machines. */
interface Outage {
  title: string;
  layer: Layer;
  /** How often it comes, against the others of its layer. */
  weight: number;
  /** Resolves when it is over: to `false` if it found nothing to strike. */
  strike(world: World, random: Random): Promise<boolean | void> | void;
}

/** Words in the transactions whose commits are cut off: the library's own, and the sample's. */
const COMMITS = [
  ...['idempotency_claim', 'idempotency_mark', 'idempotency_add_records', 'idempotency_end'],
  ...['idempotency_commit_records', 'idempotency_inbox'],
  ...['INTO "payments"', 'INTO "refunds"', 'INTO "payouts"', 'UPDATE "payments"', 'wallet_entries'],
];
const COMMIT_WAIT_MS = 2000;

const dropAtCommit =
  (when: 'before' | 'after'): Outage['strike'] =>
  async ({ fleet }, random) => {
    const { network } = random.pick(fleet.slots);
    const dropped = network.dropAtCommit(when, random.pick(COMMITS)).then(() => true);
    const struck = await Promise.race([dropped, sleep(COMMIT_WAIT_MS, false)]);
    network.restore();
    return struck;
  };

/** Every outage, by its name on the command line. */
export const OUTAGES = {
  kill: {
    title: '`kill -9` of an instance',
    layer: 'process',
    weight: 2,
    strike: ({ fleet }, random) => fleet.replace(random.pick(fleet.slots), 'SIGKILL'),
  },
  terminate: {
    title: '`SIGTERM` to an instance',
    layer: 'process',
    weight: 1,
    strike: ({ fleet }, random) => fleet.replace(random.pick(fleet.slots), 'SIGTERM'),
  },
  freeze: {
    title: '`SIGSTOP` for longer than a lease',
    layer: 'process',
    weight: 6,
    strike: ({ fleet }, random) =>
      fleet.freeze(random.pick(fleet.slots), random.between(ABSENCE_MS)),
  },
  clock: {
    title: "An instance's clock an hour off",
    layer: 'process',
    weight: 3,
    strike: ({ fleet }, random) =>
      fleet.skewClock(random.pick(fleet.slots), random.between(ABSENCE_MS)),
  },
  drop: {
    title: "All of an instance's database connections dropped",
    layer: 'network',
    weight: 3,
    strike: ({ fleet }, random) => random.pick(fleet.slots).network.dropConnections(),
  },
  drop_commit: {
    title: 'A connection dropped before `COMMIT` arrives',
    layer: 'network',
    weight: 3,
    strike: dropAtCommit('before'),
  },
  drop_acknowledgement: {
    title: 'A connection dropped after `COMMIT`, unacknowledged',
    layer: 'network',
    weight: 5,
    strike: dropAtCommit('after'),
  },
  partition: {
    title: 'An instance cut off from the database for longer than a lease',
    layer: 'network',
    weight: 1,
    strike: async ({ fleet }, random) => {
      const { network } = random.pick(fleet.slots);
      network.hang();
      await sleep(random.between(ABSENCE_MS));
      network.restore();
    },
  },
  crash: {
    title: 'An immediate stop of PostgreSQL',
    layer: 'database',
    weight: 3,
    strike: ({ database }) => database.crash(),
  },
  failover: {
    title: 'A failover to the synchronous standby',
    layer: 'database',
    weight: 2,
    strike: ({ database, fleet }) =>
      database.failOver(() => fleet.slots.forEach(({ network }) => network.redirect(database.url))),
  },
} satisfies Record<string, Outage>;

/** One of `OUTAGES`. */
export type OutageName = keyof typeof OUTAGES;
