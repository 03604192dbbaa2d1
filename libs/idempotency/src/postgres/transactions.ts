import { Injectable } from '@nestjs/common';
import { AsyncLocalStorage } from 'node:async_hooks';
import type { PoolClient } from 'pg';
import type { DataSource, EntityManager, QueryRunner } from 'typeorm';
import type { Isolation } from '../nest/options';
import { BorrowedConnection } from './connections';
import { Database } from './database';
import { JoinedRunner } from './joined-runner';
import { Level } from './level';
import { sendPipeline, type Statement } from './pipeline';
import { noteFailedConnection } from './sql-errors';
import { type OpenTransaction, Transaction } from './transaction';
import { UnitOfWork } from './unit-of-work';

type Work<T> = (manager: EntityManager) => T | Promise<T>;
type RunTransaction = (isolation: Isolation | undefined, work: Work<unknown>) => Promise<unknown>;

/** Where running code stands: in a transaction of the library's, or in one of TypeORM's own. */
interface Ambient {
  manager: EntityManager;
  level?: Level;
  afterCommit: (callback: () => void) => void;
}

/**
 * Opens transactions that everything using the data source joins. Repositories, query builders and
 * `query` all get their connection from `createQueryRunner`, so that is the method wrapped here.
 */
@Injectable()
export class Transactions {
  private readonly ambient = new AsyncLocalStorage<Ambient>();
  private readonly dataSource: DataSource;
  private readonly createRunner: DataSource['createQueryRunner'];

  constructor(private readonly database: Database) {
    const { dataSource } = database;
    this.dataSource = dataSource;
    this.createRunner = dataSource.createQueryRunner.bind(dataSource);
    dataSource.createQueryRunner = (mode) => {
      const level = this.currentLevel();
      return level ? this.join(level).runner : this.createRunner(mode);
    };
    this.wrapTransactionMethod(dataSource.manager);
    noteFailedConnectionsOf(dataSource);
  }

  /** The transaction around the calling code, whether the library or TypeORM opened it. */
  current(): OpenTransaction | undefined {
    const ambient = this.ambient.getStore();
    if (!ambient) return undefined;
    const { manager, level, afterCommit } = ambient;
    if (level) {
      level.transaction.refuseIfRolledBack();
      if (level.transaction.state !== 'open') return undefined;
      return { manager, afterCommit, send: (statements) => level.send(statements) };
    }
    const runner = manager.queryRunner;
    if (!runner?.isTransactionActive || runner.isReleased) return undefined;
    return { manager, afterCommit, send: (statements) => sendThrough(runner, statements) };
  }

  /** Opens a transaction on the application's pool. The caller must end it. */
  async begin(isolation?: Isolation): Promise<UnitOfWork> {
    const [client] = (await this.dataSource.driver.obtainMasterConnection()) as [PoolClient];
    const { isolationLevel } = this.dataSource.options as { isolationLevel?: Isolation };
    const connection = new BorrowedConnection(client);
    const level = new Level(
      new Transaction(this.dataSource, connection, isolation ?? isolationLevel),
    );
    const { runner } = this.join(level);
    const unit = new UnitOfWork(level, runner, (work) => this.enter(level, runner.manager, work));
    try {
      await unit.begin();
      return unit;
    } catch (error) {
      await unit.rollBack();
      throw error;
    }
  }

  /** Runs `work` in a new transaction, which commits if it returns and rolls back if it throws. */
  async run<T>(work: Work<T>, isolation?: Isolation): Promise<T> {
    const unit = await this.begin(isolation);
    try {
      const result = await unit.run(() => work(unit.manager));
      await unit.commit();
      return result;
    } catch (error) {
      await unit.rollBack();
      throw error;
    }
  }

  /** Work that outlives a commit goes back to the pool. After a rollback it stays, and is refused. */
  private currentLevel(): Level | undefined {
    const level = this.ambient.getStore()?.level;
    const state = level?.transaction.state;
    return state === 'open' || state === 'rolled back' ? level : undefined;
  }

  private enter<T>(level: Level, manager: EntityManager, work: () => T): T {
    const afterCommit = (callback: () => void): void => level.transaction.afterCommit(callback);
    return this.ambient.run({ level, manager, afterCommit }, work);
  }

  private join(origin: Level): JoinedRunner {
    const levelOfCaller = (): Level => {
      const level = this.ambient.getStore()?.level;
      return level?.transaction === origin.transaction ? level : origin;
    };
    const runner = this.createRunner('master');
    const joined = new JoinedRunner(runner, levelOfCaller, this.database.applicationPool);
    runner.manager.transaction = transactionMethod((isolation, work) =>
      this.nest(joined.level, isolation, work),
    );
    return joined;
  }

  /** On a runner of its own, so that two at once are seen as siblings and not as nested. */
  private async nest(
    parent: Level,
    isolation: Isolation | undefined,
    work: Work<unknown>,
  ): Promise<unknown> {
    // Work that has outlived the commit: its connection may be in another transaction by now.
    const { state } = parent.transaction;
    if (state === 'committing' || state === 'committed') return this.run(work, isolation);
    const level = await parent.nest(isolation);
    const { manager } = this.join(level).runner;
    try {
      const result = await this.enter(level, manager, () => work(manager));
      await level.release();
      return result;
    } catch (error) {
      await level.rollBack().catch(() => undefined);
      throw error;
    }
  }

  /** Outside the library's transactions TypeORM's own behave as ever, and are only noted. */
  private wrapTransactionMethod(manager: EntityManager): void {
    const original = manager.transaction.bind(manager);
    manager.transaction = transactionMethod(async (isolation, work) => {
      const level = this.currentLevel();
      if (level) return this.nest(level, isolation, work);

      const callbacks: (() => void)[] = [];
      const afterCommit = (callback: () => void): void => void callbacks.push(callback);
      const noted = async (inner: EntityManager): Promise<unknown> =>
        await this.ambient.run({ manager: inner, afterCommit }, work, inner);
      const result = await (isolation ? original(isolation, noted) : original(noted));
      for (const callback of callbacks) callback();
      return result;
    });
  }
}

/** Gives a function both of the signatures of `EntityManager.transaction`. */
function transactionMethod(run: RunTransaction): EntityManager['transaction'] {
  return (first: string | Work<unknown>, second?: Work<unknown>) =>
    typeof first === 'function' ? run(undefined, first) : run(first as Isolation, second!);
}

async function sendThrough(
  runner: QueryRunner,
  statements: Statement[],
): ReturnType<OpenTransaction['send']> {
  return sendPipeline((await runner.connect()) as PoolClient, statements);
}

function noteFailedConnectionsOf({ driver }: DataSource): void {
  for (const method of ['obtainMasterConnection', 'obtainSlaveConnection'] as const) {
    const obtain = driver[method].bind(driver);
    driver[method] = () =>
      obtain().catch((error: unknown) => {
        noteFailedConnection(error);
        throw error;
      });
  }
}
