import { publisherFor } from './client-internals';
import {
  completion,
  type Delivery,
  Destination,
  EVERY_TOPIC,
  type Failure,
  inTime,
  type Subscription,
} from './delivery';
import type { BrokerClient, OutboxSettings, Publish } from './options';

/** Forgetting a failing message only delays the day when it becomes a dead letter. */
const MAX_REMEMBERED = 10_000;

const NETWORK_CODES = /^(ECONN\w+|ETIMEDOUT|EPIPE|E\w+UNREACH|ENOTFOUND|EAI_AGAIN|UND_ERR_\w+)$/;
const MAX_CAUSES = 5;

/**
 * Publishes messages, and tells a bad message from an outage. Every client has errors of its own,
 * so it goes by evidence: the broker is up if it has confirmed a message that was sent after the
 * last one that began to fail.
 */
export class Broker extends Destination {
  readonly subscriptions: Subscription[];
  private readonly publish: Publish;
  private readonly failing = new Set<string>();

  // Sends are numbered.
  private sent = 0;
  private lastConfirmed = 0;
  private lastToBeginFailing = 0;

  constructor(
    target: Publish | BrokerClient,
    private readonly settings: OutboxSettings,
  ) {
    super();
    const { name, publish } =
      typeof target === 'function' ? { name: 'function', publish: target } : publisherFor(target);
    this.publish = publish;
    this.subscriptions = [{ consumer: settings.consumer ?? `publish:${name}`, topic: EVERY_TOPIC }];
  }

  get isDown(): boolean {
    return this.lastToBeginFailing > this.lastConfirmed;
  }

  async deliver({ message }: Delivery): Promise<Failure | undefined> {
    const send = ++this.sent;
    try {
      await inTime(this.settings.timeoutMs, completion(this.publish(message)));
    } catch (error) {
      this.noteFailure(message.id, send);
      return { error, source: 'The broker', counts: !this.isDown && !isTransient(error) };
    }
    this.lastConfirmed = Math.max(this.lastConfirmed, send);
    this.failing.delete(message.id);
    return undefined;
  }

  private noteFailure(id: string, send: number): void {
    if (this.failing.has(id)) return;
    if (this.failing.size === MAX_REMEMBERED) this.failing.clear();
    this.failing.add(id);
    this.lastToBeginFailing = Math.max(this.lastToBeginFailing, send);
  }
}

/** One partition or queue can be down while the rest of the broker confirms. */
function isTransient(error: unknown, depth = 0): boolean {
  if (!error || depth === MAX_CAUSES) return false;
  const { code, retriable, cause } = error as Record<string, unknown>;
  return retriable === true || NETWORK_CODES.test(String(code)) || isTransient(cause, depth + 1);
}
