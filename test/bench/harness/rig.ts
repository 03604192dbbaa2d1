import { readFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { Cluster } from '../../support/cluster';
import { createDatabase, queryAt } from '../../support/database';
import { until } from '../../support/until';
import type { BenchOptions } from '../options';
import { cpuTime } from './cpu-time';
import { RedisServer } from './redis-server';

const SETTINGS = {
  fsync: 'on',
  synchronous_commit: 'on',
  full_page_writes: 'on',
  shared_buffers: '2GB',
  // Checkpoints come between runs, where they fall on no contender.
  checkpoint_timeout: '1h',
  max_wal_size: '16GB',
};

const VACUUM_TIMEOUT_MS = 600_000;

/** The servers that every contender uses, and the options of this run. */
export class Rig {
  private constructor(
    readonly options: BenchOptions,
    /** Aborts when the benchmark is interrupted. */
    readonly signal: AbortSignal,
    readonly cluster: Cluster,
    readonly redis: RedisServer,
    private readonly servers: AsyncDisposableStack,
  ) {}

  static async start(options: BenchOptions, signal: AbortSignal): Promise<Rig> {
    await using servers = new AsyncDisposableStack();
    const cluster = servers.adopt(await Cluster.create(SETTINGS), (own) => own.destroy());
    const redis = servers.use(await RedisServer.start());
    for (const [name, value] of Object.entries(SETTINGS)) {
      const actual = await setting(cluster, name);
      if (actual !== value) throw new Error(`PostgreSQL has ${name} = ${actual}, not ${value}.`);
    }
    return new Rig(options, signal, cluster, redis, servers.move());
  }

  /** The size of a big data set in this run. */
  scaled(size: number): number {
    return Math.ceil(size * this.options.scale);
  }

  /** The CPU time of PostgreSQL and Redis so far, in microseconds. */
  storeCpuTime(): number {
    const postmaster = parseInt(
      readFileSync(join(this.cluster.directory, 'postmaster.pid'), 'utf8'),
    );
    return cpuTime(postmaster) + cpuTime(this.redis.pid);
  }

  /** The bytes that PostgreSQL has written to its write-ahead log so far. */
  async walBytes(): Promise<number> {
    const position = `SELECT (pg_current_wal_insert_lsn() - '0/0')::float8 AS bytes`;
    const [{ bytes }] = await queryAt<{ bytes: number }>(this.cluster.url, position);
    return bytes;
  }

  /** An empty database, which is dropped on disposal. */
  async createDatabase(): Promise<AsyncDisposable & { url: string }> {
    const database = await createDatabase(this.cluster.url);
    return { url: database.url, [Symbol.asyncDispose]: () => database.close() };
  }

  /** Writes out what earlier work has left in memory. */
  async checkpoint(): Promise<void> {
    await queryAt(this.cluster.url, 'CHECKPOINT');
  }

  /** Waits until no vacuum that earlier work has caused is running. */
  async vacuumEnded(): Promise<void> {
    const workers = `SELECT FROM pg_stat_activity WHERE backend_type = 'autovacuum worker'`;
    const ended = async (): Promise<boolean> =>
      (await queryAt(this.cluster.url, workers)).length === 0;
    await until(ended, VACUUM_TIMEOUT_MS);
  }

  /** One paragraph on the hardware, the software and the method. */
  async describe(): Promise<string> {
    const { seconds, repeats, scale } = this.options;
    const postgres = (await setting(this.cluster, 'server_version')).split(' ')[0];
    const redis = /redis_version:(\S+)/.exec(await this.redis.command('INFO', 'server'))![1];
    const settings = Object.entries(SETTINGS).map(([name, value]) => `\`${name}=${value}\``);
    return [
      `${cpus()[0].model}, ${cpus().length} cores and ${Math.round(totalmem() / 2 ** 30)} GiB,`,
      `shared by wrk, the application and its stores. Node.js ${process.versions.node},`,
      `PostgreSQL ${postgres} (${settings.join(', ')}), Redis ${redis} without persistence.`,
      `Medians of ${repeats} interleaved runs of ${seconds} s, after a warm-up.`,
      ...(scale === 1 ? [] : [`Data sets are ${scale} times their usual size.`]),
    ].join(' ');
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.servers.disposeAsync();
  }
}

async function setting({ url }: Cluster, name: string): Promise<string> {
  const [row] = await queryAt<{ value: string }>(url, 'SELECT current_setting($1) AS value', [
    name,
  ]);
  return row.value;
}
