import { IdempotencyUsageError } from '../core/errors';
import type { Isolation } from '../nest/options';
import type { Result, Statement } from './pipeline';
import type { Transaction } from './transaction';

// PostgreSQL treats the first two alike.
const STRENGTH: Record<Isolation, number> = {
  'READ UNCOMMITTED': 0,
  'READ COMMITTED': 0,
  'REPEATABLE READ': 1,
  SERIALIZABLE: 2,
};

/**
 * A transaction's top level, or a transaction nested in it as a savepoint. Only the innermost open
 * level may speak, because rolling a savepoint back also undoes whatever others did meanwhile.
 */
export class Level {
  private state: 'open' | 'released' | 'rolled back' = 'open';
  private child?: Level;
  private readonly depth: number;

  constructor(
    readonly transaction: Transaction,
    private readonly parent?: Level,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** Runs a statement of the application's. */
  async query(text: string, values?: unknown[]): Promise<unknown> {
    this.speaker();
    return this.transaction.query(text, values);
  }

  /** Runs statements of the library's. */
  async send(statements: Statement[]): Promise<Result[]> {
    this.speaker();
    return this.transaction.send(statements);
  }

  /** Opens a nested transaction. */
  async nest(isolation?: Isolation): Promise<Level> {
    const parent = this.speaker();
    const child = (parent.child = new Level(this.transaction, parent));
    try {
      if (isolation) await this.refuseStronger(isolation);
      await child.query(`SAVEPOINT payonce_${child.depth}`);
      return child;
    } catch (error) {
      parent.child = undefined;
      throw error;
    }
  }

  /** Keeps the work of this nested transaction. */
  async release(): Promise<void> {
    await this.query(`RELEASE SAVEPOINT payonce_${this.depth}`);
    this.close('released');
  }

  /** Undoes the work of this nested transaction. */
  async rollBack(): Promise<void> {
    this.close('rolled back');
    const savepoint = `SAVEPOINT payonce_${this.depth}`;
    await this.transaction.query(`ROLLBACK TO ${savepoint}; RELEASE ${savepoint}`);
  }

  /** The level that statements from here belong to. Throws if it may not speak now. */
  speaker(): Level {
    if (this.state === 'released') return this.parent!.speaker();
    if (this.state === 'rolled back') {
      throw new IdempotencyUsageError(
        'A statement was refused because its nested transaction has been rolled back. Await every statement inside its transaction.',
      );
    }
    if (this.child) {
      throw new IdempotencyUsageError(
        'A nested transaction overlaps another one, or a statement from outside it. They share one connection, so its rollback would undo them too: await each nested transaction before the next statement.',
      );
    }
    return this;
  }

  private close(state: 'released' | 'rolled back'): void {
    this.child?.close('rolled back');
    this.state = state;
    if (this.parent?.child === this) this.parent.child = undefined;
  }

  private async refuseStronger(asked: Isolation): Promise<void> {
    const outer = await this.transaction.readIsolation();
    if (STRENGTH[asked] <= STRENGTH[outer]) return;
    throw new IdempotencyUsageError(
      `A nested transaction asks for ${asked} inside a ${outer} one, and a savepoint cannot raise the level. Give the phase or handler { isolation: '${asked}' }.`,
    );
  }
}
