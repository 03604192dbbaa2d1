import { Client } from 'pg';
import { ServerProcess } from '../../support/server-process';
import { type Ports, withPort } from '../harness/contender';
import { TRIVIAL } from '../harness/load';
import { median } from '../harness/medians';
import { figure } from '../report/cells';
import type { Table } from '../report/table';
import { race } from './head-to-head';
import type { Section } from './section';

const ROUND_TRIPS: Table = {
  name: 'round-trips',
  subjects: ['Round trip to PostgreSQL'],
  figures: ['Median, ms'],
};

const PINGS = 200;

/** The stores on another machine, as a proxy in its own process makes it seem. */
export const DISTANCE: Section = {
  name: 'distance',
  title: 'Stores 1 ms away, 256 connections',
  async *measure(rig) {
    const { url } = rig.cluster;
    const stores = { DATABASE_URL: url, REDIS_URL: rig.redis.url };
    await using running = new AsyncDisposableStack();
    const proxy = await ServerProcess.start('test/bench/server/distance', stores);
    running.defer(() => proxy.kill());
    const via = JSON.parse(proxy.output.split('\n')[0]) as Ports;

    const ways = { Direct: url, 'Through the proxy': withPort(url, via.postgres) };
    for (const [way, address] of Object.entries(ways)) {
      yield { table: ROUND_TRIPS, cells: [way, figure(await roundTripMs(address))] };
    }
    const load = { ...TRIVIAL, connections: 256 };
    yield* race(rig, { ...this, load, goals: { recipe: 4 } }, via);
  },
};

async function roundTripMs(url: string): Promise<number> {
  await using open = new AsyncDisposableStack();
  const client = open.adopt(new Client(url), (own) => own.end());
  await client.connect();
  const times: number[] = [];
  while (times.length < PINGS) {
    const start = performance.now();
    await client.query('SELECT');
    times.push(performance.now() - start);
  }
  return median(times);
}
