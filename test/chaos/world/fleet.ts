import { setTimeout as sleep } from 'node:timers/promises';
import type { Sample } from '../../support/sample';
import type { ServerProcess } from '../../support/server-process';
import type { TcpProxy } from '../../support/tcp-proxy';
import { until } from '../../support/until';
import { CLOCK_SIGNAL } from '../preload/clock-signal';
import { GIVE_UP_MS } from '../timings';

/** A place for an instance, with its own network to the database. */
export interface Slot {
  network: TcpProxy;
  instance: ServerProcess;
}

/** A start can fail while the database is away. */
const START_TRIES = 5;

/** The library drains for up to 25 seconds. */
const SHUTDOWN_MS = 40_000;

/** The instances of the sample, with their supervisor and their load balancer. */
export class Fleet {
  readonly slots: Slot[] = [];
  /** What instances did that nobody asked of them. */
  readonly mishaps: string[] = [];
  /** The instances that get requests and webhooks. */
  urls: string[] = [];
  private readonly dismissed = new WeakSet<ServerProcess>();

  constructor(private readonly sample: Sample) {}

  async add(network: TcpProxy): Promise<void> {
    this.slots.push({ network, instance: await this.start(network, 1) });
  }

  /** Ends an instance with its requests in flight, and starts another. */
  async replace(slot: Slot, signal: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    const { instance, network } = slot;
    this.dismissed.add(instance);
    const overdue = setTimeout(() => {
      this.note(instance, `still ran ${SHUTDOWN_MS} ms after ${signal}`);
      instance.child.kill('SIGKILL');
    }, SHUTDOWN_MS);
    await Promise.all([instance.kill(signal), this.withdraw(instance)]);
    clearTimeout(overdue);
    slot.instance = await this.start(network, START_TRIES);
  }

  async freeze({ instance }: Slot, ms: number): Promise<void> {
    instance.child.kill('SIGSTOP');
    await Promise.all([sleep(ms), this.withdraw(instance)]);
    instance.child.kill('SIGCONT');
    await this.admit(instance);
  }

  /** Sets an instance's clock an hour off, for a while. */
  async skewClock({ instance }: Slot, ms: number): Promise<void> {
    await this.turnClock(instance);
    await sleep(ms);
    await this.turnClock(instance);
  }

  private async turnClock(instance: ServerProcess): Promise<void> {
    const turns = (): string | undefined => instance.output.match(/^Clock turn \d+/gm)?.at(-1);
    const before = turns();
    instance.child.kill(CLOCK_SIGNAL);
    await until(() => this.mishaps.length > 0 || (turns() ?? before) !== before, GIVE_UP_MS);
  }

  private async start(network: TcpProxy, tries: number): Promise<ServerProcess> {
    let instance: ServerProcess;
    try {
      instance = await this.sample.startInstance({ DATABASE_URL: network.url });
    } catch (error) {
      if (tries === 1) throw error;
      return this.start(network, tries - 1);
    }
    instance.child.stderr!.on('data', (chunk: Buffer) => {
      // The sample keeps the rules of phases, so the library must never say otherwise.
      const [misuse] = /IdempotencyUsageError.*/.exec(chunk.toString()) ?? [];
      if (misuse) this.mishaps.push(`An instance logged ${misuse}`);
    });
    void instance.exited.then(() => {
      if (this.dismissed.has(instance)) return;
      const { signalCode, exitCode } = instance.child;
      this.note(instance, `ended by itself, with ${signalCode ?? `the exit code ${exitCode}`}`);
    });
    await this.admit(instance);
    return instance;
  }

  private note({ output }: ServerProcess, what: string): void {
    this.mishaps.push(`An instance ${what}. Its last output:\n${output.slice(-20_000)}`);
  }

  private admit({ url }: ServerProcess): Promise<void> {
    return this.balance([...this.urls, url]);
  }

  private withdraw({ url }: ServerProcess): Promise<void> {
    return this.balance(this.urls.filter((other) => other !== url));
  }

  private balance(urls: string[]): Promise<void> {
    this.urls = urls;
    return this.sample.sandbox.sendWebhooksTo(urls.map((url) => `${url}/webhooks`));
  }
}
