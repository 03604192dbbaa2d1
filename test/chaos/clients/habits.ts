import { setTimeout as sleep } from 'node:timers/promises';
import type { Random, Range } from '../random';
import type { Balancer } from './balancer';
import type { Answer, Intent } from './intent';

/** Some time out while an instance is frozen, and ask another. */
const PATIENCE_MS: Range = [1000, 4000];
const HANG_UP_MS: Range = [5, 300];
/** Long enough for the completer to have been there first. */
const AWAY_MS: Range = [1000, 4000];

type Habit = (intent: Intent, balancer: Balancer, random: Random) => Promise<(Answer | void)[]>;

const retries: Habit = async (intent, balancer, random) => [
  await balancer.insist(intent, random.between(PATIENCE_MS)),
];

const hangsUp: Habit = async (intent, balancer, random) => [
  await balancer.send(intent, random.between(HANG_UP_MS)),
];

/** The ways in which a client sends an intent. Each resolves to what it has heard. */
export const HABITS = {
  retries,
  duplicates: async (...given) =>
    (await Promise.all([1, 2, 3].map(() => retries(...given)))).flat(),
  returnsLate: async (intent, balancer, random) => {
    const first = await hangsUp(intent, balancer, random);
    await sleep(random.between(AWAY_MS));
    return [...first, ...(await retries(intent, balancer, random))];
  },
  neverReturns: (intent, balancer, random) => {
    intent.abandoned = true;
    return hangsUp(intent, balancer, random);
  },
} satisfies Record<string, Habit>;

/** One of `HABITS`. */
export type HabitName = keyof typeof HABITS;

/** How many of a hundred intents are sent in each way. */
export const HABIT_WEIGHTS: Record<HabitName, number> = {
  retries: 86,
  duplicates: 6,
  returnsLate: 2,
  neverReturns: 6,
};
