import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { repeatOutcome, type StoredOutcome } from './answer';
import { Call, type CallContext, type CallOptions } from './calls';
import type { CodecOptions } from './codec';
import { IdempotencyUsageError } from './errors';
import { Phase, type PhaseOwner, unreadable } from './phase';
import type { Progress } from './policy';
import type { EntryContent } from './records';
import { type Isolation, ISOLATION, OPERATION_DEFAULTS } from './settings';
import { HANDLER, type PhaseRecord, type Transaction } from './store';
import { retryTransaction } from './timing';

/** Far more than a payment needs. Every resume reads all records, so a loop belongs elsewhere. */
const MAX_PHASES = 1000;
const PHASE_NAME = /^[^\p{Cc}\p{Cs}]{1,200}$/u;

/** The options of `phases.transaction`. */
export interface TransactionOptions {
  /** Default: the handler's `isolation`, or else the database's. */
  isolation?: Isolation;
}

/** Where in an operation the running code stands. */
export interface Position {
  sequence: PhaseSequence;
  /** Inside the operation's `@Resumable` method. */
  inMethod?: boolean;
  /** Inside this phase's function. */
  phase?: { name: string; kind: 'transaction' | 'call' };
}

/** Follows an attempt through every `await`, so that phases need no argument to find it. */
export const position = new AsyncLocalStorage<Position>();

/** One attempt's way through its phases. It follows the records, and then adds to them. */
export class PhaseSequence {
  private started?: Set<string>;
  private running?: Set<Promise<unknown>>;
  private readonly missing?: Set<string>;
  private firstThrown?: { name: string; error: unknown };
  private callSent: boolean;
  private unbooked = false;
  private method: Progress['method'] = 'not_entered';
  private isolation?: Isolation;
  private closed = false;
  /** The handler has succeeded, so a phase that still runs was never awaited, or is not its own. */
  private hasSucceeded = false;

  constructor(readonly attempt: PhaseOwner) {
    const { earlier } = attempt.records;
    this.callSent = earlier.some(({ kind }) => kind === 'sent');
    // With the handler's own outcome on record, the handler does not run.
    if (earlier.length > 0 && attempt.records.of(HANDLER).length === 0) {
      this.missing = new Set(earlier.map(({ name }) => name));
    }
  }

  get progress(): Progress {
    const { callSent, unbooked, method } = this;
    return { callSent, unbooked, method, unreached: !!this.missing?.size };
  }

  /** The first phase that threw. */
  get thrown(): { name: string; error: unknown } | undefined {
    return this.firstThrown;
  }

  /** Runs the operation's `@Resumable` method, with the arguments that its first attempt had. */
  async enter<T>(
    name: string,
    given: unknown[],
    options: CodecOptions,
    method: (values: unknown[]) => T | Promise<T>,
  ): Promise<T> {
    const { values, isolation } = this.readEntry(name, given, options);
    this.isolation = isolation;
    const value = await position.run({ ...position.getStore()!, inMethod: true }, method, values);
    this.method = 'returned';
    return value;
  }

  /** A local transaction, whose result commits with it. */
  transaction<T>(
    name: string,
    work: (handle: unknown) => T | Promise<T>,
    options: TransactionOptions,
  ): Promise<T> {
    return this.start(name, work, async (phase) => {
      const { isolation } = phase.check(options, { isolation: ISOLATION });
      const result = await this.transact(phase, work, isolation ?? this.isolation);
      this.unbooked = false;
      return result;
    });
  }

  /** A call to another system. */
  call<T>(
    name: string,
    work: (context: CallContext) => T | Promise<T>,
    options: CallOptions<T>,
  ): Promise<T> {
    return this.start(name, work, (phase) => {
      this.unbooked = true;
      return new Call(phase, work, options, {
        inside: (run) => this.inside(name, 'call', run),
        onSent: () => {
          if (this.hasSucceeded) throw this.attempt.fail(notAwaited(name), 'lasting');
          this.callSent = true;
        },
      }).run();
    });
  }

  /** The handler has ended: lets no more phases start, and waits for those that it did not wait for. */
  close(hasSucceeded = false): Promise<unknown> | undefined {
    this.closed = true;
    this.hasSucceeded ||= hasSucceeded && !this.firstThrown;
    const failIfUnbooked = (): undefined => {
      // What that phase would have booked is missing, so its error is no answer.
      if (this.firstThrown && this.callSent) this.attempt.fail(this.firstThrown.error);
    };
    return this.running?.size
      ? Promise.allSettled(this.running).then(failIfUnbooked)
      : failIfUnbooked();
  }

  /** The error of an attempt that does not follow the records of the earlier ones. */
  strayed(how: string): IdempotencyUsageError {
    const [missed] = this.missing!;
    return new IdempotencyUsageError(
      `Phase "${missed}" is recorded, but ${how} without reaching it. While operations are open, a handler must keep its phases' names and order, and take its decisions inside phases.`,
    );
  }

  private async start<T>(
    name: string,
    work: unknown,
    run: (phase: Phase) => Promise<T>,
  ): Promise<T> {
    this.checkRules(name, work);
    (this.started ??= new Set()).add(name);
    const running = this.follow(name, run);
    (this.running ??= new Set()).add(running);
    try {
      return await running;
    } catch (error) {
      this.firstThrown ??= { name, error };
      throw error;
    } finally {
      this.running.delete(running);
    }
  }

  private async follow<T>(name: string, run: (phase: Phase) => Promise<T>): Promise<T> {
    const { attempt, missing } = this;
    if (missing && !missing.delete(name) && missing.size > 0) {
      // Recorded siblings that run in parallel need no more than this to be reached.
      await nextTurn();
      if (missing.size > 0) throw attempt.fail(this.strayed(`"${name}" was started`), 'lasting');
    }
    if (attempt.fault) throw attempt.fault.error;
    if (attempt.lease.isLost) throw attempt.runtime.exceptions.refusal('key_in_use');
    return run(new Phase(attempt, name));
  }

  private async transact<T>(
    phase: Phase,
    work: (handle: unknown) => T | Promise<T>,
    isolation: Isolation | undefined,
  ): Promise<T> {
    const { attempt } = this;
    const { store, exceptions } = attempt.runtime;
    const [record] = phase.records;
    if (record?.kind === 'transaction') return phase.read<T>(record);
    if (record?.kind === 'outcome') {
      return repeatOutcome(phase.read<StoredOutcome>(record), exceptions) as T;
    }
    if (record) throw phase.park('is recorded as a call, and is now a transaction.');
    phase.refuseIfCompleted();

    const effectsBefore = attempt.effects.count;
    const runOnce = async (): Promise<T> => {
      const transaction = await attempt.begin(isolation);
      try {
        const result = await this.inside(phase.name, 'transaction', () =>
          transaction.run(() => work(transaction.handle)),
        );
        const [record, copy] = phase.record('transaction', result);
        await attempt.reach(`before "${phase.name}" commits`);
        await this.commit(transaction, record);
        await attempt.reach(`after "${phase.name}" has committed`);
        return copy;
      } catch (error) {
        await transaction.rollBack();
        throw attempt.lease.isLost ? exceptions.refusal('key_in_use') : error;
      }
    };
    return retryTransaction(
      runOnce,
      (error) => store.classify(error) === 'conflict' && attempt.effects.count === effectsBefore,
    );
  }

  private async commit(transaction: Transaction, record: PhaseRecord): Promise<void> {
    const { attempt } = this;
    const { store, exceptions } = attempt.runtime;
    try {
      await attempt.records.commitWith(transaction, record);
    } catch (error) {
      // A conflict or a deferred constraint is a plain failure. Anything else may have committed.
      const failure = store.classify(error);
      if (attempt.lease.isLost || failure === 'conflict' || failure === 'rejected') throw error;
      throw attempt.fail(
        error instanceof IdempotencyUsageError
          ? new IdempotencyUsageError(`Phase "${record.name}" did not commit. ${error.message}`)
          : exceptions.refusal('store_unavailable', { cause: error }),
      );
    }
  }

  private inside<T>(name: string, kind: 'transaction' | 'call', work: () => T): T {
    return position.run({ ...position.getStore()!, phase: { name, kind } }, work);
  }

  private readEntry(name: string, values: unknown[], options: CodecOptions): EntryContent {
    const { attempt } = this;
    const method = `@Resumable('${name}')`;
    const refuse = (problem: string): unknown =>
      attempt.fail(new IdempotencyUsageError(`${method} ${problem}`), 'lasting');
    if (this.method !== 'not_entered') {
      throw refuse('is the second entry of one operation. Mark only the outermost method.');
    }
    if (this.started) {
      const [phase] = this.started;
      throw refuse(
        `was entered after phase "${phase}". Move all the operation's phases inside it.`,
      );
    }
    const recorded = attempt.records.entry?.name;
    if (recorded !== undefined && recorded !== name) {
      throw refuse(`was entered by an operation that began in '${recorded}'. Keep that name.`);
    }
    this.method = 'entered';
    try {
      return attempt.records.enter(name, () => this.entryOf(values), options);
    } catch (error) {
      throw recorded
        ? unreadable(attempt, `${method} has recorded arguments that`, error)
        : refuse(`has arguments that cannot be recorded: ${(error as Error).message}.`);
    }
  }

  /** Only what differs from the defaults is stored. */
  private entryOf(values: unknown[]): EntryContent {
    const { settings, runtime } = this.attempt;
    const { isolation, repeatable, keyLifetimeMs } = settings;
    const entry: EntryContent = { values };
    if (isolation) entry.isolation = isolation;
    if (repeatable !== undefined) entry.repeatable = repeatable;
    if (keyLifetimeMs !== OPERATION_DEFAULTS.keyLifetimeMs) entry.keyLifetimeMs = keyLifetimeMs;
    if (runtime.context) entry.context = runtime.context.save();
    return entry;
  }

  private checkRules(name: string, work: unknown): void {
    const { attempt, firstThrown } = this;
    const mistake = this.mistakeIn(name, work);
    if (mistake) throw attempt.fail(new IdempotencyUsageError(mistake), 'lasting');
    // These two depend on how an attempt goes, so the next one may get past them.
    if (!this.closed && !firstThrown) return;
    const problem = this.closed
      ? 'its handler had ended. Await every phase. If a shared queue runs the jobs of several requests, wrap each job in AsyncLocalStorage.bind.'
      : `"${firstThrown!.name}" had thrown, and that one may yet take effect. Let the error through, so that the retry resumes there.`;
    throw attempt.fail(new IdempotencyUsageError(`Phase "${name}" was started after ${problem}`));
  }

  /** Why the code could never start this phase here, if it could not. */
  private mistakeIn(name: string, work: unknown): string | undefined {
    const { inMethod, phase: outer } = position.getStore()!;
    if (typeof name !== 'string' || !PHASE_NAME.test(name)) {
      return 'The name of a phase must be text of 1 to 200 characters, without control characters.';
    }
    const phase = `Phase "${name}"`;
    if (typeof work !== 'function') {
      return `${phase} needs a function as its second argument. A promise has already started, and would run again on every attempt.`;
    }
    if (outer?.kind === 'transaction') {
      return `${phase} was started inside the transaction "${outer.name}". A rollback cannot undo a foreign call or a record: move it before or after that transaction.`;
    }
    if (outer) {
      return `${phase} was started inside the call "${outer.name}". Phases do not nest: move it before or after that call.`;
    }
    if (this.attempt.settings.transactional) {
      return `${phase} was started in a handler with "transactional: true", whose one transaction leaves no room for phases. Remove that option.`;
    }
    if (this.attempt.runtime.store.inTransaction()) {
      return `${phase} was started inside an open transaction. A phase commits or calls on its own: move it outside.`;
    }
    if (this.closed || this.firstThrown) return undefined;
    if (this.started?.has(name)) {
      return `${phase} was started twice in one operation. Give each its own name, such as "${name}:" and an id. If a shared queue runs the jobs of several requests, wrap each job in AsyncLocalStorage.bind.`;
    }
    if (this.started?.size === MAX_PHASES) {
      return `${phase} is past the limit of ${MAX_PHASES} phases in one operation. Split the work into several operations.`;
    }
    if (this.method !== 'not_entered' && !inMethod) {
      return `${phase} lies outside the operation's @Resumable method, where the completer would never run it. Move it inside.`;
    }
    return undefined;
  }
}

function notAwaited(name: string): IdempotencyUsageError {
  return new IdempotencyUsageError(
    `The call "${name}" was not sent, because its handler had returned without waiting for it. Await every phase. If a shared queue runs the jobs of several requests, wrap each job in AsyncLocalStorage.bind.`,
  );
}
