import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { retryConflicts } from '../database/conflicts';
import { Transactions } from '../database/transactions';
import { IdempotencyUsageError } from '../errors';
import { IdempotencyEvents } from '../events';
import { type InboxEvent, markerOf } from './event-id';
import { InboxStore } from './inbox.store';

/** What `Inbox.once` did. */
export type InboxResult<T> = { duplicate: false; value: T } | { duplicate: true; value?: never };

/** Drops duplicate events. */
@Injectable()
export class Inbox {
  constructor(
    private readonly transactions: Transactions,
    private readonly store: InboxStore,
    private readonly events: IdempotencyEvents,
  ) {}

  /**
   * Runs `work` unless this consumer has handled the event. The id and the writes of `work` commit
   * together, so after a throw or a crash the redelivery runs. An open transaction is joined.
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
    const result = await (this.transactions.current()?.manager.transaction(unlessKnown) ??
      retryConflicts(() => this.transactions.run(unlessKnown)));
    this.events.emit('eventReceived', { consumer: marker.consumer, duplicate: result.duplicate });
    return result;
  }
}
