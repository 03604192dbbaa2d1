import { Logger, type Provider } from '@nestjs/common';
import { ApplicationConfig, DiscoveryService, MetadataScanner } from '@nestjs/core';
import type { DataSource } from 'typeorm';
import { Cipher } from '../core/cipher';
import { Codec } from '../core/codec';
import { gateOfCaller } from '../core/watch';
import { IdempotencySetupError } from '../core/errors';
import { IdempotencyEvents } from '../core/events';
import { watchRequests } from '../core/requests';
import { RunningAttempts, Runtime, ThrottledLog } from '../core/runtime';
import { Inbox } from '../inbox/inbox';
import { InboxStore } from '../inbox/inbox.store';
import { AdminStore } from '../maintenance/admin/admin.store';
import { IdempotencyAdmin } from '../maintenance/admin/idempotency-admin';
import { DeadLetters, OutboxConsumers } from '../maintenance/admin/outbox-admin';
import { StoredContent } from '../maintenance/admin/stored-content';
import { Completer } from '../maintenance/completer';
import { Reaper } from '../maintenance/reaper';
import { dataSourceToken, TypeOrm } from '../orm/typeorm';
import { registerEntities } from '../orm/typeorm-classes';
import { Database } from '../postgres/database';
import { Migrator } from '../postgres/migrations/migrator';
import { PostgresStore } from '../postgres/store';
import { Transactions } from '../postgres/transactions';
import { Metrics } from '../telemetry/metrics';
import { DeduplicatedMethods } from './deduplicated/deduplicated';
import { Webhooks } from './deduplicated/webhooks';
import { EXCEPTIONS } from './exceptions';
import { GraphqlTransport } from './graphql/graphql-transport';
import { Handlers } from './handlers';
import { HttpTransport } from './http/http-transport';
import { Idempotency } from './idempotency';
import { IdempotencyInterceptor } from './idempotent';
import { allowOutermostInterceptors } from './internals';
import { providersOf } from './marked-methods';
import { MessageServers } from './messages/message-servers';
import { MessageTransport } from './messages/message-transport';
import { keepPropagation } from './nestjs-cls-internals';
import { Phases } from './phases';
import { ResumableMethods } from './resumable';
import { Settings } from './settings';
import { registerStripeClasses } from './stripe-classes';

const log = new Logger('Idempotency');

/** Finds the TypeORM data source of that name. */
export function ormProvider(name?: string): Provider {
  return {
    provide: TypeOrm,
    inject: [Settings, { token: dataSourceToken(name), optional: true }],
    useFactory: ({ store }: Settings, injected?: DataSource): TypeOrm => {
      if (typeof store.dataSource === 'string' && store.dataSource !== name) {
        throw new IdempotencySetupError(
          `With forRootAsync, the name of the data source goes beside the factory: forRootAsync({ dataSource: '${store.dataSource}', useFactory }).`,
        );
      }
      const dataSource = typeof store.dataSource === 'object' ? store.dataSource : injected;
      if (dataSource) return new TypeOrm(dataSource);
      throw new IdempotencySetupError(
        `IdempotencyModule finds no TypeORM data source named "${name ?? 'default'}". Import TypeOrmModule.forRoot, or set the option "dataSource".`,
      );
    },
  };
}

async function openDatabase(orm: TypeOrm, { store }: Settings): Promise<Database> {
  const database = await Database.open(orm, store);
  const migrator = new Migrator(database);
  await (store.migrate ? migrator.migrate() : migrator.check());
  return database;
}

function createCodec({ dataSource }: TypeOrm, { classes }: Settings): Codec {
  const codec = new Codec();
  registerEntities(codec, dataSource);
  registerStripeClasses(codec);
  for (const type of classes) codec.register(type);
  return codec;
}

function createRuntime(
  { maxRunMs, completer: backoff, context }: Settings,
  database: Database,
  store: PostgresStore,
  codec: Codec,
  cipher: Cipher,
  events: IdempotencyEvents,
): Runtime {
  const running = new RunningAttempts();
  const stopWatching = watchRequests(gateOfCaller);
  database.beforeClose(() => running.drain().finally(stopWatching));
  return {
    ...{ store, codec, cipher, events, running, maxRunMs, backoff },
    exceptions: EXCEPTIONS,
    log: new ThrottledLog(log),
    context: context || undefined,
  };
}

/** Everything else that the module provides, from the lowest layer to the highest. */
export const SERVICES: Provider[] = [
  { provide: IdempotencyEvents, useFactory: () => new IdempotencyEvents(log) },
  {
    provide: Cipher,
    inject: [Settings],
    useFactory: ({ encryption }: Settings) => new Cipher(encryption),
  },
  { provide: Codec, inject: [TypeOrm, Settings], useFactory: createCodec },
  { provide: Database, inject: [TypeOrm, Settings], useFactory: openDatabase },
  {
    provide: Transactions,
    inject: [Database],
    useFactory: (database: Database) => new Transactions(database, log),
  },
  {
    provide: PostgresStore,
    inject: [Settings, Database, Transactions, IdempotencyEvents],
    useFactory: (
      { service, completer }: Settings,
      ...services: [Database, Transactions, IdempotencyEvents]
    ) => new PostgresStore(...services, { service: service.own, backoff: completer }),
  },
  {
    provide: Runtime,
    inject: [Settings, Database, PostgresStore, Codec, Cipher, IdempotencyEvents],
    useFactory: createRuntime,
  },
  {
    provide: 'payonce:nestjs-cls',
    inject: [DiscoveryService],
    useFactory: (discovery: DiscoveryService) => ({
      onModuleInit: () => new Set(providersOf(discovery)).forEach(keepPropagation),
    }),
  },

  Idempotency,
  Phases,
  ResumableMethods,
  InboxStore,
  Inbox,
  Completer,
  Reaper,
  AdminStore,
  StoredContent,
  DeadLetters,
  OutboxConsumers,
  IdempotencyAdmin,
  Metrics,

  HttpTransport,
  GraphqlTransport,
  Webhooks,
  DeduplicatedMethods,
  MessageServers,
  MessageTransport,
  {
    provide: Handlers,
    inject: [Settings, ApplicationConfig, DiscoveryService, MetadataScanner],
    useFactory: (...services: [Settings, ApplicationConfig, DiscoveryService, MetadataScanner]) => {
      allowOutermostInterceptors();
      return new Handlers(IdempotencyInterceptor, ...services);
    },
  },
];
