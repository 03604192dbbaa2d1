import { EventEmitter } from 'node:events';
import { escapeIdentifier, escapeLiteral, type PoolClient, type QueryConfig } from 'pg';
import { IdempotencyUsageError } from '../core/errors';
import { Loan } from './connection';
import { type AppQuery, deliver, isStream, queryOf } from './pg-internals';
import { type Control, controlOf, isolationOf } from './sql-text';
import { currentLevel, type Level, transactionScope } from './transaction';

/**
 * What the application's pool hands out inside a transaction of the library's. It takes no
 * connection: its statements run in that transaction, and its own transactions become savepoints.
 */
export class JoinedClient extends EventEmitter {
  readonly escapeIdentifier = escapeIdentifier;
  readonly escapeLiteral = escapeLiteral;

  /** The transaction that it has begun itself. */
  private savepoint?: Level;
  /** The real connection, for a client that is still used after its transaction. */
  private loan?: Promise<Loan>;
  private queriesOnLoan = 0;

  /** @param standsForIt Whether it is the transaction's own client, which a rollback ends for good. */
  constructor(
    private readonly origin: Level,
    private readonly standsForIt = false,
  ) {
    super();
  }

  /** As `pg` types it. */
  get asClient(): PoolClient {
    return this as unknown as PoolClient;
  }

  query(config: unknown, values?: unknown, callback?: unknown): unknown {
    return deliver(this.run(queryOf(config, values)), config, values, callback);
  }

  release(): void {
    if (this.loan) void this.returnLoan(true);
  }

  private async run(query: AppQuery): Promise<unknown> {
    const level = this.levelOfCaller();
    if (!level) return this.runOnPool(query);
    const control = controlOf(query.text);
    if (control) {
      await this.control(control, level, query.text);
      return { command: control.toUpperCase(), rowCount: null, rows: [], fields: [] };
    }
    return level.innermost().transaction.query(query);
  }

  private levelOfCaller(): Level | undefined {
    if (this.loan) return undefined;
    const caller = currentLevel();
    const own = this.savepoint ?? this.origin;
    const { transaction } = own;
    if (this.savepoint) return caller?.isWithin(own) ? caller : own;
    if (caller?.transaction === transaction) return caller;
    if (transaction.state !== 'open' && transactionScope.getStore()?.isListener) return undefined;
    if (transaction.holdsItsWork || (this.standsForIt && transaction.state === 'rolled back')) {
      return own;
    }
    return caller?.transaction.database === transaction.database ? caller : undefined;
  }

  private async control(control: Control, level: Level, text?: string): Promise<void> {
    if (control === 'script') {
      throw new IdempotencyUsageError(
        'A script that begins or ends a transaction was refused, because it would end the open one. Send its statements one by one.',
      );
    }
    if (control === 'rollback') return this.rollBack();
    if (control === 'commit') {
      await this.savepoint?.release();
      return void (this.savepoint = undefined);
    }
    if (control === 'begin' && !this.savepoint) {
      const scope = transactionScope.getStore();
      this.savepoint = await level.nest();
      if (scope?.awaitsBegin) {
        scope[scope.isCallback ? 'level' : 'savepoint'] = this.savepoint;
        scope.awaitsBegin = false;
      }
    }
    const isolation = isolationOf(text);
    if (!isolation) return;
    await level.requireIsolation(isolation).catch(async (error: unknown) => {
      await this.rollBack();
      throw error;
    });
  }

  private async rollBack(): Promise<void> {
    const { savepoint } = this;
    this.savepoint = undefined;
    if (savepoint?.transaction.state === 'open') await savepoint.rollBack();
  }

  /** Holds a real connection only for as long as a statement, a stream or a transaction needs it. */
  private async runOnPool({ config, values }: AppQuery): Promise<unknown> {
    const { transaction } = this.origin;
    if (transaction.state === 'committing') {
      await transaction.idle();
      transaction.refuseIfRolledBack();
    }
    this.queriesOnLoan++;
    try {
      const { client } = await (this.loan ??= Loan.from(transaction.database.applicationPool));
      const result = client.query(config as QueryConfig, values);
      return isStream(config) ? undefined : await result;
    } finally {
      void this.returnLoan(false);
    }
  }

  private async returnLoan(isReleased: boolean): Promise<void> {
    const borrowed = this.loan;
    const loan = await borrowed?.catch(() => undefined);
    await loan?.connection.inTurn(() => Promise.resolve());
    if (!isReleased) this.queriesOnLoan--;
    if (this.loan !== borrowed || this.queriesOnLoan > 0) return;
    const isInTransaction = loan !== undefined && loan.connection.status !== 'I';
    if (isInTransaction && !isReleased) return;
    this.loan = undefined;
    if (isInTransaction) await loan.rollBack();
    else loan?.release();
  }
}
