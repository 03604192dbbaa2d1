import { describeError, IdempotencyUsageError } from './errors';
import type { Attempt } from './attempt';
import { type AttemptContext, attemptContext } from './attempt-context';
import type { PhaseRecord, RecordedPhase, RecordKind } from './phase-record';

/** What both kinds of phase do with their records. */
export abstract class Phase<T> {
  protected abstract readonly kind: 'transaction' | 'call';
  protected readonly attempt: Attempt;
  /** What earlier attempts recorded under this name, oldest first. */
  protected readonly records: readonly RecordedPhase[];

  constructor(
    private readonly context: AttemptContext,
    protected readonly name: string,
  ) {
    this.attempt = context.attempt;
    this.records = this.attempt.journal.of(name);
  }

  /** Resolves to the recorded result, or else does the phase's work and records that. */
  abstract run(): Promise<T>;

  /** Runs the application's function for this phase. */
  protected inside<Result>(work: () => Result): Result {
    const phase = { name: this.name, kind: this.kind };
    return attemptContext.run({ ...this.context, phase }, work);
  }

  /** A record of a result, and the copy of the result that a resumed attempt would get. */
  protected record(kind: RecordKind, result: T): [PhaseRecord, T] {
    try {
      return this.attempt.journal.make(this.name, kind, result, { lenient: kind === 'result' });
    } catch (error) {
      const message = `The result of phase "${this.name}" cannot be recorded: ${(error as Error).message}.`;
      throw this.attempt.progress.note({ error: new IdempotencyUsageError(message) });
    }
  }

  /** A record that cannot be read must never be taken for a missing one. */
  protected read<Content>(record: PhaseRecord): Content {
    try {
      return this.attempt.journal.read(record) as Content;
    } catch (error) {
      throw this.park(`has a record that cannot be read. ${describeError(error)}`);
    }
  }

  /** A completed operation only reads its records. */
  protected refuseIfCompleted(): void {
    if (this.attempt.state === 'completed') throw this.park('is new to a completed operation.');
  }

  /** Leaves the operation to an operator, and returns the error to throw. */
  protected park(problem: string): unknown {
    const error = new IdempotencyUsageError(`Phase "${this.name}" ${problem}`);
    return this.attempt.progress.note({ error, parks: true });
  }
}
