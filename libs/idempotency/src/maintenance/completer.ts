import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Poller } from '../nest/poller';
import { Attempt } from '../core/attempt';
import { AttemptServices } from '../core/attempt-services';
import { Endings } from '../core/endings';
import { Settler } from '../core/settler';
import { type TakenOperation, TakeoversStore } from '../core/takeovers.store';
import { Entries } from '../nest/entries';
import { Settings } from '../nest/settings';

/** Finishes abandoned operations. It runs in every instance; the takeover decides who gets each. */
@Injectable()
export class Completer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly poller: Poller;
  private readonly resuming = new Set<Promise<void>>();
  private lastPass: Promise<unknown> = Promise.resolve();
  private backlog = false;

  constructor(
    private readonly settings: Settings,
    private readonly entries: Entries,
    private readonly takeovers: TakeoversStore,
    private readonly endings: Endings,
    private readonly settler: Settler,
    private readonly services: AttemptServices,
  ) {
    this.poller = new Poller(Completer.name, settings.completer.intervalMs, async () => {
      void (await this.startDue());
      return false;
    });
  }

  onApplicationBootstrap(): void {
    if (this.settings.completer.enabled) this.poller.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.poller.stop();
  }

  /** Resumes as many due operations as it has room for, waits for them, and returns how many. */
  async runOnce(): Promise<number> {
    const started = await this.startDue();
    await Promise.all(started);
    return started.length;
  }

  /** One pass at a time, or `runOnce` and the poller would each fill the same room. */
  private startDue(): Promise<Promise<void>[]> {
    const pass = this.lastPass.then(() => this.fillRoom());
    this.lastPass = pass.catch(() => undefined);
    return pass;
  }

  private async fillRoom(): Promise<Promise<void>[]> {
    const limit = this.settings.completer.concurrency - this.resuming.size;
    if (limit <= 0) return [];
    const except = this.services.running.all().filter(({ journal }) => journal.isUsed);
    const askedAt = performance.now();
    const due = await this.takeovers.takeDue(
      { entries: this.entries.names, except, limit },
      this.settings.handler.leaseMs,
    );
    this.backlog = due.length === limit;
    return due.map((taken) => this.track(this.resume(taken, askedAt)));
  }

  private track(resumed: Promise<void>): Promise<void> {
    this.resuming.add(resumed);
    return resumed.finally(() => {
      this.resuming.delete(resumed);
      if (this.backlog) this.poller.wake();
    });
  }

  private async resume(taken: TakenOperation, askedAt: number): Promise<void> {
    const { scope, key, fingerprint, owner, attempts } = taken;
    const { handler, completer } = this.settings;
    const retentionMs = taken.retentionMs ?? handler.retentionMs;
    const settings = { ...handler, retentionMs, transactional: false };
    const request = { scope, key, fingerprint, settings };
    const attempt = new Attempt(this.services, request, { owner, askedAt, taken });
    this.services.events.emit('takenOver', { scope, key, attempt: attempts, by: 'completer' });

    const method = taken.entry === null ? undefined : this.entries.find(taken.entry);
    if (method && taken.openMs! < completer.parkAfterMs) {
      const ended = attempt.run(method).then((outcome) => this.endings.complete(attempt, outcome));
      // A method that never settles must not keep its place for ever.
      return Promise.race([ended, new Promise<void>((resolve) => attempt.lease.watch(resolve))]);
    }
    const reason =
      taken.entry === null
        ? 'Its client has gone, and it has no @Resumable method.'
        : 'It has been open for too long.';
    const error = `${reason} ${taken.lastError ?? ''}`.trim();
    await this.settler.settle(attempt, { ending: 'parked', error });
  }
}
