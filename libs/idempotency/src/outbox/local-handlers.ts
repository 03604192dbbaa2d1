import { Inject, Injectable } from '@nestjs/common';
import { isDatabaseError, isOutage, sqlState } from '../postgres/sql-errors';
import {
  IdempotencyKeyInUseException,
  IdempotencyStoreUnavailableException,
} from '../nest/exceptions';
import { Inbox } from '../inbox/inbox';
import { INBOX_RETENTION_MS } from '../inbox/inbox.store';
import { Idempotency } from '../nest/idempotency';
import { Destination, type Failure } from './destination';
import { finish, inTime } from './finish';
import type { History } from './lane';
import type { OutboxMessage } from './message';
import { OUTBOX_SETTINGS, type OutboxSettings } from './outbox-settings';
import { type Subscriber, Subscribers } from './subscribers';

/** About an hour by default, in which a rolling deploy can bring an instance with a handler. */
const UNHANDLED_ATTEMPTS = 120;

/** A process may die for any reason, but hardly this often in the delivery of one healthy message. */
const INNOCENT_DEATHS = 3;

/** It passes for an outage elsewhere, but here the slow statement is the handler's own. */
const STATEMENT_TIMEOUT = '57014';

// No error is saved, or a dead letter that is sent again would only get it replayed.
const AS_OPERATION = { retentionMs: INBOX_RETENTION_MS, transactional: false, saveIf: () => false };

/** Delivers to `@OnOutboxMessage` methods. Those that have succeeded skip a redelivery. */
@Injectable()
export class LocalHandlers extends Destination {
  readonly isDown = false;

  constructor(
    @Inject(OUTBOX_SETTINGS) private readonly settings: OutboxSettings,
    private readonly subscribers: Subscribers,
    private readonly inbox: Inbox,
    private readonly idempotency: Idempotency,
  ) {
    super();
  }

  get exists(): boolean {
    return !this.subscribers.isEmpty;
  }

  async deliver(message: OutboxMessage, history: History): Promise<Failure | undefined> {
    const { attempts, abandoned } = history;
    if (abandoned) {
      // It backs off like any failure, or a handler that kills its process would do so for ever.
      const error = new Error('Its relay died, or lost its lease, during the last delivery.');
      return { error, blamed: attempts >= INNOCENT_DEATHS };
    }
    const subscribers = this.subscribers.of(message.topic);
    if (subscribers.length === 0) {
      const error = new Error(`No @OnOutboxMessage method handles the topic "${message.topic}".`);
      return { error, blamed: attempts >= UNHANDLED_ATTEMPTS };
    }
    let failure: Failure | undefined;
    for (const subscriber of subscribers) {
      try {
        await this.run(subscriber, message);
      } catch (error) {
        if (!failure?.blamed) failure = { error, blamed: !isPassing(error) };
      }
    }
    return failure;
  }

  private async run(subscriber: Subscriber, message: OutboxMessage): Promise<void> {
    const { consumer, transactional, instance, method } = subscriber;
    const work = (): Promise<void> => finish(method.call(instance, message));
    const { timeoutMs } = this.settings;
    if (transactional) {
      // Timed inside the transaction, so that a handler that hangs gives its connection back.
      await this.inbox.once({ consumer, id: message.id }, () => inTime(timeoutMs, work()));
    } else {
      const operation = { scope: `outbox:${consumer}`, key: message.id, ...AS_OPERATION };
      await inTime(timeoutMs, this.idempotency.run(operation, work));
    }
  }
}

/** The database is away, or an earlier delivery still runs. */
function isPassing(error: unknown): boolean {
  return (
    error instanceof IdempotencyKeyInUseException ||
    error instanceof IdempotencyStoreUnavailableException ||
    (isDatabaseError(error) && isOutage(error) && sqlState(error) !== STATEMENT_TIMEOUT)
  );
}
