import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Poller } from '../nest/poller';
import { InboxStore } from '../inbox/inbox.store';
import { PostgresStore } from '../postgres/store';
import { Settings } from '../nest/settings';

/** Deletes what has expired, in small batches. It runs in every instance. */
@Injectable()
export class Reaper implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly poller: Poller;

  constructor(
    private readonly settings: Settings,
    private readonly store: PostgresStore,
    private readonly inbox: InboxStore,
  ) {
    const { intervalMs, batchSize } = settings.reaper;
    this.poller = new Poller(
      Reaper.name,
      intervalMs,
      async () => (await this.runOnce()) >= batchSize,
    );
  }

  onApplicationBootstrap(): void {
    if (this.settings.reaper.enabled) this.poller.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.poller.stop();
  }

  /** Deletes one batch each of operations, tombstones and inbox ids, and returns how many rows they had. */
  async runOnce(): Promise<number> {
    const { batchSize } = this.settings.reaper;
    return (await this.store.deleteExpired(batchSize)) + (await this.inbox.deleteOldest(batchSize));
  }
}
