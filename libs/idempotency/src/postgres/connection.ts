import type { ClientBase, Pool, PoolClient } from 'pg';
import type { EffectWatch } from '../core/watch';
import {
  connectDirectly,
  cutIfBusy,
  isBusy,
  onRoundTrip,
  type Result,
  send,
  type Statement,
  type TransactionStatus,
} from './pg-internals';
import { isOutage, noteFailedConnection } from './sql-errors';

/** Spelt out, because the library's statements rely on it whatever the database's default is. */
export const BEGIN: Statement = { text: 'BEGIN ISOLATION LEVEL READ COMMITTED', isCommand: true };
/** Ends a transaction. */
export const COMMIT: Statement = { text: 'COMMIT', isCommand: true };
/** Undoes a transaction. */
export const ROLLBACK: Statement = { text: 'ROLLBACK', isCommand: true };
/** Makes a transaction's commit wait for the disk. A stronger setting is kept. */
export const MAKE_DURABLE: Statement = {
  text: `SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`,
};

const LEAVE_ROLE: Statement = {
  text: `SELECT set_config('payonce.role', current_setting('role'), true), set_config('role', NULL, true)`,
};
// Before the commit, because deferred triggers run then.
const RESUME_ROLE: Statement = {
  text: `SELECT set_config('role', current_setting('payonce.role'), true)`,
};

const connections = new WeakMap<ClientBase, Connection>();

// A broken connection also fails its statement, which is where it is handled.
const ignore = (): void => undefined;

/** A transaction that the application has begun itself, on a connection of its own. */
export class AppTransaction {
  isOpen = true;
  /** Resolves to whether it has committed. */
  readonly ended: Promise<boolean>;
  /** The watches under which it may have written. */
  readonly watches = new Set<EffectWatch>();
  /** The savepoints that it has set since the first of those writes. */
  readonly savepointsAfterWrite = new Set<string>();

  private resolve!: (committed: boolean) => void;

  constructor(readonly connection: Connection) {
    this.ended = new Promise((resolve) => (this.resolve = resolve));
  }

  end(committed: boolean): void {
    this.isOpen = false;
    this.resolve(committed);
  }
}

/** A real connection to PostgreSQL, and what the library knows of its state. */
export class Connection {
  status: TransactionStatus = 'I';
  /** Set for a connection of the pool that has the library's tables. */
  pool?: Pool;
  /** Whether the application may have switched to a role without rights on the library's tables. */
  changesRole = false;
  /** Its `idle_in_transaction_session_timeout`, once that has been read. */
  idleTimeoutMs?: number;
  /** Whether the server can tell if a transaction has written, once that has been asked. */
  reportsWrites?: boolean;
  /** False for pg-native. */
  readonly isSupported: boolean;

  private open?: AppTransaction;
  private lastTurn?: Promise<unknown>;

  private constructor(readonly client: ClientBase) {
    const endTransaction = (committed: boolean): void => {
      this.open?.end(committed);
      this.open = undefined;
    };
    this.isSupported = onRoundTrip(client, (status, command) => {
      this.status = status;
      if (status === 'I') endTransaction(command === 'COMMIT');
    });
    client.once('end', () => endTransaction(false));
  }

  static of(client: ClientBase): Connection {
    let connection = connections.get(client);
    if (!connection) connections.set(client, (connection = new Connection(client)));
    return connection;
  }

  /** The application's open transaction, if `beginning` has been asked for it. */
  get transaction(): AppTransaction | undefined {
    return this.open;
  }

  /** Whether a statement that the library has held back is not finished yet. */
  get hasTurns(): boolean {
    return this.lastTurn !== undefined;
  }

  /** The application's transaction that is open, or is about to be. */
  beginning(): AppTransaction {
    return (this.open ??= new AppTransaction(this));
  }

  /** Runs `work` when all before it has ended, so that `status` is true and the order is kept. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    // pg reports an error before the server says what has become of the transaction.
    const whenIdle = (): Promise<T> =>
      isBusy(this.client) ? this.send([]).then(work, work) : work();
    const turn = this.lastTurn ? this.lastTurn.then(whenIdle) : whenIdle();
    const end = (): void => void (this.lastTurn === ended && (this.lastTurn = undefined));
    const ended: Promise<void> = (this.lastTurn = turn.then(end, end));
    return turn;
  }

  send(statements: Statement[]): Promise<Result[]> {
    return send(this.client, statements);
  }

  /** Lets statements of the library's run under the login's own role in an application's transaction. */
  asLibrary(statements: Statement[]): Statement[] {
    return this.changesRole ? [LEAVE_ROLE, ...statements, RESUME_ROLE] : statements;
  }

  /** Runs statements of the library's in an application's transaction, then `last`. */
  async sendAsLibrary(
    first: Statement[],
    statements: Statement[],
    last: Statement[] = [],
  ): Promise<Result[]> {
    const start = first.length + (this.changesRole ? 1 : 0);
    const results = await this.send([...first, ...this.asLibrary(statements), ...last]);
    return results.slice(start, start + statements.length);
  }
}

/** A connection that the library has borrowed from a pool. */
export class Loan {
  readonly connection: Connection;

  private isReturned = false;

  private constructor(readonly client: PoolClient) {
    this.connection = Connection.of(client);
    client.on('error', ignore);
  }

  /** By callback, so that an error that comes in the same tick already has its listener. */
  static from(pool: Pool): Promise<Loan> {
    return new Promise((resolve, reject) => {
      connectDirectly(pool, (error, client) => {
        if (!error) return resolve(new Loan(client));
        noteFailedConnection(error);
        reject(error);
      });
    });
  }

  /** Returns it to the pool, outside any transaction. */
  release(): void {
    if (this.isReturned) return;
    this.isReturned = true;
    this.client.off('error', ignore).release();
  }

  /** Closes it, which also rolls back whatever it had open. */
  destroy(): void {
    if (this.isReturned) return;
    this.isReturned = true;
    this.client.release(true);
    cutIfBusy(this.client);
  }

  /** Ends its transaction, after this error if there was one, and returns it. Never fails. */
  async rollBack(error?: unknown): Promise<void> {
    if (this.isReturned) return;
    if (error !== undefined && isOutage(error)) return this.destroy();
    try {
      await this.connection.send([ROLLBACK]);
      this.release();
    } catch {
      this.destroy();
    }
  }
}
