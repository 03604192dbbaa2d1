import {
  type DynamicModule,
  type FactoryProvider,
  Global,
  Module,
  type ModuleMetadata,
  type Provider,
} from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { Cipher } from '../core/cipher';
import { Codec } from '../core/codec';
import { AdditionsStore } from './additions.store';
import { Broker } from './broker';
import { publisherFor } from './client-publisher';
import { Courier } from './courier';
import { Destination } from './destination';
import { LanesStore } from './lanes.store';
import { LocalHandlers } from './local-handlers';
import { MessageCodec } from './message-codec';
import { Outbox } from './outbox';
import {
  OUTBOX_SETTINGS,
  type OutboxOptions,
  type OutboxSettings,
  outboxSettings,
} from './outbox-settings';
import { Relay } from './relay';
import { Subscribers } from './subscribers';

/** The options of `OutboxModule.forRootAsync`. */
export interface OutboxAsyncOptions extends Pick<ModuleMetadata, 'imports'> {
  useFactory: FactoryProvider<OutboxOptions>['useFactory'];
  inject?: FactoryProvider['inject'];
}

const SERVICES: Provider[] = [
  {
    provide: MessageCodec,
    inject: [Cipher, Codec],
    useFactory: (cipher: Cipher, codec: Codec) => new MessageCodec(cipher, codec),
  },
  AdditionsStore,
  LanesStore,
  Subscribers,
  LocalHandlers,
  {
    provide: Destination,
    inject: [OUTBOX_SETTINGS, LocalHandlers],
    useFactory: ({ publish, timeoutMs }: OutboxSettings, handlers: LocalHandlers) =>
      publish
        ? new Broker(typeof publish === 'function' ? publish : publisherFor(publish), timeoutMs)
        : handlers,
  },
  Courier,
  Relay,
  Outbox,
];

/** Import it once, in the root module, beside `IdempotencyModule`. */
@Global()
@Module({ imports: [DiscoveryModule], providers: SERVICES, exports: [Outbox, Relay] })
export class OutboxModule {
  /** Sets the outbox up. Without `publish`, it delivers to `@OnOutboxMessage` methods. */
  static forRoot(options: OutboxOptions = {}): DynamicModule {
    return this.forRootAsync({ useFactory: () => options });
  }

  /** Sets the outbox up with options that other providers supply, such as a `ClientProxy`. */
  static forRootAsync({ imports, inject = [], useFactory }: OutboxAsyncOptions): DynamicModule {
    const settings: Provider = {
      provide: OUTBOX_SETTINGS,
      inject,
      useFactory: async (...injected: unknown[]) => outboxSettings(await useFactory(...injected)),
    };
    return { module: OutboxModule, imports, providers: [settings] };
  }
}
