import type { Pool, PoolClient } from 'pg';
import { effectWatch } from '../core/watch';
import { describeError, type Log } from '../core/errors';
import type { Transaction as CoreTransaction } from '../core/store';
import type { AppTransaction } from './connection';
import type { Database, OrmTransaction, TransactionEvent } from './database';
import { JoinedClient } from './joined-client';
import { intercept, type Result, type Statement } from './pg-internals';
import { currentLevel, type Level, Transaction, transactionScope } from './transaction';
import { noteWrite, watchQuery } from './write-watch';

/** The transaction around the calling code, as the inbox and the outbox need it. */
export interface OpenTransaction {
  /** Runs the library's own statements in it. */
  send(statements: Statement[]): Promise<Result[]>;
  /** Calls back once it has committed. The callback must not throw. */
  afterCommit(callback: () => void): void;
}

/** A transaction of the library's, as its opener holds it. */
export class UnitOfWork implements CoreTransaction {
  private readonly orm: OrmTransaction;
  private rollingBack?: Promise<void>;

  constructor(
    private readonly transaction: Transaction,
    private readonly log: Log,
  ) {
    const client = new JoinedClient(transaction.root, true).asClient;
    this.orm = this.run(() => transaction.database.orm.attach(client));
    units.set(transaction, this);
  }

  get handle(): unknown {
    return this.orm.handle;
  }

  run<T>(work: () => T): T {
    return transactionScope.run({ level: this.transaction.root }, work);
  }

  async announceStart(): Promise<void> {
    const before = this.orm.announce('BeforeTransactionStart');
    if (before) await before.then(() => this.run(() => this.orm.announce('AfterTransactionStart')));
  }

  /** Commits, with the given statement last. If this throws, call `rollBack`. */
  async commit(last?: Statement): Promise<void> {
    const before = this.run(() => this.orm.announce('BeforeTransactionCommit'));
    if (before) await before;
    await this.transaction.commit(last);
    await this.announceEnd('AfterTransactionCommit');
  }

  rollBack(): Promise<void> {
    return (this.rollingBack ??= this.rollBackOnce());
  }

  close(): void {
    this.transaction.close();
  }

  private async rollBackOnce(): Promise<void> {
    const { transaction } = this;
    if (transaction.state === 'committing') await transaction.idle();
    if (transaction.state === 'committed') return;
    const before = this.run(() => this.orm.announce('BeforeTransactionRollback'));
    if (before) await before.catch(() => undefined);
    await transaction.rollBack();
    if (transaction.state === 'rolled back') await this.announceEnd('AfterTransactionRollback');
  }

  /** Its caller would take a listener's error for a rollback, and do committed work again. */
  private announceEnd(event: TransactionEvent): Promise<void> | undefined {
    return asListener(() => this.orm.announce(event))?.catch((error: unknown) =>
      this.log.error(`A subscriber failed after a transaction. ${describeError(error)}`),
    );
  }
}

const units = new WeakMap<Transaction, UnitOfWork>();

/** Opens transactions that everything on the application's pool joins, and finds the open one. */
export class Transactions {
  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {
    intercept(database.applicationPool, { connect: joinedClientFor, query: watchQuery });
  }

  /** Whether the caller is in a transaction of the library's, or in the callback of the ORM's. */
  get isOpen(): boolean {
    return !!this.level() || (!!this.own() && !!transactionScope.getStore()?.isCallback);
  }

  /** Whether the caller is in a transaction that everything on the pool joins. */
  get isJoined(): boolean {
    return this.level() !== undefined;
  }

  /** The transaction around the calling code, whether the library or the application began it. */
  current(): OpenTransaction | undefined {
    const level = this.level();
    if (level) {
      const { transaction } = level;
      transaction.refuseIfRolledBack();
      const { savepoint } = transactionScope.getStore()!;
      const target = savepoint?.isOpen && savepoint.isWithin(level) ? savepoint : level;
      return {
        send: async (statements) => target.innermost().transaction.send(statements),
        afterCommit: (callback) => transaction.afterEnd((committed) => committed && callback()),
      };
    }
    const own = this.own();
    return (
      own && {
        send: (statements) => {
          noteWrite(own, effectWatch.getStore());
          return own.connection.inTurn(() => own.connection.sendAsLibrary([], statements));
        },
        afterCommit: (callback) => void own.ended.then((committed) => committed && callback()),
      }
    );
  }

  /** Opens a transaction on the application's pool. The caller must end it, and then close it. */
  async begin(isolation = this.database.orm.isolation): Promise<UnitOfWork> {
    const transaction = await Transaction.begin(this.database, isolation);
    let unit: UnitOfWork | undefined;
    try {
      unit = new UnitOfWork(transaction, this.log);
      await unit.announceStart();
      return unit;
    } catch (error) {
      await (unit ?? transaction).rollBack();
      throw error;
    }
  }

  /** Runs `work` in a savepoint of the library's open transaction. */
  async nest<T>(work: (handle: unknown) => Promise<T>): Promise<T> {
    const level = await this.level()!.nest();
    try {
      const result = await transactionScope.run(
        { level },
        work,
        units.get(level.transaction)!.handle,
      );
      await level.release();
      return result;
    } catch (error) {
      await level.rollBack().catch(() => undefined);
      throw error;
    }
  }

  private level(): Level | undefined {
    const level = currentLevel();
    return level?.transaction.database === this.database ? level : undefined;
  }

  private own(): AppTransaction | undefined {
    const own = transactionScope.getStore()?.own;
    return own?.isOpen && own.connection.pool === this.database.orm.primary() ? own : undefined;
  }
}

/** Replicas join too, so that a transaction reads what it has written. */
function joinedClientFor(pool: Pool): PoolClient | undefined {
  const level = currentLevel();
  return level?.transaction.database.uses(pool) ? new JoinedClient(level).asClient : undefined;
}

/** Runs an ORM's own transaction, so that the code in its callback is known to be inside it. */
export function asTransactionCallback<T>(run: () => T): T {
  const scope = { ...transactionScope.getStore(), isCallback: true, awaitsBegin: true };
  return transactionScope.run(scope, run);
}

/** Lets the code that follows the start of a transaction without a callback find that transaction. */
export function followTransactionStart(): void {
  const scope = transactionScope.getStore();
  if (scope?.awaitsBegin) return;
  transactionScope.enterWith({ ...scope, isCallback: false, awaitsBegin: true });
}

/** Runs a listener to a transaction's end. What it does happens once for that end, so it is no effect. */
export function asListener<T>(listener: () => T): T {
  return effectWatch.exit(() => transactionScope.run({ isListener: true }, listener));
}

/** Runs `work` on connections of its own. What it commits there is an effect. */
export function outsideTransaction<T>(work: () => T): T {
  const suspended = currentLevel()?.transaction;
  // The embedded database would make it wait for the transaction that waits for it.
  if (!suspended || suspended.database.isEmbedded) return work();
  return transactionScope.run({ suspended }, work);
}
