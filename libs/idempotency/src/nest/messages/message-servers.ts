import { Injectable, Logger } from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';
import type { MessageHandler, Server } from '@nestjs/microservices';
import {
  defaultIfEmpty,
  defer,
  dematerialize,
  forkJoin,
  from,
  lastValueFrom,
  materialize,
  type Observable,
  of,
  toArray,
} from 'rxjs';
import { IdempotencySetupError } from '../../core/errors';
import { DeduplicatedMethods } from '../deduplicated/deduplicated';
import { type Handler, Handlers } from '../handlers';
import { Settings } from '../settings';
import { type Broker, brokerOf } from './brokers';
import { Delivery, type Disposition } from './delivery';
import { handlersOf, hookServers, replaceHandlers, type ServerHooks } from './internals';

/** Of the dispositions of a message's handlers, the first in this list counts. */
const PRECEDENCE: Disposition[] = ['redeliver', 'reject', 'acknowledge'];

/**
 * Runs every handler of a message to its end, and only then answers the broker. An interceptor never
 * learns that a guard has refused or a filter has swallowed an error, so this sits in Nest's
 * servers, for the patterns that have a handler with `@Idempotent()` or `@Deduplicated`.
 */
@Injectable()
export class MessageServers {
  private readonly logger = new Logger('Idempotency');
  /** The name of each decorated method, by its listener's `extras`. */
  private readonly names = new Map<object | undefined, string>();
  private readonly emitted = new WeakSet<object>();

  /** Not in a lifecycle hook, because a hybrid application may consume before those run. */
  constructor(
    modules: ModulesContainer,
    handlers: Handlers,
    deduplicated: DeduplicatedMethods,
    private readonly settings: Settings,
  ) {
    refuseSharedScopes(handlers.all());
    for (const { name, listener } of handlers.all()) {
      if (!listener) continue;
      this.names.set(listener.extras, name);
    }
    for (const { name, listener } of deduplicated.all) {
      if (!listener) continue;
      if (this.names.has(listener.extras)) {
        throw new IdempotencySetupError(
          `${name} has both @Idempotent() and @Deduplicated, which would disagree on when its message is handled. Keep @Deduplicated if it only writes to the database, and otherwise @Idempotent().`,
        );
      }
      this.names.set(listener.extras, name);
    }
    if (this.names.size > 0) hookServers(modules, (server) => this.hooksFor(server));
  }

  private hooksFor(server: Server): ServerHooks {
    const closing = new AbortController();
    const broker = brokerOf(server, closing.signal, this.settings.maxRunMs);
    let isTakenOver = false;
    return {
      beforeListen: () => {
        if (!isTakenOver) this.takeOver(server, broker);
        isTakenOver = true;
      },
      beforeEvent: (context) => void (context && this.emitted.add(context)),
      beforeClose: () => closing.abort(),
    };
  }

  private takeOver(server: Server, broker: Broker): void {
    for (const [pattern, handlers] of handlersOf(server)) {
      const decorated = handlers.filter(({ extras }) => this.names.has(extras));
      if (decorated.length === 0) continue;
      for (const { extras, isEventHandler = false } of decorated) {
        broker.check(this.names.get(extras)!, isEventHandler);
      }
      replaceHandlers(server, pattern, (data: unknown, context: object) =>
        this.deliver(server, broker, handlers, data, context),
      );
    }
  }

  /** Resolves to what Nest expects of a handler: its replies, or its error. */
  private async deliver(
    server: Server,
    broker: Broker,
    handlers: MessageHandler[],
    data: unknown,
    context: object,
  ): Promise<Observable<unknown>> {
    const wasEmitted = this.emitted.has(context);
    const message = await broker.receive(context);
    const dispositions = new Set<Disposition>();

    const run = async (handler: MessageHandler): Promise<Observable<unknown>> => {
      const isEvent = wasEmitted || !!handler.isEventHandler;
      const delivery = new Delivery(isEvent, broker.redelivers, message.hold);
      const ownContext = message.contextFor(delivery);
      delivery.bind(ownContext);
      const result = defer(() => server.transformToObservable(handler(data, ownContext)));
      const notices = await lastValueFrom(result.pipe(materialize(), toArray()));
      delivery.end();

      if (broker.redelivers) {
        const hasThrown = notices.at(-1)!.kind === 'E';
        const disposition = delivery.disposition ?? this.inferFor(handler, isEvent, hasThrown);
        dispositions.add(disposition);
        // Kafka would redeliver after any error, even one from after the commit.
        if (isEvent && disposition === 'acknowledge') return of(undefined);
      }
      const replies = from(notices).pipe(dematerialize());
      return isEvent ? replies.pipe(defaultIfEmpty(undefined)) : replies;
    };

    const results = await Promise.all(handlers.map(run));
    await message.finish(PRECEDENCE.find((each) => dispositions.has(each)) ?? 'acknowledge');
    return results.length === 1 ? results[0] : forkJoin(results);
  }

  /** For a handler that has not spoken for its message. The sender of a request retries itself. */
  private inferFor({ extras }: MessageHandler, isEvent: boolean, hasThrown: boolean): Disposition {
    if (!isEvent) return 'acknowledge';
    const name = this.names.get(extras);
    if (!name) return hasThrown ? 'redeliver' : 'acknowledge';
    this.logger.error(
      `${name} was not reached, so its event is delivered again. A guard or interceptor that means to drop an event must call ack or reject on the channel of its RmqContext, or commitOffsets on the consumer of its KafkaContext.`,
    );
    return 'redeliver';
  }
}

/** Nest gives an event to all its handlers, and one would be taken for the other's duplicate. */
function refuseSharedScopes(handlers: Handler[]): void {
  const subscriptions = handlers.flatMap((handler) =>
    handler.listener?.isEvent ? handler.listener.patterns.map((on) => ({ ...handler, on })) : [],
  );
  for (const [pattern, sharing] of Map.groupBy(subscriptions, ({ on }) => on)) {
    if (new Set(sharing.map(({ settings }) => settings.scope)).size === sharing.length) continue;
    throw new IdempotencySetupError(
      `${sharing.map(({ name }) => name).join(' and ')} handle the event ${pattern} under one scope, so only one of them would run. Give each its own: @Idempotent({ scope: (event) => \`mailer:\${event.accountId}\` }).`,
    );
  }
}
