import type { Provider } from '@nestjs/common';
import { ApplicationConfig, DiscoveryService, MetadataScanner } from '@nestjs/core';
import { getDataSourceToken } from '@nestjs/typeorm';
import type { DataSource } from 'typeorm';
import { Cipher } from './database/cipher';
import { Codec } from './database/codec';
import { Database } from './database/database';
import { Migrator } from './database/migrations/migrator';
import { Transactions } from './database/transactions';
import { IdempotencySetupError } from './errors';
import { IdempotencyEvents } from './events';
import { IdempotencyInterceptor } from './idempotency.interceptor';
import { Inbox } from './inbox/inbox';
import { InboxStore } from './inbox/inbox.store';
import { DeadLetters } from './maintenance/admin/dead-letters';
import { IdempotencyAdmin } from './maintenance/admin/idempotency-admin';
import { InspectionStore } from './maintenance/admin/inspection.store';
import { Interventions } from './maintenance/admin/interventions';
import { InterventionsStore } from './maintenance/admin/interventions.store';
import { StoredContent } from './maintenance/admin/stored-content';
import { Completer } from './maintenance/completer';
import { Reaper } from './maintenance/reaper';
import { AttemptServices } from './operations/attempt-services';
import { Checkpoints } from './operations/checkpoints';
import { ClaimsStore } from './operations/claims.store';
import { Endings } from './operations/endings';
import { ExpiryStore } from './operations/expiry.store';
import { Idempotency } from './operations/idempotency';
import { Operations } from './operations/operations';
import { RecordsStore } from './operations/records.store';
import { RenewalsStore } from './operations/renewals.store';
import { RunningAttempts } from './operations/running-attempts';
import { SettlementsStore } from './operations/settlements.store';
import { Settler } from './operations/settler';
import { TakeoversStore } from './operations/takeovers.store';
import { ValueOperations } from './operations/value-operations';
import { DeadLettersStore } from './outbox/dead-letters.store';
import { Entries } from './phases/entries';
import { Phases } from './phases/phases';
import { Settings } from './settings';
import { Metrics } from './telemetry/metrics';
import { DeduplicatedMethods } from './transports/deduplicated/deduplicated-methods';
import { GraphqlTransport } from './transports/graphql/graphql-transport';
import { Handlers } from './transports/handlers';
import { HttpTransport } from './transports/http/http-transport';
import { Deliveries } from './transports/messages/deliveries';
import { GuardedListeners } from './transports/messages/guarded-listeners';
import { MessageTransport } from './transports/messages/message-transport';
import { ValueHandlers } from './transports/value-handlers';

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
    useFactory: ({ dataSource }: Database, { classes }: Settings) => Codec.for(dataSource, classes),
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
  DeadLettersStore,

  Completer,
  Reaper,
  InspectionStore,
  InterventionsStore,
  StoredContent,
  Interventions,
  DeadLetters,
  IdempotencyAdmin,
  Metrics,

  HttpTransport,
  ValueHandlers,
  GraphqlTransport,
  GuardedListeners,
  Deliveries,
  MessageTransport,
  {
    provide: Handlers,
    inject: [Settings, ApplicationConfig, DiscoveryService, MetadataScanner],
    useFactory: (...services: [Settings, ApplicationConfig, DiscoveryService, MetadataScanner]) =>
      new Handlers(IdempotencyInterceptor, ...services),
  },
];
