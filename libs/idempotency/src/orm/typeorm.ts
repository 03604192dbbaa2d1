import { getDataSourceToken } from '@nestjs/typeorm';
import type { Pool, PoolClient } from 'pg';
import { DataSource, type QueryRunner } from 'typeorm';
import { IdempotencySetupError } from '../core/errors';
import type { Isolation } from '../core/settings';
import type { Orm, OrmTransaction, TransactionEvent } from '../postgres/database';
import { currentLevel, type Transaction, transactionScope } from '../postgres/transaction';
import { asTransactionCallback, followTransactionStart } from '../postgres/transactions';
import * as internals from './typeorm-internals';
import { adoptTypeormTransactional } from './typeorm-transactional-internals';

/** How many runners a transaction remembers before it forgets those that have been released. */
const RUNNERS_KEPT = 64;

/** A transaction of the library's, as TypeORM sees it. */
interface Attached {
  main: QueryRunner;
  /** The runners that were made inside it, each with the way to end its sharing of subscribers. */
  others: { runner: QueryRunner; unshare?: () => void }[];
}

/**
 * TypeORM's statements join a transaction at the `pg` connection, like any others. This only tells
 * TypeORM that they do, and tells the library where TypeORM's own transactions begin.
 */
export class TypeOrm implements Orm {
  readonly schema?: string;
  readonly isolation?: Isolation;

  private readonly attached = new WeakMap<Transaction, Attached>();
  private readonly transact: internals.TransactionMethod;

  constructor(readonly dataSource: DataSource) {
    const { options, manager } = dataSource;
    if (options.type !== 'postgres') {
      throw new IdempotencySetupError(
        `PayOnce keeps its keys in PostgreSQL, but the TypeORM data source has the type "${options.type}". Name one of the type "postgres" in the option "dataSource".`,
      );
    }
    if (!dataSource.isInitialized) {
      throw new IdempotencySetupError(
        'The TypeORM data source is not initialised. Remove "manualInitialization", or pass an initialised one in the option "dataSource".',
      );
    }
    adoptTypeormTransactional(dataSource);
    this.schema = options.schema;
    this.isolation = (options as { isolationLevel?: Isolation }).isolationLevel;

    internals.wrapTransaction(manager, (original, values) =>
      asTransactionCallback(() => original(...values)),
    );
    this.transact = manager.transaction.bind(manager) as internals.TransactionMethod;
    internals.onQueryRunner(dataSource, (runner) => this.adopt(runner));
  }

  primary(): Pool | undefined {
    return internals.poolsOf(this.dataSource).master;
  }

  replicas(): readonly Pool[] {
    return internals.poolsOf(this.dataSource).slaves;
  }

  attach(client: PoolClient): OrmTransaction {
    // It may have been given the data source after the start.
    adoptTypeormTransactional(this.dataSource);
    const main = this.dataSource.createQueryRunner('master');
    const attached: Attached = { main, others: [] };
    internals.setClient(main, client);
    this.attached.set(currentLevel()!.transaction, attached);
    return { handle: main.manager, announce: (event) => this.announce(attached, event) };
  }

  afterReconnect(listener: () => void): void {
    internals.afterInitialize(this.dataSource, listener);
  }

  beforeDisconnect(wait: () => Promise<void> | undefined): void {
    internals.beforeDestroy(this.dataSource, wait);
  }

  private adopt(runner: QueryRunner): void {
    const transaction = currentLevel()?.transaction;
    internals.onStartTransaction(runner, followTransactionStart);
    if (transaction?.database.orm !== this || transaction.state !== 'open') return;
    const attached = this.attached.get(transaction);
    internals.setInTransaction(runner, true);
    internals.wrapTransaction(runner.manager, async (original, values) => {
      if (internals.hasOwnTransaction(runner)) return original(...values);
      if (transaction.state === 'open') return this.nest(transaction, values);
      if (attached) return original(...values);
      if (!transactionScope.getStore()?.isListener) transaction.refuseIfRolledBack();
      return this.transact(...values);
    });
    if (!attached) return;
    const isHeard = this.dataSource.subscribers.length > 0;
    const unshare = isHeard ? internals.shareSubscribers(runner, attached.main) : undefined;
    if (attached.others.push({ runner, unshare }) % RUNNERS_KEPT === 0) {
      attached.others = attached.others.filter((other) => !other.runner.isReleased);
    }
  }

  /** On a runner of its own, so that two at once are seen as siblings and not as nested. */
  private nest(transaction: Transaction, values: unknown[]): Promise<unknown> {
    if (currentLevel()?.transaction === transaction) return this.transact(...values);
    // A shared queue has called the transaction's manager in the context of another request.
    return transactionScope.run({ level: transaction.root }, this.transact, ...values);
  }

  private announce({ main, others }: Attached, event: TransactionEvent): Promise<void> | undefined {
    if (event === 'AfterTransactionCommit' || event === 'AfterTransactionRollback') {
      for (const { runner, unshare } of [{ runner: main }, ...others.splice(0)]) {
        unshare?.();
        internals.setInTransaction(runner, internals.hasOwnTransaction(runner));
      }
    }
    return this.dataSource.subscribers.length > 0 ? internals.broadcast(main, event) : undefined;
  }
}

/** The token under which Nest provides the data source of that name, or the default one. */
export function dataSourceToken(name?: string): ReturnType<typeof getDataSourceToken> {
  return getDataSourceToken(name);
}

/** A data source for the command line, which has no application. */
export function connectTo(url: string, connectTimeoutMS: number): Promise<DataSource> {
  const options = { url, connectTimeoutMS, applicationName: 'payonce', nativeDriver: false };
  return new DataSource({ type: 'postgres', ...options }).initialize();
}
