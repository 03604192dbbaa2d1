import fc from 'fast-check';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'pg';
import { createDatabase, HAS_SERVER } from '../support/database';
import { HAS_KAFKA, Kafka } from '../support/kafka';
import { HAS_RABBITMQ, RabbitMq } from '../support/rabbitmq';
import { ServerProcess } from '../support/server-process';
import { until } from '../support/until';

const [KEYS, TURNS] = [50, 200];
const EVENTS = KEYS * TURNS;
const TIMEOUT_MS = 600_000;
const SEED = Number(process.env.SEED ?? 4);

const PRODUCED = '(SELECT sum(turn) FROM accounts)';
const RELAYED = `${PRODUCED} - (SELECT count(*) FROM idempotency_outbox)`;
const BOOKED = '(SELECT count(*) FROM bookings)';

/** Each process is killed when its own work has reached one of a few random points. */
const PROCESSES = [
  { role: 'consumer', progress: BOOKED, kills: 3 },
  { role: 'relay', progress: RELAYED, kills: 4 },
  { role: 'relay', progress: RELAYED, kills: 4 },
  { role: 'producer', progress: PRODUCED, kills: 4 },
];

async function runWithKills(address: object) {
  const database = await createDatabase();
  const pool = new Pool({ connectionString: database.url }).on('error', () => undefined);
  const running: ServerProcess[] = [];
  const CHANNEL = JSON.stringify({ ...address, name: `kills-${randomUUID()}` });
  const launch = async (ROLE: string) => {
    const env = { ROLE, CHANNEL, DATABASE_URL: database.url };
    const started = await ServerProcess.start('test/events/role', env);
    running.push(started);
    return started;
  };
  const reach = (progress: string, point: number) =>
    until(async () => {
      await sleep(50);
      return (await pool.query(`SELECT FROM (SELECT) one WHERE ${progress} >= ${point}`)).rowCount;
    }, TIMEOUT_MS / 2);

  try {
    await pool.query(`
      CREATE TABLE bookings (n serial, key text, turn integer);
      CREATE TABLE accounts AS
        SELECT 'account ' || n AS key, 0 AS turn, ${TURNS} AS turns FROM generate_series(1, ${KEYS}) n`);
    const lives = PROCESSES.map(async ({ role, progress, kills }, index) => {
      const anywhere = fc.noBias(fc.integer({ min: 1, max: EVENTS * 0.95 }));
      const points = fc.sample(anywhere, { seed: SEED + index, numRuns: kills });
      for (const point of points.sort((one, other) => one - other)) {
        const victim = await launch(role);
        await reach(progress, point);
        await victim.kill();
      }
      await launch(role);
      await reach(progress, EVENTS);
    });
    // All of them, so that none starts a process after the clean-up.
    await Promise.allSettled(lives);
    await Promise.all(lives);

    const { rows } = await pool.query(
      'SELECT array_agg(turn ORDER BY n) AS turns FROM bookings GROUP BY key',
    );
    const inOrder = { turns: Array.from({ length: TURNS }, (_, n) => n + 1) };
    expect(rows).toEqual(Array(KEYS).fill(inOrder));
  } finally {
    await Promise.all(running.map((process) => process.kill()));
    await pool.end();
    await database.close();
  }
}

describe('10,000 events, while producer, relays and consumer are killed at random', () => {
  (HAS_SERVER && HAS_RABBITMQ ? it : it.skip)(
    'take effect once and in order through RabbitMQ',
    async () => {
      const rabbitmq = await RabbitMq.create();
      await runWithKills({ url: rabbitmq.url }).finally(() => rabbitmq.destroy());
    },
    TIMEOUT_MS,
  );

  (HAS_SERVER && HAS_KAFKA ? it : it.skip)(
    'take effect once and in order through Kafka',
    async () => {
      const kafka = await Kafka.create();
      await runWithKills({ brokers: kafka.brokers }).finally(() => kafka.destroy());
    },
    TIMEOUT_MS,
  );
});
