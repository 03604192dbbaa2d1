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
import { Broker } from './broker';
import { Destination } from './delivery';
import { Handlers } from './handlers';
import { MessageCodec } from './message';
import {
  OUTBOX_SETTINGS,
  type OutboxOptions,
  type OutboxSettings,
  outboxSettings,
} from './options';
import { Outbox } from './outbox';
import { Relay } from './relay';
import { RelayStore } from './relay.store';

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
  RelayStore,
  Handlers,
  {
    provide: Destination,
    inject: [OUTBOX_SETTINGS, Handlers],
    useFactory: (settings: OutboxSettings, handlers: Handlers) =>
      settings.publish ? new Broker(settings.publish, settings) : handlers,
  },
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
