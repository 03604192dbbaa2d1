import { connect } from 'amqplib';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from './free-port';
import { installed } from './installed';
import { until } from './until';

// Debian's program on the PATH is a wrapper that switches to the system's user and folders.
const SERVER = installed('rabbitmq-server', '/usr/lib/rabbitmq/bin');

/** Whether the machine has a RabbitMQ server. */
export const HAS_RABBITMQ = SERVER !== undefined && installed('epmd') !== undefined;

/** How long a start may take on a busy machine. Give it to the hook that calls `create`. */
export const RABBITMQ_START_MS = 180_000;

/** A throwaway RabbitMQ server on loopback. */
export class RabbitMq {
  private readonly directory = mkdtempSync(join(tmpdir(), 'payonce-rabbitmq-'));
  private processes: ChildProcess[] = [];

  private constructor(private readonly ports: Record<'amqp' | 'epmd' | 'cluster', number>) {
    writeFileSync(join(this.directory, 'plugins'), '[].');
    writeFileSync(
      join(this.directory, 'rabbitmq.conf'),
      `listeners.tcp.1 = 127.0.0.1:${ports.amqp}\ndistribution.listener.interface = 127.0.0.1\n`,
    );
  }

  /** Creates a server and starts it. */
  static async create(): Promise<RabbitMq> {
    const ports = { amqp: await freePort(), epmd: await freePort(), cluster: await freePort() };
    const server = new RabbitMq(ports);
    await server.start().catch(async (error: unknown) => {
      await server.destroy();
      throw error;
    });
    return server;
  }

  get url(): string {
    return `amqp://127.0.0.1:${this.ports.amqp}`;
  }

  /** Resolves when it takes connections. */
  async start(): Promise<void> {
    // Erlang's port mapper is started here, or it would outlive the server as a daemon.
    const options = { env: this.environment(), stdio: 'ignore', detached: true } as const;
    this.processes = [spawn('epmd', [], options), spawn(SERVER!, [], options)];
    await until(async () => {
      if (this.processes.some(hasEnded)) throw new Error('RabbitMQ has ended while it started.');
      const connection = await connect(this.url).catch(() => undefined);
      await connection?.close();
      return connection;
    }, RABBITMQ_START_MS);
  }

  /** A crash: the next start has only what was on disk. */
  async kill(): Promise<void> {
    for (const child of this.processes.splice(0).reverse()) {
      if (hasEnded(child)) continue;
      // The whole group, because the server's script runs Erlang as its child.
      process.kill(-child.pid!, 'SIGKILL');
      await once(child, 'close');
    }
  }

  /** Stops the server, and deletes its data. */
  async destroy(): Promise<void> {
    await this.kill();
    rmSync(this.directory, { recursive: true, force: true, maxRetries: 3 });
  }

  private environment(): NodeJS.ProcessEnv {
    const inside = (name: string): string => join(this.directory, name);
    return {
      PATH: process.env.PATH,
      HOME: this.directory,
      ERL_EPMD_ADDRESS: '127.0.0.1',
      ERL_EPMD_PORT: String(this.ports.epmd),
      RABBITMQ_NODENAME: 'payonce@localhost',
      RABBITMQ_DIST_PORT: String(this.ports.cluster),
      RABBITMQ_CONF_ENV_FILE: inside('env.conf'),
      RABBITMQ_CONFIG_FILE: inside('rabbitmq.conf'),
      RABBITMQ_ENABLED_PLUGINS_FILE: inside('plugins'),
      RABBITMQ_MNESIA_BASE: inside('data'),
      RABBITMQ_LOG_BASE: inside('log'),
      // Idle schedulers would spin, and take the processor from the tests.
      RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: '+sbwt none +sbwtdcpu none +sbwtdio none',
    };
  }
}

function hasEnded({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode !== null || signalCode !== null;
}
