import type { ChaosOptions } from '../options';
import { Random } from '../random';
import { GIVE_UP_MS } from '../timings';
import type { World } from '../world/world';
import { Balancer } from './balancer';
import { Client } from './client';
import type { Answer, Intent } from './intent';

const CLIENTS = 64;
const STRANDED_PAYMENTS = 3;

/** All the clients. */
export class Crowd {
  private readonly balancer: Balancer;
  private readonly clients: Client[];

  constructor(
    private readonly world: World,
    { seed, routes }: ChaosOptions,
    interrupted: AbortSignal,
  ) {
    this.balancer = new Balancer(world.fleet, interrupted);
    this.clients = Array.from(
      { length: CLIENTS },
      (_, account) =>
        new Client(account, this.balancer, new Random(seed, `client ${account}`), routes),
    );
  }

  get intents(): Intent[] {
    return this.clients.flatMap(({ intents }) => intents);
  }

  /** How many operations have had a final answer. */
  get answered(): number {
    return this.clients.reduce((sum, { answered }) => sum + answered, 0);
  }

  get requests(): number {
    return this.balancer.requests;
  }

  async strandPayments(): Promise<void> {
    const some = this.clients.slice(0, STRANDED_PAYMENTS);
    await Promise.all(some.map((client) => client.strand(this.world.sandbox)));
  }

  /** Goes on until the signal, and resolves when each client has finished what it had begun. */
  async run(stop: AbortSignal): Promise<void> {
    await Promise.all(
      this.clients.map(async (client) => {
        while (!stop.aborted) await client.act();
      }),
    );
  }

  async returnToPlain(): Promise<void> {
    await Promise.all(this.clients.map((client) => client.returnToPlain()));
  }

  /** Sends every answered intent once more, and resolves to the answers by key. */
  async askAgain(): Promise<Map<string, Answer | undefined>> {
    const answers = new Map<string, Answer | undefined>();
    await Promise.all(
      this.clients.map(async ({ intents }) => {
        for (const intent of intents.filter(({ answers }) => answers.length > 0)) {
          answers.set(intent.key, await this.balancer.insist(intent, GIVE_UP_MS));
        }
      }),
    );
    return answers;
  }
}
