import { UnknownKeyError } from './cipher';
import type { CodecOptions } from './codec';
import type { Effects } from './effects';
import { IdempotencyUsageError, UnfinishedError } from './errors';
import type { Lease } from './lease';
import { checkOptions, type Rules } from './option-rules';
import type { Records } from './records';
import type { Runtime } from './runtime';
import type { Isolation, OperationSettings } from './settings';
import type {
  Dated,
  OperationRequest,
  OperationState,
  Ownership,
  PhaseRecord,
  RecordKind,
  Transaction,
} from './store';

/** An attempt, as its phases see it. */
export interface PhaseOwner extends Ownership {
  readonly runtime: Runtime;
  readonly request: OperationRequest;
  readonly settings: OperationSettings;
  readonly number: number;
  readonly state: OperationState;
  readonly lease: Lease;
  readonly records: Records;
  readonly effects: Effects;
  readonly fault?: { error: unknown };
  /** Notes a fault that the handler cannot catch away, and returns its error. */
  fail(error: unknown, kind?: 'lasting'): unknown;
  begin(isolation?: Isolation): Promise<Transaction>;
  reach(point: string): Promise<void> | undefined;
}

/** A record that cannot be read must never be taken for a missing one. Returns the error to throw. */
export function unreadable(attempt: PhaseOwner, what: string, cause: unknown): unknown {
  if (!(cause instanceof UnknownKeyError)) {
    const problem = `${what} cannot be read: ${(cause as Error).message}`;
    return attempt.fail(new IdempotencyUsageError(problem), 'lasting');
  }
  const wait = new UnfinishedError(`${what} waits for an instance that has its encryption key.`);
  return attempt.fail(attempt.runtime.exceptions.refusal('outcome_unknown', { cause: wait }));
}

/** One phase of an attempt: what transactions and calls both do with their records. */
export class Phase {
  /** What earlier attempts recorded under its name, oldest first. */
  readonly records: readonly Dated<PhaseRecord>[];

  constructor(
    readonly attempt: PhaseOwner,
    readonly name: string,
  ) {
    this.records = attempt.records.of(name);
  }

  /** Returns the options that are set. */
  check<Options extends object>(options: Options, rules: Rules<Options>): Options {
    try {
      return checkOptions(`phase "${this.name}"`, options, rules);
    } catch (error) {
      throw this.attempt.fail(new IdempotencyUsageError((error as Error).message), 'lasting');
    }
  }

  read<Content>(record: PhaseRecord): Content {
    try {
      return this.attempt.records.read(record) as Content;
    } catch (error) {
      throw unreadable(this.attempt, `Phase "${this.name}" has a record that`, error);
    }
  }

  /** A record of a result, and the copy of the result that a resumed attempt would get. */
  record<T>(kind: RecordKind, result: T, options?: CodecOptions): [PhaseRecord, T] {
    try {
      return this.attempt.records.make(this.name, kind, result, options);
    } catch (error) {
      const problem = `The result of phase "${this.name}" cannot be recorded: ${(error as Error).message}.`;
      throw this.attempt.fail(new IdempotencyUsageError(problem), 'lasting');
    }
  }

  /** A completed operation only reads its records. */
  refuseIfCompleted(): void {
    if (this.attempt.state === 'completed') throw this.park('is new to a completed operation.');
  }

  /** Leaves the operation to an operator, and returns the error to throw. */
  park(problem: string, cause?: unknown): unknown {
    const error = new IdempotencyUsageError(`Phase "${this.name}" ${problem}`, { cause });
    return this.attempt.fail(error, 'lasting');
  }
}
