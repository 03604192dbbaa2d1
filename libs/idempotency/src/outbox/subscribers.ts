import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import { IdempotencySetupError } from '../core/errors';
import { markedMethods, metadataAt } from '../nest/marked-methods';
import type { OutboxMessage } from './message';
import { type Subscription, SUBSCRIPTIONS } from './on-outbox-message.decorator';
import { OUTBOX_SETTINGS, type OutboxSettings } from './outbox-settings';

/** An `@OnOutboxMessage` method, for one topic. */
export interface Subscriber extends Subscription {
  instance: object;
  method: (message: OutboxMessage) => unknown;
}

/** The application's `@OnOutboxMessage` methods, by topic. */
@Injectable()
export class Subscribers implements OnModuleInit {
  private readonly byTopic = new Map<string, Subscriber[]>();

  constructor(
    @Inject(OUTBOX_SETTINGS) private readonly settings: OutboxSettings,
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
  ) {}

  onModuleInit(): void {
    const methods = markedMethods(
      this.discovery,
      this.scanner,
      metadataAt<Subscription[]>(SUBSCRIPTIONS),
    );
    for (const { mark: subscriptions, instance, method, isRequestScoped } of methods) {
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
      for (const subscription of subscriptions) this.add({ ...subscription, instance, method });
    }
  }

  get isEmpty(): boolean {
    return this.byTopic.size === 0;
  }

  of(topic: string): Subscriber[] {
    return this.byTopic.get(topic) ?? [];
  }

  private add(subscriber: Subscriber): void {
    const { topic, consumer, instance, method } = subscriber;
    const rival = this.of(topic).find((other) => other.consumer === consumer);
    if (!rival) return void this.byTopic.set(topic, [...this.of(topic), subscriber]);
    // Nest lists a provider once for each of its tokens.
    if (rival.method === method && rival.instance.constructor === instance.constructor) return;
    throw new IdempotencySetupError(
      `Two methods handle the topic "${topic}" as the consumer "${consumer}", so only one of them would run. Give each its own consumer.`,
    );
  }
}
