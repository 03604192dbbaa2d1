import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Attempt } from '../core/attempt';
import { IdempotencyUsageError } from '../core/errors';
import { unreadable } from '../core/phase';
import { type EntryContent, placeOf } from '../core/records';
import { Runtime } from '../core/runtime';
import type { OperationId, TakenOperation } from '../core/store';
import { Poller } from '../nest/poller';
import { ResumableMethods } from '../nest/resumable';
import { Settings } from '../nest/settings';
import { PostgresStore } from '../postgres/store';

/** Finishes abandoned operations. It runs in every instance; the takeover decides who gets each. */
@Injectable()
export class Completer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly poller: Poller;
  private readonly resuming = new Set<Promise<void>>();
  private lastPass: Promise<unknown> = Promise.resolve();
  private backlog = false;

  constructor(
    private readonly settings: Settings,
    private readonly methods: ResumableMethods,
    private readonly store: PostgresStore,
    private readonly runtime: Runtime,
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
    const { completer, service, handler } = this.settings;
    const limit = completer.concurrency - this.resuming.size;
    if (limit <= 0) return [];
    const selection = {
      entries: this.methods.names,
      services: service.resumes,
      parkAfterMs: completer.parkAfterMs,
      except: this.runtime.running.all().filter(({ records }) => records.exist),
      limit,
    };
    const askedAt = performance.now();
    const due = await this.store.takeOverDue(selection, handler.leaseMs);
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
    const { scope, key, fingerprint, owner, entry } = taken;
    const { handler: defaults, completer } = this.settings;
    const { content, problem } = this.readEntry(taken);
    const { repeatable, keyLifetimeMs = defaults.keyLifetimeMs, context } = content ?? {};
    const retentionMs = taken.retentionMs ?? defaults.retentionMs;
    const settings = { ...defaults, retentionMs, repeatable, keyLifetimeMs, transactional: false };
    const request = { scope, key, fingerprint, handler: `@Resumable('${entry?.name}')`, settings };
    const attempt = new Attempt(this.runtime, request, {
      owner,
      askedAt,
      taken,
      byCompleter: true,
    });

    const method = entry && this.methods.find(entry.name);
    if (!method || taken.openMs! >= completer.parkAfterMs) {
      const parksFor = entry
        ? 'It has been open for too long.'
        : 'Its client has gone, and it has no @Resumable method.';
      return void (await attempt.end({ status: 503, parksFor }));
    }
    const ended = attempt
      .run(() => {
        if (content) return this.inContext(context, { scope, key }, method);
        throw unreadable(attempt, `${request.handler} has recorded arguments that`, problem);
      })
      .then((outcome) => attempt.end(attempt.responseTo(outcome)));
    // A method that never settles must not keep its place for ever.
    await Promise.race([ended, new Promise<void>((resolve) => attempt.lease.watch(resolve))]);
  }

  /** For its settings and context. The method reads its arguments itself, with their classes. */
  private readEntry(taken: TakenOperation): { content?: EntryContent; problem?: unknown } {
    const { codec, cipher } = this.runtime;
    try {
      const bytes = cipher.open(taken.entry!.arguments, placeOf('arguments', taken));
      return { content: codec.decode(bytes, { dataClasses: [] }) as EntryContent };
    } catch (problem) {
      return { problem };
    }
  }

  /** The method's own promise counts, because `restore` may forget to return it. */
  private async inContext(
    data: unknown,
    operation: OperationId,
    method: () => unknown,
  ): Promise<unknown> {
    const { context } = this.runtime;
    if (!context) return method();
    let running: Promise<unknown> | undefined;
    const run = (): Promise<unknown> => {
      running ??= Promise.resolve(method());
      running.catch(() => undefined);
      return running;
    };
    await context.restore(data, run, operation);
    if (running) return running;
    throw new IdempotencyUsageError(
      '"context.restore" must call its second argument, and return that promise.',
    );
  }
}
