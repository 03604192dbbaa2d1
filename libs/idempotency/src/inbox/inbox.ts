import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { retryConflicts } from '../postgres/conflicts';
import { Database } from '../postgres/database';
import { Transactions } from '../postgres/transactions';
import { IdempotencyUsageError } from '../core/errors';
import { IdempotencyEvents } from '../core/events';
import { type InboxEvent, markerOf } from './event-id';
import { InboxStore } from './inbox.store';

/** What `Inbox.once` did. */
export type InboxResult<T> = { duplicate: false; value: T } | { duplicate: true; value?: never };

/** Drops duplicate events. */
@Injectable()
export class Inbox {
  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly store: InboxStore,
    private readonly events: IdempotencyEvents,
  ) {}

  /**
   * Runs `work` unless this consumer has handled the event. The id and the writes of `work` commit
   * together, so after a throw or a crash the redelivery runs. It joins a transaction that the
   * library has opened, and refuses any other.
   */
  async once<T>(
    event: InboxEvent,
    work: (manager: EntityManager) => T | Promise<T>,
  ): Promise<InboxResult<T>> {
    if (typeof work !== 'function') {
      throw new IdempotencyUsageError('Inbox.once needs a function as its second argument.');
    }
    const marker = markerOf(event);
    const unlessKnown = async (manager: EntityManager): Promise<InboxResult<T>> =>
      (await this.store.mark(this.transactions.current()!, marker))
        ? { duplicate: false, value: await work(manager) }
        : { duplicate: true };

    // Nested, so that a caller who catches the error of `work` does not commit the id.
    const result = await (this.enclosingManager()?.transaction(unlessKnown) ??
      retryConflicts(() => this.transactions.run(unlessKnown)));
    this.events.emit('eventReceived', { consumer: marker.consumer, duplicate: result.duplicate });
    return result;
  }

  private enclosingManager(): EntityManager | undefined {
    const manager = this.transactions.current()?.manager;
    // A new runner takes no connection, and is what a repository would write through.
    if (!manager || this.database.dataSource.createQueryRunner().isTransactionActive)
      return manager;
    throw new IdempotencyUsageError(
      'Inbox.once was called inside a transaction that repositories do not join, so their writes could commit without the id, and be repeated. Call it first, and open that transaction inside it.',
    );
  }
}
