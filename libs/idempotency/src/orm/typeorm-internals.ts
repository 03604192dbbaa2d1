// Every reach into a private part of TypeORM. `typeorm-internals.spec.ts` names the part that has changed.

import type { Pool, PoolClient } from 'pg';
import type { DataSource, EntityManager, QueryRunner, ValueTransformer } from 'typeorm';
import type { TransactionEvent } from '../postgres/database';

/** `EntityManager.transaction`, whichever of its signatures is used. */
export type TransactionMethod = (...values: unknown[]) => Promise<unknown>;

/** TypeORM has no public way to its pools. Both change when a data source is initialised again. */
export function poolsOf({ driver }: DataSource): { master?: Pool; slaves: Pool[] } {
  return driver as unknown as { master?: Pool; slaves: Pool[] };
}

/** Calls back with each runner that repositories, query builders and `query` are about to use. */
export function onQueryRunner(
  dataSource: DataSource,
  listener: (runner: QueryRunner) => void,
): void {
  const create = dataSource.createQueryRunner.bind(dataSource);
  dataSource.createQueryRunner = (mode) => {
    const runner = create(mode);
    listener(runner);
    return runner;
  };
}

/** Wraps `transaction`, whose callback no statement on the connection can be traced to. */
export function wrapTransaction(
  manager: EntityManager,
  wrapper: (original: TransactionMethod, values: unknown[]) => Promise<unknown>,
): void {
  const original = manager.transaction.bind(manager) as TransactionMethod;
  manager.transaction = (...values: unknown[]) => wrapper(original, values);
}

/** Calls back in the async context of whoever starts a transaction on the runner, but not a savepoint. */
export function onStartTransaction(runner: QueryRunner, listener: () => void): void {
  const start = runner.startTransaction.bind(runner);
  runner.startTransaction = (isolation) => {
    if (!hasOwnTransaction(runner)) listener();
    return start(isolation);
  };
}

/** Nest destroys the data source in a hook whose order among modules cannot be chosen. */
export function beforeDestroy(dataSource: DataSource, wait: () => Promise<void> | undefined): void {
  const destroy = dataSource.destroy.bind(dataSource);
  dataSource.destroy = async () => {
    await wait();
    await destroy();
  };
}

/** TypeORM tells nobody that a data source has been initialised again. */
export function afterInitialize(dataSource: DataSource, listener: () => void): void {
  const initialize = dataSource.initialize.bind(dataSource);
  dataSource.initialize = async () => {
    await initialize();
    listener();
    return dataSource;
  };
}

/** Without this, TypeORM refuses pessimistic locks, and gives each `save` a transaction of its own. */
export function setInTransaction(runner: QueryRunner, isTransactionActive: boolean): void {
  Object.assign(runner, { isTransactionActive });
}

/** Whether `startTransaction` has been called on the runner, and that transaction has not ended. */
export function hasOwnTransaction(runner: QueryRunner): boolean {
  return (runner as unknown as { transactionDepth: number }).transactionDepth > 0;
}

/** Gives a runner its client, so that the driver does not keep it in its list until a `release`. */
export function setClient(runner: QueryRunner, client: PoolClient): void {
  runner.connect = () => Promise.resolve(client);
}

/** Tells TypeORM's subscribers, as its own transactions do. */
export function broadcast(runner: QueryRunner, event: TransactionEvent): Promise<void> {
  return runner.broadcaster.broadcast(event);
}

/**
 * Lets subscribers see one runner, with one `data`, as they do in a transaction of TypeORM's own.
 * They do not hear of savepoints, which they would take for the commit. Returns the way to undo it.
 */
export function shareSubscribers(runner: QueryRunner, main: QueryRunner): () => void {
  const own = Object.getOwnPropertyDescriptors(runner);
  const { broadcaster } = main;
  const tell = broadcaster.broadcast.bind(broadcaster) as TransactionMethod;
  const forward: TransactionMethod = async (event, ...details) =>
    String(event).includes('Transaction') ? undefined : tell(event, ...details);
  Object.defineProperties(runner, {
    broadcaster: { value: Object.create(broadcaster, { broadcast: { value: forward } }) as object },
    data: { get: () => main.data, set: (data: QueryRunner['data']) => (main.data = data) },
  });
  return () => Object.defineProperties(runner, { broadcaster: own.broadcaster, data: own.data });
}

/** What the codec needs to know of an entity. A `type` is no class for an `EntitySchema`. */
export interface Mapping {
  type: unknown;
  name: string;
  table: string;
  /** Which of the entities of one table it is, under single table inheritance. */
  discriminator?: string;
  embedded: { type: unknown; path: string }[];
  transformed: { owner: unknown; name: string; path: string; steps: ValueTransformer[] }[];
}

/** Reads the metadata of a data source's entities, which TypeORM exports but does not document. */
export function mappingsOf({ entityMetadatas }: DataSource): Mapping[] {
  return entityMetadatas.map((entity) => ({
    type: entity.target,
    name: entity.name,
    table: entity.tablePath,
    discriminator: entity.discriminatorColumn && entity.discriminatorValue,
    embedded: entity.allEmbeddeds.map(({ type, propertyPath }) => ({ type, path: propertyPath })),
    transformed: entity.columns
      .filter(({ transformer }) => transformer)
      .map((column) => ({
        owner: column.embeddedMetadata?.type ?? entity.target,
        name: column.propertyName,
        path: column.propertyPath,
        steps: [column.transformer!].flat(),
      })),
  }));
}
