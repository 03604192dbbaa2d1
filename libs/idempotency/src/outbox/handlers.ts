import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import { IdempotencySetupError } from '../core/errors';
import { BOOLEAN, checkOptions, type Rules } from '../core/option-rules';
import { CONSUMER, markerOf, requireConsumer } from '../inbox/event-id';
import { Inbox } from '../inbox/inbox';
import { INBOX_RETENTION_MS } from '../inbox/inbox.store';
import {
  IdempotencyAnswerNotKeptException,
  IdempotencyException,
  IdempotencyKeyInUseException,
  IdempotencyStoreUnavailableException,
} from '../nest/exceptions';
import { Idempotency } from '../nest/idempotency';
import { markedMethods, metadataAt } from '../nest/marked-methods';
import { isDatabaseError, isOutage, sqlState } from '../postgres/sql-errors';
import {
  completion,
  type Delivery,
  DeliveryError,
  Destination,
  type Failure,
  inTime,
  type Subscription,
} from './delivery';
import { type OutboxMessage, TOPIC } from './message';
import { OUTBOX_SETTINGS, type OutboxSettings } from './options';

const MARKS = 'payonce:outbox-subscriptions';

/** About an hour by default, in which a deploy can bring the topic's first consumer. */
const UNHANDLED_ATTEMPTS = 120;

/** A process may die for any reason, but hardly this often in the delivery of one healthy message. */
const INNOCENT_DEATHS = 3;

/**
 * Outages for the library's own statements, which a handler can bring about every time: a timeout,
 * a read-only transaction, too much memory, or a wrong role or database for a data source of its own.
 */
const HANDLER_FAULTS = /^(57014|25P03|25006|53200|28|3D)/;

// No error is saved, or a dead letter that is sent again would only get it replayed.
const AS_OPERATION = {
  fingerprint: null,
  retentionMs: INBOX_RETENTION_MS,
  transactional: false,
  saveIf: () => false,
};

/** The options of `@OnOutboxMessage`. */
export interface OnOutboxMessageOptions {
  /** Each consumer gets a message once. Stored: keep it when the method is renamed. */
  consumer: string;
  /** With `false` the method runs as an operation, not in a transaction, and may use `Phases`. */
  transactional?: boolean;
  /** As for `@Idempotent()`: whether what it does outside its transaction may happen again. */
  repeatable?: boolean;
}

const RULES: Rules<OnOutboxMessageOptions> = {
  consumer: CONSUMER,
  transactional: BOOLEAN,
  repeatable: BOOLEAN,
};

/** One use of the decorator. */
type Mark = Subscription & OnOutboxMessageOptions;

interface Handler extends Mark {
  instance: object;
  method: (message: OutboxMessage) => unknown;
}

/** Calls the method with each `OutboxMessage` of a topic. If it throws, it is called again later. */
export function OnOutboxMessage(topic: string, options: OnOutboxMessageOptions): MethodDecorator {
  if (!TOPIC.accepts(topic)) {
    throw new IdempotencySetupError(`The topic of @OnOutboxMessage must be ${TOPIC.expected}.`);
  }
  const place = `@OnOutboxMessage('${topic}')`;
  requireConsumer(place, options);
  const mark: Mark = { topic, transactional: true, ...checkOptions(place, options, RULES) };
  return (_target, _property, { value: method }: PropertyDescriptor) => {
    const others = (Reflect.getMetadata(MARKS, method as object) ?? []) as Mark[];
    Reflect.defineMetadata(MARKS, [...others, mark], method as object);
  };
}

/** Delivers to `@OnOutboxMessage` methods. Those that have succeeded skip a redelivery. */
@Injectable()
export class Handlers extends Destination implements OnModuleInit {
  readonly isDown = false;
  readonly subscriptions: Handler[] = [];

  constructor(
    @Inject(OUTBOX_SETTINGS) private readonly settings: OutboxSettings,
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
    private readonly inbox: Inbox,
    private readonly idempotency: Idempotency,
  ) {
    super();
  }

  onModuleInit(): void {
    const methods = markedMethods(this.discovery, this.scanner, metadataAt<Mark[]>(MARKS));
    for (const { mark: marks, instance, method, isRequestScoped } of methods) {
      const place = `@OnOutboxMessage on ${instance.constructor.name}.${method.name}`;
      if (isRequestScoped) {
        throw new IdempotencySetupError(
          `${place} is request-scoped, but the relay has no request. Move it to a provider with the default scope.`,
        );
      }
      if (this.settings.publish) {
        throw new IdempotencySetupError(
          `${place} would never run, because the option "publish" sends every message to a broker. Consume it from there, with @EventPattern and @Deduplicated.`,
        );
      }
      for (const mark of marks) this.add({ ...mark, instance, method });
    }
  }

  async deliver({ message, copy, consumer, history }: Delivery): Promise<Failure | undefined> {
    const { attempts, abandoned } = history;
    if (abandoned) {
      // It backs off like any failure, or a handler that kills its process would do so for ever.
      const error = new DeliveryError('Its relay died, or lost its lease.');
      return { error, source: 'The last delivery', counts: attempts >= INNOCENT_DEATHS };
    }
    const handlers = this.find(message.topic, consumer);
    if (handlers.length === 0) {
      const error = new DeliveryError(`No @OnOutboxMessage method handles "${message.topic}".`);
      return { error, source: 'The delivery', counts: attempts >= UNHANDLED_ATTEMPTS };
    }
    let failure: Failure | undefined;
    for (const handler of handlers) {
      try {
        await this.run(handler, message.id, copy);
      } catch (error) {
        const source = `The consumer "${handler.consumer}"`;
        if (failure?.counts) continue;
        failure = { error: originOf(error), source, counts: !isTransient(error) };
      }
    }
    return failure;
  }

  private find(topic: string, consumer: string | null): Handler[] {
    return this.subscriptions.filter(
      (handler) => handler.topic === topic && (consumer === null || handler.consumer === consumer),
    );
  }

  /** A message has one topic and an id of its own, so a name may serve several topics. */
  private add(handler: Handler): void {
    const { topic, consumer, instance, method } = handler;
    const [rival] = this.find(topic, consumer);
    if (!rival) return void this.subscriptions.push(handler);
    // Nest lists a provider once for each of its tokens.
    if (rival.method === method && rival.instance === instance) return;
    const fix =
      rival.instance !== instance && rival.instance.constructor === instance.constructor
        ? `${instance.constructor.name} is provided twice: provide it in one module, and export it.`
        : 'Give each its own consumer.';
    throw new IdempotencySetupError(
      `Two methods handle the topic "${topic}" as the consumer "${consumer}", so only one of them would run. ${fix}`,
    );
  }

  private async run(handler: Handler, id: string, copy: () => OutboxMessage): Promise<void> {
    const { consumer, transactional, repeatable, instance, method } = handler;
    // A copy for each run, since the inbox runs it again after a deadlock.
    const work = (): Promise<void> => completion(method.call(instance, copy()));
    const { timeoutMs } = this.settings;
    if (transactional) {
      // Timed inside the transaction, so that a handler that hangs gives its connection back.
      const limit = <T>(handling: Promise<T>): Promise<T> => inTime(timeoutMs, handling);
      await this.inbox.receive(markerOf({ consumer, id, repeatable }), work, { limit });
    } else {
      const operation = { scope: `outbox:${consumer}`, key: id, repeatable, ...AS_OPERATION };
      let hasRun = false;
      const run = this.idempotency.run(operation, () => ((hasRun = true), work()));
      await inTime(timeoutMs, run).catch((error: unknown) => {
        // An operator has closed the operation, so its message counts as handled.
        if (hasRun || !(error instanceof IdempotencyAnswerNotKeptException)) throw error;
      });
    }
  }
}

/** An operation wraps its handler's error in an answer for clients, which tells an operator nothing. */
function originOf(error: unknown): unknown {
  return error instanceof IdempotencyException ? (error.cause ?? error) : error;
}

/** The database is away, or an earlier delivery still runs. */
function isTransient(error: unknown): boolean {
  return (
    error instanceof IdempotencyKeyInUseException ||
    error instanceof IdempotencyStoreUnavailableException ||
    (isDatabaseError(error) && isOutage(error) && !HANDLER_FAULTS.test(sqlState(error) ?? ''))
  );
}
