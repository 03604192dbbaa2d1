import { Pool } from 'pg';
import { SandboxControl } from '../../apps/sandbox/src/control/sandbox-control';
import type { Entry } from '../../apps/sandbox/src/ledger/entry';
import { createDatabase, type TestDatabase } from './database';
import { SampleClient } from './sample-client';
import { ServerProcess } from './server-process';
import { until } from './until';

const SPARE_ACCOUNTS = 100;

/** Short enough that a test waits for no real lease or backoff. */
const DEFAULTS: NodeJS.ProcessEnv = {
  LEASE_MS: '2000',
  POLL_MS: '100',
  MAX_BACKOFF_MS: '200',
  BANK_SETTLE_MS: '1000',
  API_KEYS: Array.from({ length: SPARE_ACCOUNTS }, (_, n) => `account-${n}:key-${n}`).join(),
  KAFKA_BROKERS: '',
  RABBITMQ_URL: '',
};

/** How to run the sample. */
export interface SampleOptions {
  /** Default: a new database on the tests' server, which `stop` deletes. */
  databaseUrl?: string;
  /** How many to start at once. Default: 1. */
  instances?: number;
  /** Settings for every instance, as in docs/sample.md. */
  env?: NodeJS.ProcessEnv;
  /** With `false` the sandbox sends none, so that they cannot do the work under test. */
  webhooks?: boolean;
}

/** The sandbox and some instances of the payments service, each in a process of its own. */
export class Sample {
  readonly sandbox: SandboxControl;
  /** Those that are running, oldest first. */
  readonly instances: ServerProcess[] = [];
  private readonly pool: Pool;
  private accountsUsed = 0;

  private constructor(
    private readonly options: SampleOptions,
    private readonly sandboxProcess: ServerProcess,
    readonly databaseUrl: string,
    private readonly ownDatabase?: TestDatabase,
  ) {
    this.sandbox = new SandboxControl(sandboxProcess.url);
    this.pool = new Pool({ connectionString: databaseUrl, max: 2 });
    // Tests stop the server on purpose. A query that this affects fails by itself.
    this.pool.on('error', () => undefined);
  }

  static async start(options: SampleOptions = {}): Promise<Sample> {
    const own = options.databaseUrl ? undefined : await createDatabase();
    const sandbox = await ServerProcess.start('apps/sandbox/src/main');
    const sample = new Sample(options, sandbox, options.databaseUrl ?? own!.url, own);
    await Promise.all(Array.from({ length: options.instances ?? 1 }, () => sample.startInstance()));
    return sample;
  }

  /** Starts one more. Webhooks go to each running instance in turn. */
  async startInstance(env: NodeJS.ProcessEnv = {}): Promise<ServerProcess> {
    const instance = await ServerProcess.start('apps/payments/src/main', {
      ...DEFAULTS,
      DATABASE_URL: this.databaseUrl,
      SANDBOX_URL: this.sandbox.url,
      ...this.options.env,
      ...env,
    });
    this.instances.push(instance);
    instance.child.once('exit', () => this.instances.splice(this.instances.indexOf(instance), 1));
    if (this.options.webhooks ?? true) {
      await this.sandbox.sendWebhooksTo(this.instances.map(({ url }) => `${url}/webhooks`));
    }
    return instance;
  }

  /** A client of an instance, by default the oldest, for an account with an empty wallet. */
  newAccount(instance = this.instances[0]): SampleClient {
    if (this.accountsUsed === SPARE_ACCOUNTS) throw new Error('All spare accounts are in use.');
    return new SampleClient(instance.url, `key-${this.accountsUsed++}`);
  }

  /** The charges that took an order's money, by the sandbox's ledger. */
  charges(orderId: string): Promise<Entry[]> {
    return this.sandbox.ledger({ orderId, type: 'charge', status: 'succeeded' });
  }

  /** Waits until the sandbox holds back what a fault with this `match` has struck. */
  async held(match: string): Promise<void> {
    await until(async () => (await this.sandbox.faults()).held.some((f) => f.match === match));
  }

  /** Waits until every webhook so far has been accepted. */
  async webhooksDelivered(): Promise<void> {
    await until(async () => (await this.sandbox.webhooks()).undelivered === 0);
  }

  /** Waits until every message so far has left the outbox. */
  async outboxDrained(): Promise<void> {
    await until(
      async () => (await this.sql('SELECT FROM idempotency_outbox LIMIT 1')).length === 0,
    );
  }

  async sql<Row extends object>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await this.pool.query<Row>(text, values)).rows;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.instances, this.sandboxProcess].map((server) => server.kill()));
    await this.pool.end();
    await this.ownDatabase?.close();
  }
}
