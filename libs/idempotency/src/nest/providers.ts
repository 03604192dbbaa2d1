import type { Provider } from '@nestjs/common';
import { ApplicationConfig, DiscoveryService, MetadataScanner } from '@nestjs/core';
import { getDataSourceToken } from '@nestjs/typeorm';
import type { DataSource } from 'typeorm';
import { Cipher } from '../core/cipher';
import { Codec } from '../core/codec';
import { Database } from '../postgres/database';
import { Migrator } from '../postgres/migrations/migrator';
import { Transactions } from '../postgres/transactions';
import { IdempotencySetupError } from '../core/errors';
import { IdempotencyEvents } from '../core/events';
import { IdempotencyInterceptor } from './idempotency.interceptor';
import { Inbox } from '../inbox/inbox';
import { InboxStore } from '../inbox/inbox.store';
import { DeadLetters } from '../maintenance/admin/dead-letters';
import { IdempotencyAdmin } from '../maintenance/admin/idempotency-admin';
import { InspectionStore } from '../maintenance/admin/inspection.store';
import { Interventions } from '../maintenance/admin/interventions';
import { InterventionsStore } from '../maintenance/admin/interventions.store';
import { StoredContent } from '../maintenance/admin/stored-content';
import { Completer } from '../maintenance/completer';
import { Reaper } from '../maintenance/reaper';
import { AttemptServices } from '../core/attempt-services';
import { Checkpoints } from '../core/checkpoints';
import { ClaimsStore } from '../core/claims.store';
import { Endings } from '../core/endings';
import { ExpiryStore } from '../core/expiry.store';
import { Idempotency } from './idempotency';
import { Operations } from '../core/operations';
import { RecordsStore } from '../core/records.store';
import { RenewalsStore } from '../core/renewals.store';
import { RunningAttempts } from '../core/running-attempts';
import { SettlementsStore } from '../core/settlements.store';
import { Settler } from '../core/settler';
import { TakeoversStore } from '../core/takeovers.store';
import { ValueOperations } from '../core/value-operations';
import { registerEntities } from '../orm/typeorm-classes';
import { registerStripeClasses } from './stripe-classes';
import { OutboxConsumers } from '../maintenance/admin/outbox-consumers';
import { Entries } from './entries';
import { Phases } from './phases';
import { Settings } from './settings';
import { Metrics } from '../telemetry/metrics';
import { DeduplicatedMethods } from './deduplicated/deduplicated';
import { Webhooks } from './deduplicated/webhooks';
import { GraphqlTransport } from './graphql/graphql-transport';
import { Handlers } from './handlers';
import { HttpTransport } from './http/http-transport';
import { MessageServers } from './messages/message-servers';
import { MessageTransport } from './messages/message-transport';
import { ValueHandlers } from './value-handlers';

/** Opens the store on the TypeORM data source of that name, and migrates or checks its tables. */
export function databaseProvider(name?: string): Provider {
  return {
    provide: Database,
    inject: [Settings, { token: getDataSourceToken(name), optional: true }],
    useFactory: async ({ store }: Settings, injected?: DataSource): Promise<Database> => {
      if (typeof store.dataSource === 'string' && store.dataSource !== name) {
        throw new IdempotencySetupError(
          `With forRootAsync, the name of the data source goes beside the factory: forRootAsync({ dataSource: '${store.dataSource}', useFactory }).`,
        );
      }
      const dataSource = typeof store.dataSource === 'object' ? store.dataSource : injected;
      if (!dataSource) {
        throw new IdempotencySetupError(
          `IdempotencyModule finds no TypeORM data source named "${name ?? 'default'}". Import TypeOrmModule.forRoot, or set the option "dataSource".`,
        );
      }
      const database = await Database.open(dataSource, store);
      const migrator = new Migrator(database);
      await (store.migrate ? migrator.migrate() : migrator.check());
      return database;
    },
  };
}

/** Everything else that the module provides, from the lowest layer to the highest. */
export const SERVICES: Provider[] = [
  IdempotencyEvents,
  {
    provide: Cipher,
    inject: [Settings],
    useFactory: ({ encryption }: Settings) => new Cipher(encryption),
  },
  {
    provide: Codec,
    inject: [Database, Settings],
    useFactory: ({ dataSource }: Database, { classes }: Settings) => {
      const codec = new Codec();
      registerEntities(codec, dataSource);
      registerStripeClasses(codec);
      for (const type of classes) codec.register(type);
      return codec;
    },
  },
  Transactions,

  ClaimsStore,
  TakeoversStore,
  RenewalsStore,
  RecordsStore,
  SettlementsStore,
  ExpiryStore,
  Checkpoints,
  RunningAttempts,
  AttemptServices,
  Settler,
  Endings,
  Operations,
  ValueOperations,
  Idempotency,

  Phases,
  Entries,

  InboxStore,
  Inbox,
  DeduplicatedMethods,
  Webhooks,

  Completer,
  Reaper,
  InspectionStore,
  InterventionsStore,
  StoredContent,
  Interventions,
  DeadLetters,
  OutboxConsumers,
  IdempotencyAdmin,
  Metrics,

  HttpTransport,
  ValueHandlers,
  GraphqlTransport,
  MessageServers,
  MessageTransport,
  {
    provide: Handlers,
    inject: [Settings, ApplicationConfig, DiscoveryService, MetadataScanner],
    useFactory: (...services: [Settings, ApplicationConfig, DiscoveryService, MetadataScanner]) =>
      new Handlers(IdempotencyInterceptor, ...services),
  },
];
