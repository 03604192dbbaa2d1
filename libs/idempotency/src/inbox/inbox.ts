import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { underWatch } from '../core/watch';
import { IdempotencyUsageError } from '../core/errors';
import { Runtime } from '../core/runtime';
import { retryTransaction } from '../core/timing';
import { Settings } from '../nest/settings';
import { Database } from '../postgres/database';
import { isConflict } from '../postgres/sql-errors';
import { Transactions } from '../postgres/transactions';
import { type InboxEvent, type Marker, markerOf } from './event-id';
import { AlreadyHandled, InboxWatch } from './inbox-watch';
import { INBOX_RETENTION_MS, InboxStore, type StoredAcknowledgement } from './inbox.store';

/** What `Inbox.once` did. */
export type InboxResult<T> = { duplicate: false; value: T } | { duplicate: true; value?: never };

type Work<T> = (manager: EntityManager) => T | Promise<T>;

type Received<T> =
  { duplicate: false; value: T } | { duplicate: true; acknowledgements: StoredAcknowledgement[] };

interface ReceiveOptions {
  /** For `@Deduplicated` routes, whose duplicates need the first acknowledgement. */
  readAcknowledgements?: boolean;
  /** Stops waiting for the handler, which may go on. Its transaction is then rolled back. */
  limit?: <T>(handling: Promise<T>) => Promise<T>;
}

/** Drops duplicate events. */
@Injectable()
export class Inbox {
  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly store: InboxStore,
    private readonly runtime: Runtime,
    private readonly settings: Settings,
  ) {}

  /**
   * Runs `work` unless this consumer has handled the event. The id and the writes of `work` commit
   * together, so after a throw or a crash the redelivery runs, unless `work` has had an effect that
   * no rollback undoes. It joins a transaction that the library has opened, and refuses any other.
   */
  async once<T>(event: InboxEvent, work: Work<T>): Promise<InboxResult<T>> {
    if (typeof work !== 'function') {
      throw new IdempotencyUsageError('Inbox.once needs a function as its second argument.');
    }
    const result = await this.receive(markerOf(event), work);
    return result.duplicate ? { duplicate: true } : result;
  }

  /** @internal */
  async receive<T>(
    marker: Marker,
    work: Work<T>,
    options: ReceiveOptions = {},
  ): Promise<Received<T>> {
    const { transactions } = this;
    if (transactions.current() && !transactions.isJoined) {
      throw new IdempotencyUsageError(
        'Inbox.once was called inside a transaction that repositories do not join, so their writes could commit without the id, and be repeated. Call it first, and open that transaction inside it.',
      );
    }
    // Nested, so that a caller who catches the error of `work` does not commit the id.
    const result = await (transactions.isJoined
      ? transactions.nest((handle) =>
          this.unlessKnown(marker, () => work(handle as EntityManager), options),
        )
      : this.receiveAlone(marker, work, options));
    const { consumer } = marker;
    this.runtime.events.emit('eventReceived', { consumer, duplicate: result.duplicate });
    return result;
  }

  private async receiveAlone<T>(
    marker: Marker,
    work: Work<T>,
    options: ReceiveOptions,
  ): Promise<Received<T>> {
    const { handler } = this.settings;
    // The embedded database could not commit a mark while the handler's transaction is open.
    const repeatable = this.database.isEmbedded || (marker.repeatable ?? handler.repeatable);
    const watch = new InboxWatch(this.runtime, marker, {
      ...handler,
      repeatable,
      retentionMs: INBOX_RETENTION_MS,
      waitMs: 0,
      transactional: false,
      // A failure is never final, because its event comes again.
      saveIf: () => false,
    });
    let handling: Promise<T> | undefined;
    const handle = async (manager: EntityManager): Promise<T> => {
      try {
        if (repeatable === false) await watch.declare();
        return await underWatch(watch, () => work(manager));
      } finally {
        watch.throwIfStopped();
      }
    };
    const limit = options.limit ?? ((same) => same);
    const once = (): Promise<Received<T>> =>
      this.inTransaction(
        (manager) => this.unlessKnown(marker, () => limit((handling = handle(manager))), options),
        () => handling,
      );

    try {
      const result = await retryTransaction(once, (error) => isConflict(error) && watch.isClean);
      await watch.end();
      return result;
    } catch (error) {
      await watch.end(error);
      if (!(error instanceof AlreadyHandled)) throw error;
      await this.inTransaction(() => this.unlessKnown(marker, () => undefined, {}));
      return { duplicate: true, acknowledgements: [] };
    } finally {
      void Promise.allSettled([handling]).then(() => watch.close());
    }
  }

  /** @param lasting What may outlast a rollback, and is refused for as long as it does. */
  private async inTransaction<T>(work: Work<T>, lasting?: () => unknown): Promise<T> {
    const unit = await this.transactions.begin();
    try {
      const result = await unit.run(() => work(unit.handle as EntityManager));
      await unit.commit();
      return result;
    } catch (error) {
      await unit.rollBack();
      void Promise.allSettled([lasting?.()]).then(() => unit.close());
      throw error;
    }
  }

  private async unlessKnown<T>(
    marker: Marker,
    handle: () => T | Promise<T>,
    { readAcknowledgements = false }: ReceiveOptions,
  ): Promise<Received<T>> {
    const found = await this.store.mark(this.transactions.current()!, marker, readAcknowledgements);
    return found.isNew
      ? { duplicate: false, value: await handle() }
      : { duplicate: true, acknowledgements: found.acknowledgements };
  }
}
