import { randomUUID } from 'node:crypto';
import { Client } from 'pg';
import { Provider } from '../phases/provider';
import { asBystander } from '../phases/rig';
import type { AppSetup, TestApp } from '../support/app';
import { createDatabase, type TestDatabase } from '../support/database';
import { until } from '../support/until';
import { EFFECTS_TABLE, startShop, World } from './shop';

/** How a deployment differs from the default one. */
export interface Setting {
  /** Default: a new one on the tests' server. */
  database?: () => Promise<TestDatabase>;
  /** Runs before the instances start. */
  prepare?: (deployment: Deployment) => Promise<Partial<AppSetup>>;
}

/** Two instances of the shop on one database, and a view of that database from outside them. */
export class Deployment {
  readonly world = new World();
  readonly instances: TestApp[] = [];
  database!: TestDatabase;
  /** Each test gets a new one. */
  key = '';
  private observer!: Client;
  private readonly cleanUps: (() => unknown)[] = [];

  async start({ database = createDatabase, prepare }: Setting): Promise<void> {
    this.database = await database();
    this.defer(() => this.database.close());
    this.observer = await new Client(this.database.url).connect();
    this.defer(() => this.observer.end());
    await this.sql(`${EFFECTS_TABLE}; SET search_path = public, payonce`);

    const setup = { database: this.database, ...(await prepare?.(this)) };
    while (this.instances.length < 2) {
      const instance = await startShop(this.world, setup);
      this.instances.push(instance);
      this.defer(() => instance.close());
    }
  }

  /** Registers a step of the shutdown. The last registered runs first. */
  defer(cleanUp: () => unknown): void {
    this.cleanUps.unshift(cleanUp);
  }

  async stop(): Promise<void> {
    for (const cleanUp of this.cleanUps) await cleanUp();
  }

  /** A provider of the first instance. */
  get<T>(type: abstract new (...parameters: never[]) => T): T {
    return this.instances[0].nest.get(type);
  }

  /** Posts to the instances in turn, by number. */
  post(instance: number, path: string, key = this.key): Promise<Response> {
    return asBystander(() => this.instances[instance % 2].post(path, key, { key }));
  }

  /** Runs a statement on the primary, as its owner. */
  async sql<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await asBystander(() => this.observer.query(text, values))).rows as Row[];
  }

  /** Resolves when the outbox is empty. */
  async delivered(): Promise<void> {
    await until(async () => (await this.sql('SELECT FROM idempotency_outbox')).length === 0);
  }

  /** What has committed for a key, in order. */
  async effects(key = this.key): Promise<string[]> {
    const text = 'SELECT what FROM effects WHERE key = $1 ORDER BY id';
    return (await this.sql<{ what: string }>(text, [key])).map(({ what }) => what);
  }
}

/** A deployment for the tests of the enclosing `describe`. */
export function useDeployment(setting: Setting = {}): Deployment {
  const deployment = new Deployment();
  beforeAll(() => deployment.start(setting));
  beforeEach(() => {
    deployment.key = randomUUID();
    deployment.world.provider = new Provider();
    deployment.world.after.clear();
  });
  afterAll(() => deployment.stop());
  return deployment;
}
