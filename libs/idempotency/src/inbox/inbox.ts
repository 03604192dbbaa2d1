import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { retryConflicts } from '../postgres/conflicts';
import { Database } from '../postgres/database';
import { Transactions } from '../postgres/transactions';
import { IdempotencyUsageError } from '../core/errors';
import { IdempotencyEvents } from '../core/events';
import { type InboxEvent, type Marker, markerOf } from './event-id';
import { InboxStore, type StoredAcknowledgement } from './inbox.store';

/** What `Inbox.once` did. */
export type InboxResult<T> = { duplicate: false; value: T } | { duplicate: true; value?: never };

type Received<T> =
  { duplicate: false; value: T } | { duplicate: true; acknowledgements: StoredAcknowledgement[] };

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
    const result = await this.receive(markerOf(event), work, { readAcknowledgements: false });
    return result.duplicate ? { duplicate: true } : result;
  }

  /**
   * `once` for `@Deduplicated` routes, whose duplicates need the first acknowledgement.
   * @internal
   */
  async receive<T>(
    marker: Marker,
    work: (manager: EntityManager) => T | Promise<T>,
    { readAcknowledgements }: { readAcknowledgements: boolean },
  ): Promise<Received<T>> {
    const unlessKnown = async (manager: EntityManager): Promise<Received<T>> => {
      const transaction = this.transactions.current()!;
      const found = await this.store.mark(transaction, marker, readAcknowledgements);
      return found.isNew
        ? { duplicate: false, value: await work(manager) }
        : { duplicate: true, acknowledgements: found.acknowledgements };
    };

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
