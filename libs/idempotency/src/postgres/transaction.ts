import { AsyncLocalStorage } from 'node:async_hooks';
import type { Readable } from 'node:stream';
import { IdempotencyUsageError } from '../core/errors';
import type { Isolation } from '../core/settings';
import { LATE, within } from '../core/timing';
import { type AppTransaction, COMMIT, type Connection, Loan, MAKE_DURABLE } from './connection';
import type { Database } from './database';
import {
  type AppQuery,
  canShareRoundTrip,
  isStream,
  type Result,
  sendAlone,
  sendAround,
  type Statement,
} from './pg-internals';
import { sqlState } from './sql-errors';
import { mayChangeRole } from './sql-text';

const IN_FAILED_TRANSACTION = '25P02';
const INSUFFICIENT_PRIVILEGE = '42501';

/** Without a limit, the locks of a frozen host would block its successor for hours. */
const MAX_SILENCE_MS = 60_000;
const END_WHEN_SILENT: Statement = {
  text: `SET LOCAL idle_in_transaction_session_timeout = ${MAX_SILENCE_MS}`,
  isCommand: true,
};
/** How long a statement waits behind a stream that nobody reads. */
const STALLED_STREAM_MS = 1000;
const READ_IDLE_TIMEOUT = `
  SELECT extract(epoch FROM current_setting('idle_in_transaction_session_timeout')::interval) * 1000 AS ms`;
const READ_ISOLATION = `SELECT upper(current_setting('transaction_isolation')) AS level`;

// PostgreSQL treats the first two alike.
const STRENGTH: Record<Isolation, number> = {
  'READ UNCOMMITTED': 0,
  'READ COMMITTED': 0,
  'REPEATABLE READ': 1,
  SERIALIZABLE: 2,
};

/** Which transaction the running code is in. */
export interface Scope {
  /** One of the library's, or a savepoint in it. */
  level?: Level;
  /** One of the library's that the code has stepped out of. */
  suspended?: Transaction;
  /** One that the application has begun itself. */
  own?: AppTransaction;
  /** The same inside one of the library's, if it has no callback. Only the outbox joins it. */
  savepoint?: Level;
  /** The code is that transaction's callback, and does not merely follow its start. */
  isCallback?: boolean;
  /** The next `BEGIN` fills in `level`, `own` or `savepoint`. */
  awaitsBegin?: boolean;
  /** The code is a listener that is told of a transaction's end, and no part of its work. */
  isListener?: boolean;
}

/** Follows a transaction through every `await`, so that nothing needs an argument to join it. */
export const transactionScope = new AsyncLocalStorage<Scope>();

/** The level that the caller's statements belong to. Work that outlives a commit has none. */
export function currentLevel(): Level | undefined {
  const level = transactionScope.getStore()?.level;
  return level?.transaction.holdsItsWork ? level : undefined;
}

/** A transaction of the library's: one connection of the application's, whose statements take turns. */
export class Transaction {
  readonly root: Level = new Level(this);

  private current: 'open' | 'committing' | 'committed' | 'rolled back' = 'open';
  private isClosed = false;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private readonly endCallbacks: ((committed: boolean) => void)[] = [];
  /** A stream holds the connection until its last row has been read. */
  private stream?: { rows: Partial<Readable>; ended: Promise<unknown> };
  private sideTransactions?: Set<AppTransaction>;

  private constructor(
    readonly database: Database,
    private readonly loan: Loan,
    private isolation: Isolation | undefined,
    /** Travels with the first statement, and is kept until a round trip with it has succeeded. */
    private opening: Statement[],
  ) {}

  /** Takes a connection. The caller must end the transaction. */
  static async begin(database: Database, isolation?: Isolation): Promise<Transaction> {
    const loan = await Loan.from(database.applicationPool);
    const { connection } = loan;
    try {
      connection.idleTimeoutMs ??= await readIdleTimeout(connection);
    } catch (error) {
      loan.destroy();
      throw error;
    }
    const begin = {
      text: isolation ? `BEGIN ISOLATION LEVEL ${isolation}` : 'BEGIN',
      isCommand: true,
    };
    const isStricter = connection.idleTimeoutMs > 0 && connection.idleTimeoutMs <= MAX_SILENCE_MS;
    return new Transaction(
      database,
      loan,
      isolation,
      isStricter ? [begin] : [begin, END_WHEN_SILENT],
    );
  }

  get state(): 'open' | 'committing' | 'committed' | 'rolled back' {
    return this.current;
  }

  /** Whether work that began inside it still belongs to it: to run there, or to be refused. */
  get holdsItsWork(): boolean {
    return this.current === 'open' || (this.current === 'rolled back' && !this.isClosed);
  }

  /** Runs a query of the application's. */
  query(query: AppQuery): Promise<unknown> {
    return this.inTurn(async (connection) => {
      const forgetStream = (): void => (this.stream = undefined);
      connection.changesRole ||= mayChangeRole(query.text);
      if (this.opening.length > 0 && canShareRoundTrip(query)) {
        const [result] = await sendAround(connection.client, this.opening, query, []);
        this.opening = [];
        return result;
      }
      if (this.opening.length > 0) await connection.send(this.opening);
      this.opening = [];
      const result = sendAlone(connection.client, query);
      if (isStream(query.config)) {
        const ended = connection.send([]).then(forgetStream, forgetStream);
        this.stream = { rows: query.config as Partial<Readable>, ended };
      }
      return result;
    });
  }

  /** Runs statements of the library's, in one round trip. */
  send(statements: Statement[]): Promise<Result[]> {
    return this.inTurn((connection) => this.sendNow(connection, statements));
  }

  /** Runs a command that needs no rights, and works in a transaction that has failed. */
  async command(text: string): Promise<void> {
    await this.query({ config: text, text });
  }

  /** Its isolation level, which the database knows if nobody named one. */
  async readIsolation(): Promise<Isolation> {
    if (this.isolation) return this.isolation;
    const [{ rows }] = await this.send([{ text: READ_ISOLATION }]);
    return (this.isolation = (rows[0] as { level: Isolation }).level);
  }

  /** Calls back once it has committed or rolled back. The callback must not throw. */
  afterEnd(callback: (committed: boolean) => void): void {
    this.endCallbacks.push(callback);
  }

  /** Notes that its code has written in another transaction, which must end before it commits. */
  dependOn(other: AppTransaction): void {
    (this.sideTransactions ??= new Set()).add(other);
  }

  /** Resolves when every statement so far has ended, and the commit too if it has begun. */
  async idle(): Promise<void> {
    await this.lastTurn;
  }

  /** Sends a last statement and the commit in one round trip. */
  async commit(last = MAKE_DURABLE): Promise<void> {
    this.refuseIfRolledBack();
    this.root.innermost();
    if (this.sideTransactions?.values().some(({ isOpen }) => isOpen)) {
      throw new IdempotencyUsageError(
        'It wrote in another transaction that is still open, and that could roll back after this one has committed. Use the manager that it is given or an injected repository, or end that transaction inside it.',
      );
    }
    this.current = 'committing';
    await this.inTurn(async (connection) => {
      try {
        await this.sendNow(connection, [last], [COMMIT]);
      } catch (error) {
        this.current = 'rolled back';
        await this.loan.rollBack(error);
        if (sqlState(error) !== IN_FAILED_TRANSACTION) throw error;
        throw new IdempotencyUsageError(
          'A statement failed and its error was caught, so PostgreSQL rolled the whole transaction back. Let the error through, or run the statement in a nested transaction.',
        );
      }
      this.current = 'committed';
      this.loan.release();
    });
    this.reportEnd();
  }

  /** Rolls back, unless the commit has begun. Statements that still wait are refused. */
  async rollBack(): Promise<void> {
    if (this.current === 'open') this.current = 'rolled back';
    await (this.lastTurn = this.lastTurn.then(() => {
      if (this.current === 'committing') this.current = 'rolled back';
      return this.stream ? this.loan.destroy() : this.loan.rollBack();
    }));
    this.reportEnd();
  }

  /** Lets timers and clients that began inside it use the pool again. */
  close(): void {
    this.isClosed = true;
  }

  /** Work that goes on after a rollback must not write its remaining half on the pool. */
  refuseIfRolledBack(): void {
    if (this.current !== 'rolled back') return;
    throw new IdempotencyUsageError(
      'A statement was refused because its transaction has been rolled back, after an error, a timeout or a lost lease. Work that must happen anyway belongs outside the transaction. If a shared queue or batcher runs the jobs of several requests, wrap each job in AsyncLocalStorage.bind.',
    );
  }

  private async sendNow(
    connection: Connection,
    statements: Statement[],
    last?: Statement[],
  ): Promise<Result[]> {
    try {
      const results = await connection.sendAsLibrary(this.opening, statements, last);
      this.opening = [];
      return results;
    } catch (error) {
      // A function has changed the role, which no statement's text showed. The retry allows for it.
      connection.changesRole ||= sqlState(error) === INSUFFICIENT_PRIVILEGE;
      throw error;
    }
  }

  private reportEnd(): void {
    for (const callback of this.endCallbacks.splice(0)) callback(this.current === 'committed');
  }

  /** A reader that awaits a statement for each row would otherwise wait for itself for ever. */
  private async waitForStream(): Promise<void> {
    let unread: number | undefined;
    while (this.stream && (await within(STALLED_STREAM_MS / 2, this.stream.ended)) === LATE) {
      this.refuseIfRolledBack();
      const { readableLength = 0, readableHighWaterMark = Infinity } = this.stream?.rows ?? {};
      if (readableLength >= readableHighWaterMark && readableLength === unread) {
        throw new IdempotencyUsageError(
          'A stream that is not being read holds the one connection of the transaction. Read it to its end or destroy it before the next statement, or read the rows in pages.',
        );
      }
      unread = readableLength;
    }
  }

  private inTurn<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const turn = this.lastTurn.then(async () => {
      if (this.stream) await this.waitForStream();
      this.refuseIfRolledBack();
      return work(this.loan.connection);
    });
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }
}

/**
 * A transaction's top level, or a transaction nested in it as a savepoint. Only the innermost open
 * level takes statements, because rolling a savepoint back also undoes what others did meanwhile.
 */
export class Level {
  private state: 'open' | 'released' | 'rolled back' = 'open';
  private child?: Level;
  private readonly savepoint: string;
  private readonly depth: number;

  constructor(
    readonly transaction: Transaction,
    private readonly parent?: Level,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    this.savepoint = `SAVEPOINT payonce_${this.depth}`;
  }

  get isOpen(): boolean {
    return this.state === 'open';
  }

  /** Whether it, or a savepoint around it, has been rolled back. */
  get isUndone(): boolean {
    return this.state === 'rolled back' || (this.parent?.isUndone ?? false);
  }

  isWithin(other: Level): boolean {
    return this === other || (this.parent?.isWithin(other) ?? false);
  }

  /** The level that statements from here belong to. Throws if another one is in the way. */
  innermost(): Level {
    if (this.state === 'released') return this.parent!.innermost();
    if (this.state === 'rolled back') {
      throw new IdempotencyUsageError(
        'A statement was refused because its nested transaction has been rolled back. Await every statement inside its transaction.',
      );
    }
    if (!this.child) return this;
    throw new IdempotencyUsageError(
      'A nested transaction overlaps another one, or a statement from outside it. They share one connection, so its rollback would undo them too: await each nested transaction before the next statement. If a shared queue runs the jobs of several requests, wrap each job in AsyncLocalStorage.bind.',
    );
  }

  /** Opens a nested transaction. */
  async nest(): Promise<Level> {
    const parent = this.innermost();
    const child = (parent.child = new Level(this.transaction, parent));
    try {
      await this.transaction.command(child.savepoint);
      return child;
    } catch (error) {
      parent.child = undefined;
      throw error;
    }
  }

  /** Throws if a nested transaction asks for more than the outer one gives. */
  async requireIsolation(asked: Isolation): Promise<void> {
    const outer = await this.transaction.readIsolation();
    if (STRENGTH[asked] <= STRENGTH[outer]) return;
    throw new IdempotencyUsageError(
      `A nested transaction asks for ${asked} inside a ${outer} one, and a savepoint cannot raise the level. Give the phase or handler { isolation: '${asked}' }.`,
    );
  }

  /** Keeps the work of this nested transaction. */
  async release(): Promise<void> {
    this.innermost();
    await this.transaction.command(`RELEASE ${this.savepoint}`);
    this.end('released');
  }

  /** Undoes the work of this nested transaction. */
  async rollBack(): Promise<void> {
    if (this.state !== 'open') return;
    this.end('rolled back');
    await this.transaction.command(`ROLLBACK TO ${this.savepoint}; RELEASE ${this.savepoint}`);
  }

  private end(state: 'released' | 'rolled back'): void {
    this.child?.end('rolled back');
    this.state = state;
    if (this.parent?.child === this) this.parent.child = undefined;
  }
}

async function readIdleTimeout(connection: Connection): Promise<number> {
  const [{ rows }] = await connection.send([{ text: READ_IDLE_TIMEOUT }]);
  return (rows[0] as { ms: number }).ms;
}
