import {
  type DynamicModule,
  type FactoryProvider,
  Global,
  Module,
  type ModuleMetadata,
  type OnApplicationShutdown,
  type OnModuleDestroy,
  Optional,
  type Provider,
} from '@nestjs/common';
import { DiscoveryModule, ModulesContainer } from '@nestjs/core';
import { Database } from '../postgres/database';
import { IdempotencySetupError } from '../core/errors';
import type { IdempotencyOptions } from './options';
import { ormProvider, SERVICES } from './providers';
import { Settings } from './settings';

/** The options of `IdempotencyModule.forRootAsync`. */
export interface IdempotencyAsyncOptions extends Pick<ModuleMetadata, 'imports'> {
  useFactory: FactoryProvider<IdempotencyOptions>['useFactory'];
  inject?: FactoryProvider['inject'];
  /** The name of a TypeORM data source. It stands here because Nest must inject that first. */
  dataSource?: string;
}

/** Import it once, in the root module, beside `TypeOrmModule.forRoot`. */
@Global()
@Module({})
export class IdempotencyModule implements OnModuleDestroy, OnApplicationShutdown {
  constructor(
    // Optional only so that the error can name the fix.
    @Optional() private readonly database: Database,
    modules: ModulesContainer,
  ) {
    // A second one would bring a second scope, and which of them counts would be chance.
    const imports = [...modules.values()].filter(({ metatype }) => metatype === IdempotencyModule);
    if (!database || imports.length > 1) {
      throw new IdempotencySetupError(
        'Import IdempotencyModule.forRoot({ scope }) once, in the root module. It is global, so no other module imports it.',
      );
    }
  }

  /** Sets the module up. Only `scope` is required. */
  static forRoot(options: IdempotencyOptions): DynamicModule {
    const { dataSource } = (options as IdempotencyOptions | undefined) ?? {};
    const name = typeof dataSource === 'string' ? dataSource : undefined;
    return this.forRootAsync({ useFactory: () => options, dataSource: name });
  }

  /** Sets the module up with options that other providers supply. */
  static forRootAsync(options: IdempotencyAsyncOptions): DynamicModule {
    const { imports = [], inject, useFactory, dataSource } = options;
    const settings: Provider = {
      provide: Settings,
      inject,
      useFactory: async (...injected: unknown[]) => new Settings(await useFactory(...injected)),
    };
    const providers = [settings, ormProvider(dataSource), ...SERVICES];
    return {
      module: IdempotencyModule,
      imports: [DiscoveryModule, ...imports],
      providers,
      exports: providers,
    };
  }

  onModuleDestroy(): void {
    this.database.beginShutdown();
  }

  /** Runs after the server has stopped taking requests, and waits for those that still run. */
  onApplicationShutdown(): Promise<void> {
    return this.database.close();
  }
}
