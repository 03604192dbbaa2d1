import type { IdempotencyOptions } from 'payonce';
import { queryAt } from '../../support/database';
import { ServerProcess } from '../../support/server-process';
import type { ContenderName, Platform } from '../options';
import { cpuTime } from './cpu-time';
import type { Effects } from './load';
import type { Rig } from './rig';

/** Where the stores can be reached on loopback. */
export interface Ports {
  postgres: number;
  redis: number;
}

/** Which contender to start, and how. */
export interface Entry {
  name: ContenderName;
  platform: Platform;
  /** Tells it from the others in a comparison. Default: its name. */
  label?: string;
  /** Its program in `server/`. Default: its name. */
  program?: string;
  /** PayOnce's options, where they are not the defaults. */
  options?: Partial<IdempotencyOptions>;
  /** A database that outlives it. Default: an empty one of its own. */
  databaseUrl?: string;
  /** The ports through which it reaches its stores. Default: their own. */
  via?: Ports;
  env?: NodeJS.ProcessEnv;
}

/** One application in its own process. */
export class Contender {
  private constructor(
    readonly rig: Rig,
    readonly entry: Entry,
    readonly databaseUrl: string,
    readonly server: ServerProcess,
    private readonly parts: AsyncDisposableStack,
  ) {}

  static async start(rig: Rig, entry: Entry): Promise<Contender> {
    await using parts = new AsyncDisposableStack();
    const databaseUrl = entry.databaseUrl ?? parts.use(await rig.createDatabase()).url;
    const server = await ServerProcess.start(`test/bench/server/${entry.program ?? entry.name}`, {
      NODE_ENV: 'production',
      NODE_OPTIONS: '--expose-gc',
      CONTENDER: entry.name,
      PLATFORM: entry.platform,
      DATABASE_URL: withPort(databaseUrl, entry.via?.postgres),
      REDIS_URL: withPort(rig.redis.url, entry.via?.redis),
      PAYONCE_OPTIONS: JSON.stringify(entry.options ?? {}),
      ...entry.env,
    });
    parts.defer(() => server.kill());
    return new Contender(rig, entry, databaseUrl, server, parts.move());
  }

  get label(): string {
    return this.entry.label ?? this.entry.name;
  }

  /** Its CPU time so far, in microseconds. */
  cpuTime(): number {
    return cpuTime(this.server.child.pid!);
  }

  query<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return queryAt<Row>(this.databaseUrl, text, values);
  }

  /** Counts the rows of a table, or those that a `WHERE` after its name picks. */
  async count(rows: string): Promise<number> {
    const [{ count }] = await this.query<{ count: string }>(`SELECT count(*) FROM ${rows}`);
    return Number(count);
  }

  /** Asks one of the routes of `ProbeController`. */
  async probe<Answer>(route: string): Promise<Answer> {
    // A kept connection could be closed by the server just as it is used again.
    const headers = { connection: 'close' };
    const response = await fetch(`${this.server.url}/probe/${route}`, { headers });
    if (!response.ok) throw new Error(`${this.label} answers ${response.status} to "${route}".`);
    return (await response.json()) as Answer;
  }

  /** All effects so far, counted where they land. */
  async effects(): Promise<Effects> {
    return {
      ...(await this.probe<Pick<Effects, 'runs' | 'charges'>>('counts')),
      payments: await this.count(`payments WHERE status = 'succeeded'`),
      keys: await this.keys(),
    };
  }

  /** Empties its tables, so that they leave no work for vacuum and no weight for the next run. */
  async clear(): Promise<void> {
    const tables = await this.query<{ name: string }>(
      `SELECT relid::regclass AS name FROM pg_stat_user_tables WHERE relname !~ 'migrations'`,
    );
    for (const { name } of tables) await this.query(`TRUNCATE ${name}`);
    if (this.entry.name === 'redis') await this.rig.redis.command('FLUSHALL', 'SYNC');
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.parts.disposeAsync();
  }

  private async keys(): Promise<number> {
    switch (this.entry.name) {
      case 'none':
        return 0;
      case 'recipe':
        return this.count('recipe_keys WHERE body IS NOT NULL');
      case 'redis':
        return Number(await this.rig.redis.command('DBSIZE'));
      case 'payonce':
        // A single byte stands for an answer that was too large to keep.
        return this.count(
          `idempotency_keys WHERE state = 'completed' AND octet_length(answer) IS DISTINCT FROM 1`,
        );
    }
  }
}

/** The same address on another port, if one is given. */
export function withPort(url: string, port: number | undefined): string {
  return port ? Object.assign(new URL(url), { port }).href : url;
}
