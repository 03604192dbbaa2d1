import { progress } from '../harness/progress';
import type { Rig } from '../harness/rig';
import { figure } from '../report/cells';
import { inChunks, payloadOf, rest } from './backlog';
import { type Pace, paceOf } from './pace';

const QUEUE = 'paid';

const CANDIDATES: PgBossSettings[] = [5000, 20_000, 50_000].flatMap((batchSize) =>
  [2, 4].map((workers) => ({ batchSize, workers })),
);

/** How pg-boss is driven. */
export interface PgBossSettings {
  batchSize: number;
  workers: number;
}

/** The settings that drain `count` jobs the fastest, in one trial of each candidate. */
export async function bestPgBossSettings(rig: Rig, count: number): Promise<PgBossSettings> {
  const trials = new Map<number, PgBossSettings>();
  for (const settings of CANDIDATES) {
    rig.signal.throwIfAborted();
    const { perSecond } = await drainPgBoss(rig, count, settings);
    progress(`pg-boss with ${JSON.stringify(settings)}: ${figure(perSecond)}/s`);
    trials.set(perSecond, settings);
  }
  return trials.get(Math.max(...trials.keys()))!;
}

/**
 * Drains jobs in pg-boss's quickest way: loops that never wait for a poll, ask for no order, and
 * delete each batch instead of keeping it as completed.
 */
export async function drainPgBoss(
  rig: Rig,
  count: number,
  { batchSize, workers }: PgBossSettings,
): Promise<Pace> {
  const { PgBoss } = await import('pg-boss');
  await using database = await rig.createDatabase();
  const boss = new PgBoss({ connectionString: database.url, supervise: false, schedule: false });
  // Its pool may still be closing a connection when the database is dropped.
  await boss.on('error', () => undefined).start();
  try {
    await boss.createQueue(QUEUE);
    await inChunks(count, (chunk) => {
      const jobs = chunk.map((n) => ({ data: payloadOf(n) }));
      return boss.insert(QUEUE, jobs);
    });
    await rest(database.url);

    let drained = 0;
    const unordered = { batchSize, priority: false, orderByCreatedOn: false };
    const work = async (): Promise<void> => {
      for (;;) {
        const ids = (await boss.fetch(QUEUE, unordered)).map(({ id }) => id);
        if (ids.length === 0) return;
        await boss.deleteJob(QUEUE, ids);
        drained += ids.length;
      }
    };
    const pace = await paceOf(rig, count, () => Promise.all(Array.from({ length: workers }, work)));
    if (drained !== count) throw new Error(`pg-boss drained ${drained} of ${count} jobs.`);
    return pace;
  } finally {
    await boss.stop();
  }
}
