import {
  applyDecorators,
  type CallHandler,
  type ExecutionContext,
  Inject,
  Injectable,
  type NestInterceptor,
  type OnModuleInit,
  Optional,
  SetMetadata,
  type Type,
  UseInterceptors,
} from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import { defer, mergeAll, type Observable, of } from 'rxjs';
import { IdempotencySetupError } from '../../core/errors';
import type { Identifier } from '../../core/identifier';
import { BOOLEAN, checkOptions, FUNCTION, type Rules } from '../../core/option-rules';
import { CONSUMER, type InboxEvent, requireConsumer } from '../../inbox/event-id';
import { Inbox } from '../../inbox/inbox';
import { OUTERMOST, routeOf } from '../internals';
import { markedMethods, metadataAt } from '../marked-methods';
import { Delivery, runHandler } from '../messages/delivery';
import { type Listener, listenerOf } from '../messages/internals';
import { AROUND_OUTER_INTERCEPTORS, withoutValue } from '../outer-interceptors';
import { Webhooks } from './webhooks';

/** The metadata key of the decorator's options. */
const DEDUPLICATED = 'payonce:deduplicated';

/** The options of `@Deduplicated`. The payload is a message's data, or a request's body. */
export interface DeduplicatedOptions<Payload = unknown> extends Pick<
  InboxEvent,
  'consumer' | 'repeatable'
> {
  /** Finds the event's id, or several, of which any known one makes it a duplicate. */
  id: (payload: Payload, context: ExecutionContext) => InboxEvent['id'];
  /** Finds the sender, where the ids of two senders may collide. */
  scope?: (payload: Payload, context: ExecutionContext) => Identifier;
}

const RULES: Rules<DeduplicatedOptions> = {
  consumer: CONSUMER,
  id: FUNCTION,
  scope: FUNCTION,
  repeatable: BOOLEAN,
};

/**
 * Runs an `@EventPattern` handler or a webhook route once for each event, in a transaction that
 * also holds the event's id. A duplicate is acknowledged, and does nothing.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a decorator cannot infer it
export function Deduplicated<Payload = any>(
  options: DeduplicatedOptions<Payload>,
): MethodDecorator {
  requireConsumer('@Deduplicated', options);
  const checked = checkOptions('@Deduplicated', options, RULES);
  if (!checked.id) {
    throw new IdempotencySetupError(
      `@Deduplicated needs an "id", as in { consumer: '${options.consumer}', id: (event) => event.id }.`,
    );
  }
  return applyDecorators(
    SetMetadata(DEDUPLICATED, checked),
    UseInterceptors(DeduplicatedInterceptor),
  );
}

/** Runs a handler under the inbox, and lets its sender know only after the commit. */
@Injectable()
class DeduplicatedInterceptor implements NestInterceptor {
  readonly [OUTERMOST] = AROUND_OUTER_INTERCEPTORS;

  constructor(
    // Optional only so that the error can name the fix.
    @Optional() @Inject(Inbox) private readonly inbox: Inbox,
    @Optional() @Inject(Webhooks) private readonly webhooks: Webhooks,
  ) {
    if (!inbox) {
      throw new IdempotencySetupError(
        '@Deduplicated needs its module. Add IdempotencyModule.forRoot({ scope }) to the imports of the root module.',
      );
    }
  }

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    return defer(() =>
      context.getType() === 'http' ? this.webhook(context, next) : this.message(context, next),
    ).pipe(mergeAll());
  }

  private async webhook(
    context: ExecutionContext,
    next: CallHandler,
  ): Promise<Observable<unknown>> {
    const event = eventOf(context.getArgByIndex<{ body: unknown }>(0).body, context);
    const handler = async (): Promise<unknown> => (await runHandler(next)).at(-1);
    const { duplicate, value } = await this.webhooks.receive(context, event, handler);
    return duplicate ? withoutValue(context) : of(value);
  }

  /** No error is saved here, so every one is worth a redelivery. */
  private async message(
    context: ExecutionContext,
    next: CallHandler,
  ): Promise<Observable<unknown>> {
    const delivery = Delivery.of(context) ?? new Delivery(false);
    let event: InboxEvent;
    try {
      event = eventOf(context.getArgByIndex(0), context);
    } catch (error) {
      delivery.fail('redeliver');
      throw error;
    }
    const { duplicate, value } = await delivery.run(
      next,
      (handler) => this.inbox.once(event, handler),
      () => 'redeliver',
    );
    // The sender of a request waits for a reply, even to a duplicate.
    return duplicate && delivery.isEvent ? withoutValue(context) : of(value?.at(-1));
  }
}

function eventOf(payload: unknown, context: ExecutionContext): InboxEvent {
  const options = Reflect.getMetadata(DEDUPLICATED, context.getHandler()) as DeduplicatedOptions;
  return {
    consumer: options.consumer,
    repeatable: options.repeatable,
    id: options.id(payload, context),
    // A function that finds nothing must not pass for no function.
    scope: options.scope && (options.scope(payload, context) ?? ''),
  };
}

/** A method of a controller that has `@Deduplicated`. */
export interface DeduplicatedMethod {
  /** Such as `WalletsController.credit`. */
  name: string;
  consumer: string;
  listener?: Listener;
}

/** Finds the methods that have `@Deduplicated`, and refuses those where it would go wrong. */
@Injectable()
export class DeduplicatedMethods implements OnModuleInit {
  readonly all: DeduplicatedMethod[] = [];

  /** Not in a lifecycle hook, because a hybrid application may consume before those run. */
  constructor(
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
  ) {
    for (const type of new Set(discovery.getControllers().map(({ metatype }) => metatype!))) {
      const prototype = type.prototype as Record<string, object>;
      for (const property of scanner.getAllMethodNames(prototype)) {
        const method = prototype[property];
        const options = Reflect.getMetadata(DEDUPLICATED, method) as
          DeduplicatedOptions | undefined;
        if (!options) continue;
        const { consumer } = options;
        this.add({ name: `${type.name}.${property}`, consumer, listener: listenerOf(method) });
      }
    }
  }

  /** Nest runs no interceptor on other methods, so every duplicate would run there. */
  onModuleInit(): void {
    const methods = markedMethods(this.discovery, this.scanner, metadataAt(DEDUPLICATED));
    for (const { instance, property, method } of methods) {
      const type = instance.constructor as Type;
      if (routeOf(type, property) ?? listenerOf(method)) continue;
      throw new IdempotencySetupError(
        `@Deduplicated on ${type.name}.${property} would protect nothing: the method is no route or message handler. Use Inbox.once inside it.`,
      );
    }
  }

  private add(method: DeduplicatedMethod): void {
    const other = this.all.find(({ consumer }) => consumer === method.consumer);
    if (other) {
      throw new IdempotencySetupError(
        `${other.name} and ${method.name} share the consumer "${method.consumer}", so an id that one has handled would be skipped by the other. Give each its own consumer, and copy the stored ids to the new name as docs/events.md shows. If they are meant to share their ids, call Inbox.once in both.`,
      );
    }
    this.all.push(method);
  }
}
