import { Injectable } from '@nestjs/common';
import { Transactions } from '../postgres/transactions';
import { IdempotencyUsageError } from '../core/errors';
import { AdditionsStore } from './additions.store';
import type { NewOutboxMessage, StoredMessage } from './message';
import { MessageCodec } from './message-codec';
import { Relay } from './relay';

/** Each key takes a place in PostgreSQL's lock table, which by default has 6,400 for everybody. */
const MAX_MESSAGES = 1000;

/** Holds messages that commit with a transaction, until the relay has delivered them. */
@Injectable()
export class Outbox {
  constructor(
    private readonly transactions: Transactions,
    private readonly store: AdditionsStore,
    private readonly codec: MessageCodec,
    private readonly relay: Relay,
  ) {}

  /**
   * Adds a message to the open transaction, and resolves to its id. It is delivered if, and only
   * if, that transaction commits. A message that is refused fails the transaction too.
   */
  async add(message: NewOutboxMessage): Promise<string> {
    const [id] = await this.addAll([message]);
    return id;
  }

  /** Adds up to 1,000 messages in one statement, in their order, and resolves to their ids. */
  async addAll(messages: readonly NewOutboxMessage[]): Promise<string[]> {
    const transaction = this.transactions.current();
    if (!transaction) {
      throw new IdempotencyUsageError(
        'Outbox.add needs an open transaction, so that the message commits with what it tells of. Call it inside phases.transaction, inbox.once, dataSource.transaction or a transactional handler.',
      );
    }
    let stored: StoredMessage[];
    try {
      stored = this.encode(messages);
    } catch (error) {
      // A caller that catches the error must not commit a change that nobody will hear of.
      await this.store.fail(transaction);
      throw error;
    }
    transaction.afterCommit(() => this.relay.wake());
    await this.store.insert(transaction, stored);
    return stored.map(({ id }) => id);
  }

  private encode(messages: readonly NewOutboxMessage[]): StoredMessage[] {
    if (!(Array.isArray(messages) && messages.length <= MAX_MESSAGES)) {
      throw new IdempotencyUsageError(
        `Outbox.addAll takes a list of at most ${MAX_MESSAGES} messages.`,
      );
    }
    return Array.from(messages, (message: NewOutboxMessage) => this.codec.encode(message));
  }
}
