import { NestFactory } from '@nestjs/core';
import { IdempotencyAdmin, IdempotencyModule } from 'payonce';
import { DataSource } from 'typeorm';
import { Cluster } from '../support/cluster';

const REPEATS = 9;

/** The median time of each of an operator's reads, in milliseconds. */
export interface AdminMeasurement {
  finished: number;
  unfinished: number;
  medianMs: Record<'find' | 'firstPage' | 'parked' | 'ofScope' | 'gauges', number>;
}

/** Fills an empty database with finished keys, and measures beside each number of unfinished ones. */
export async function* measureAdmin(
  url: string,
  finished = 5_000_000,
  backlogs = [1000, 100_000],
): AsyncIterable<AdminMeasurement> {
  const dataSource = await new DataSource({ type: 'postgres', url }).initialize();
  const app = await NestFactory.createApplicationContext(
    IdempotencyModule.forRoot({ scope: () => 'none', dataSource, completer: false, reaper: false }),
    { logger: false },
  );
  try {
    const admin = app.get(IdempotencyAdmin);
    await addKeys(dataSource, 1, finished, false);
    await dataSource.query('VACUUM ANALYZE idempotency_keys');
    let added = 0;
    // Not analysed again: a backlog comes faster than the planner's statistics do.
    for (const unfinished of backlogs) {
      await addKeys(dataSource, finished + added + 1, finished + unfinished, true);
      added = unfinished;
      const medianMs = {
        find: await median(() => admin.find({ scope: 'large', key: '0000000002' })),
        firstPage: await median(() => admin.list({ only: 'stuck' })),
        parked: await median(() => admin.list({ only: 'parked' })),
        ofScope: await median(() => admin.list({ scope: 'large' })),
        gauges: await median(() => admin.backlog().then(() => admin.outboxBacklog())),
      };
      yield { finished, unfinished, medianMs };
    }
  } finally {
    await app.close();
    await dataSource.destroy();
  }
}

/** Half of them share one scope, and one unfinished operation in a thousand is parked. */
async function addKeys(source: DataSource, from: number, to: number, open: boolean): Promise<void> {
  await source.query(
    `INSERT INTO idempotency_keys
      (scope, key, state, created_at, expires_at, open_since, owner, attempts, fingerprint, answer)
    SELECT CASE WHEN n % 2 = 0 THEN 'large' ELSE 'account-' || n / 1000 END, lpad(n::text, 10, '0'),
      CASE WHEN NOT $3 THEN 'completed' WHEN n % 1000 = 0 THEN 'parked' ELSE 'open' END, now(),
      CASE WHEN NOT $3 THEN now() + interval '3 days' END,
      CASE WHEN $3 THEN now() - interval '1 day' + n * interval '1 ms' END,
      gen_random_uuid(), 1, sha256(''), CASE WHEN NOT $3 THEN repeat('a', 100)::bytea END
    FROM generate_series($1::int, $2::int) n`,
    [from, to, open],
  );
}

async function median(read: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < REPEATS) {
    const start = performance.now();
    await read();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[REPEATS >> 1];
}

async function main(): Promise<void> {
  const cluster = await Cluster.create({ max_wal_size: '8GB' });
  try {
    for await (const measured of measureAdmin(cluster.url)) console.log(JSON.stringify(measured));
  } finally {
    await cluster.destroy();
  }
}

if (require.main === module) void main();
