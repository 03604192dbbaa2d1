import {
  Inject,
  Injectable,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Database } from '../postgres/database';
import { Poller } from '../nest/poller';
import { Courier } from './courier';
import { Destination } from './destination';
import type { Lane } from './lane';
import { LanesStore } from './lanes.store';
import { OUTBOX_SETTINGS, type OutboxSettings } from './outbox-settings';

/** Past this it claims nothing more, so memory does not depend on the backlog. */
const MAX_HELD_BYTES = 32 * 1024 * 1024;

/** Delivers the outbox's messages. It runs in every instance; a lease decides who gets each key. */
@Injectable()
export class Relay implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly claims: Poller;
  private readonly renewals: Poller;
  private readonly stopping = new AbortController();
  private readonly lanes = new Map<Lane, Promise<number>>();
  private heldBytes = 0;
  private resumeAt?: string;
  private rewindAt = 0;

  constructor(
    @Inject(OUTBOX_SETTINGS) private readonly settings: OutboxSettings,
    private readonly store: LanesStore,
    private readonly courier: Courier,
    private readonly destination: Destination,
    database: Database,
  ) {
    this.claims = new Poller(Relay.name, settings.intervalMs, () => this.poll());
    this.renewals = new Poller(Relay.name, settings.leaseMs / 3, () => this.renew());
    database.beforeClose(() => this.onModuleDestroy());
  }

  onApplicationBootstrap(): void {
    this.renewals.start();
    if (this.settings.relay && this.destination.exists) this.claims.start();
  }

  /** Lets the deliveries that have begun end, and hands the rest back. */
  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.claims.stop();
    await Promise.all(this.lanes.values());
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
    return this.heldBytes < MAX_HELD_BYTES ? this.settings.concurrency - this.lanes.size : 0;
  }

  private get hasBacklog(): boolean {
    return this.resumeAt !== undefined && this.room > 0;
  }

  private async poll(): Promise<boolean> {
    // Lanes that end together all make room first.
    await nextTurn();
    void (await this.startDue());
    return this.hasBacklog && !this.destination.isDown;
  }

  private async startDue(): Promise<Promise<number>[]> {
    if (this.room <= 0) return [];
    const { leaseMs } = this.settings;
    const claim = await this.store.claim({ maxLanes: this.room, leaseMs, since: this.since() });
    this.resumeAt = claim.resumeAt;
    return claim.lanes.map((lane) => this.start(lane));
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

  private start(lane: Lane): Promise<number> {
    const carried = this.courier.carry(lane, this.stopping.signal).then((delivered) => {
      this.lanes.delete(lane);
      this.heldBytes -= lane.bytes;
      if (!this.destination.isDown) this.wake();
      return delivered;
    });
    this.lanes.set(lane, carried);
    this.heldBytes += lane.bytes;
    return carried;
  }

  private async renew(): Promise<boolean> {
    if (this.lanes.size > 0) await this.store.renew([...this.lanes.keys()], this.settings.leaseMs);
    return false;
  }
}
