import {
  Inject,
  Injectable,
  Logger,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { UnknownKeyError } from '../core/cipher';
import { describeError } from '../core/errors';
import { IdempotencyEvents } from '../core/events';
import { Poller } from '../nest/poller';
import { Database } from '../postgres/database';
import { DeliveryError, Destination, type Failure, reportOf, retryDelay } from './delivery';
import { MessageCodec, type OutboxMessage } from './message';
import { OUTBOX_SETTINGS, type OutboxSettings } from './options';
import { type ClaimedMessage, type Lease, type LeaseResult, RelayStore } from './relay.store';

/** Past this it claims nothing more, so memory does not depend on the backlog. */
const MAX_HELD_BYTES = 32 * 1024 * 1024;

/** After this long a busy key records its progress, and lets other keys have a turn. */
const TURN_MS = 1000;

const LOG_INTERVAL_MS = 10_000;

/** Delivers the outbox's messages. It runs in every instance; a lease decides who gets each key. */
@Injectable()
export class Relay implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger('Outbox');
  private readonly claims: Poller;
  private readonly renewals: Poller;
  private readonly leases = new Map<Lease, Promise<number>>();
  private heldBytes = 0;
  private resumeAt?: string;
  private rewindAt = 0;
  private registeredAt = -Infinity;
  private warnedAt = -Infinity;
  private stopping = false;

  constructor(
    @Inject(OUTBOX_SETTINGS) private readonly settings: OutboxSettings,
    private readonly store: RelayStore,
    private readonly destination: Destination,
    private readonly codec: MessageCodec,
    private readonly events: IdempotencyEvents,
    database: Database,
  ) {
    this.claims = new Poller(Relay.name, settings.intervalMs, () => this.poll());
    this.renewals = new Poller(Relay.name, settings.leaseMs / 3, () => this.renew());
    database.beforeClose(() => this.onModuleDestroy());
  }

  /** Registers this instance's consumers, so that every later message is kept for them. */
  async onApplicationBootstrap(): Promise<void> {
    if (this.destination.subscriptions.length === 0) return;
    await this.register();
    this.renewals.start();
    if (this.settings.relay) this.claims.start();
  }

  /** Lets the deliveries that have begun end, and hands the rest back. */
  async onModuleDestroy(): Promise<void> {
    this.stopping = true;
    await this.claims.stop();
    await Promise.all(this.leases.values());
    await this.renewals.stop();
  }

  /** Looks for due messages now, and not only at the next interval. */
  wake(): void {
    this.claims.wake();
  }

  /** Claims one batch, waits for its deliveries, and returns how many have succeeded. */
  async runOnce(): Promise<number> {
    let started: Promise<number>[];
    this.rewindAt = 0;
    do started = await this.startDue();
    while (started.length === 0 && this.hasBacklog);
    return (await Promise.all(started)).reduce((sum, delivered) => sum + delivered, 0);
  }

  private get room(): number {
    return this.heldBytes < MAX_HELD_BYTES ? this.settings.concurrency - this.leases.size : 0;
  }

  private get hasBacklog(): boolean {
    return this.resumeAt !== undefined && this.room > 0;
  }

  private async poll(): Promise<boolean> {
    // Leases that end together all make room first.
    await nextTurn();
    void (await this.startDue());
    return this.hasBacklog && !this.destination.isDown;
  }

  private async startDue(): Promise<Promise<number>[]> {
    if (this.room <= 0) return [];
    const { leases, resumeAt } = await this.store.claim({
      subscriptions: this.destination.subscriptions,
      maxLeases: this.room,
      leaseMs: this.settings.leaseMs,
      since: this.since(),
    });
    this.resumeAt = resumeAt;
    return leases.map((lease) => this.start(lease));
  }

  /**
   * Until a vacuum, a search from the start wades through all that has been delivered. So a backlog
   * is read on from where the last claim ended, and from the start once an interval, for late commits.
   */
  private since(): string | undefined {
    if (performance.now() < this.rewindAt) return this.resumeAt;
    this.rewindAt = performance.now() + this.settings.intervalMs;
    return undefined;
  }

  private start(lease: Lease): Promise<number> {
    const running = this.deliverInOrder(lease).then((delivered) => {
      this.leases.delete(lease);
      this.heldBytes -= lease.bytes;
      if (!this.destination.isDown) this.wake();
      return delivered;
    });
    this.leases.set(lease, running);
    this.heldBytes += lease.bytes;
    return running;
  }

  /** Sends each message only after the one before is safe, and resolves to how many are. */
  private async deliverInOrder(lease: Lease): Promise<number> {
    const turnEndsAt = performance.now() + TURN_MS;
    let delivered = 0;
    let failure: Failure | undefined;
    for (const message of lease.messages) {
      if (this.stopping || performance.now() > Math.min(turnEndsAt, lease.endsAt)) break;
      failure = await this.deliver(message);
      if (failure) break;
      delivered++;
      this.events.emit('messageDelivered', { id: message.id, topic: message.topic });
    }
    try {
      const result = { lease, delivered };
      await (failure ? this.recordFailure(result, failure) : this.store.release(result));
    } catch (error) {
      this.warn(`Deliveries could not be recorded, and will be repeated. ${describeError(error)}`);
    }
    return delivered;
  }

  private deliver(stored: ClaimedMessage): Failure | Promise<Failure | undefined> {
    const { id, topic, key, createdMs, consumer } = stored;
    const copy = (): OutboxMessage => {
      const { payload, headers } = this.codec.decode(stored);
      return { id, topic, key: key || undefined, payload, headers, createdAt: new Date(createdMs) };
    };
    let message: OutboxMessage;
    try {
      message = copy();
    } catch (cause) {
      // During a rotation, another instance has the key already.
      const lacksKey = cause instanceof UnknownKeyError;
      const error = new DeliveryError(lacksKey ? cause.message : 'It cannot be read.', { cause });
      return { error, source: 'The delivery', counts: !lacksKey };
    }
    return this.destination.deliver({ message, copy, consumer, history: stored });
  }

  private async recordFailure(result: LeaseResult, failure: Failure): Promise<void> {
    const message = result.lease.messages[result.delivered];
    const report = reportOf(failure);
    const delayMs = retryDelay(failure, message, this.settings);
    const storedError = this.codec.encodeError(message, report);
    await this.store.release({
      ...result,
      failure: { storedError, counts: failure.counts, delayMs },
    });

    const { id, topic } = message;
    const dead = delayMs === undefined;
    this.events.emit('messageFailed', { id, topic, error: report.summary, dead });
    if (dead) this.logger.error(`Message ${id} for "${topic}" is a dead letter. ${report.summary}`);
    else this.warn(`Message ${id} for "${topic}" is tried again. ${report.summary}`);
  }

  private async renew(): Promise<boolean> {
    const { leaseMs } = this.settings;
    if (this.leases.size > 0) await this.store.renew([...this.leases.keys()], leaseMs);
    if (performance.now() - this.registeredAt > leaseMs / 4) await this.register();
    return false;
  }

  private async register(): Promise<void> {
    await this.store.register(this.destination.subscriptions, this.settings.leaseMs);
    this.registeredAt = performance.now();
  }

  /** In an outage every message fails alike. */
  private warn(text: string): void {
    if (performance.now() - this.warnedAt < LOG_INTERVAL_MS) return;
    this.warnedAt = performance.now();
    this.logger.warn(text);
  }
}
