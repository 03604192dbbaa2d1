// The life of an attempt, from top to bottom: claim, run, renew, end.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Answer,
  decodeAnswer,
  encodeAnswer,
  type Outcome,
  repeatOutcome,
  type StoredOutcome,
  storeOutcome,
} from './answer';
import { UnknownKeyError } from './cipher';
import { Effects, type OpenWrites } from './effects';
import { underWatch } from './watch';
import {
  describeCauses,
  describeError,
  IdempotencyUsageError,
  summarizeCauses,
  UnfinishedError,
} from './errors';
import { Lease } from './lease';
import { unreadable } from './phase';
import { PhaseSequence, position } from './phases';
import {
  decide,
  type Facts,
  isClientError,
  judge,
  refusalFor,
  retryAfterSeconds,
  type Verdict,
} from './policy';
import { placeOf, Records } from './records';
import type { Runtime } from './runtime';
import type { OperationSettings } from './settings';
import {
  type Ending,
  type EndWrite,
  HANDLER,
  type Mark,
  type OperationRequest,
  type OperationState,
  type TakenOperation,
  type Transaction,
} from './store';
import { delayAfter, LATE, within } from './timing';

/** Each lost race means that another request got ahead, so a few are as good as a live lease. */
const MAX_RACES = 4;
const WHILE_WAITING = { minDelayMs: 5, maxDelayMs: 100 };
const WHILE_STORE_FAILS = { minDelayMs: 5, maxDelayMs: 1000 };
/** How long a response is held for a store that does not answer. */
const HOLD_MS = 2000;
const OUTAGE_LOG_INTERVAL_MS = 10_000;

const ENDINGS: Record<Exclude<Verdict, 'save'>, Ending> = {
  free: 'freed',
  release: 'released',
  interrupt: 'interrupted',
  park: 'parked',
};

const MAY_RUN_AGAIN = new Set<Ending | 'lost'>(['freed', 'released', 'paused', 'lost']);

/** A saved answer that can be given again. */
export type Replay = Exclude<Answer, { kind: 'not_kept' }>;

/** The right to run an operation, as a claim or a takeover gave it. */
export interface Grant {
  owner: string;
  /** When its statement was sent, on the scale of `performance.now()`. */
  askedAt: number;
  /** What earlier attempts left, after a takeover. */
  taken?: TakenOperation;
  byCompleter?: boolean;
}

/** How an attempt was answered. */
export interface Response {
  status: number;
  /** What the handler threw, if it did. */
  error?: unknown;
  /** What its caller is about to get. Missing if the handler's caller has gone. */
  answer?: Answer;
  /** Without a caller: the handler's outcome, which is kept for a retry. */
  outcome?: Outcome;
  /** Filters that are out of sight get the error, and may give it any status. */
  precedesFilters?: boolean;
  /** Why the completer parks the operation without running it. The last error is kept. */
  parksFor?: string;
}

// 1. Claim

/** Resolves to an attempt to run or to the saved answer, or throws the contract's refusal. */
export async function claim(
  runtime: Runtime,
  request: OperationRequest,
): Promise<Attempt | Replay> {
  const { store, exceptions, log } = runtime;
  if (store.inTransaction()) {
    throw new IdempotencyUsageError(
      'An operation was started inside an open transaction. Its claim must commit on its own: start it before the transaction.',
    );
  }
  const deadline = performance.now() + request.settings.waitMs;
  try {
    for (let races = 0, waits = 0; ;) {
      const claimed = await claimOnce(runtime, request);
      if (!('leaseLeftMs' in claimed)) return claimed;
      if (claimed === RACED && ++races < MAX_RACES) continue;
      const leftMs = deadline - performance.now();
      if (leftMs <= 0) {
        const seconds = retryAfterSeconds(request.settings.leaseMs, claimed.leaseLeftMs);
        throw exceptions.refusal('key_in_use', { retryAfterSeconds: seconds });
      }
      await sleep(Math.min(delayAfter(++waits, WHILE_WAITING), leftMs));
    }
  } catch (cause) {
    if (exceptions.isRefusal(cause)) throw cause;
    const message = `Requests get 503: the store is unavailable. ${describeError(cause)}`;
    log.once('outage', message, OUTAGE_LOG_INTERVAL_MS);
    throw exceptions.refusal('store_unavailable', { cause });
  }
}

/** Another attempt has the key. */
interface InUse {
  leaseLeftMs: number | null;
}

const RUNS_HERE: InUse = { leaseLeftMs: null };
/** The key changed while it was looked at. */
const RACED: InUse = { leaseLeftMs: null };

async function claimOnce(
  runtime: Runtime,
  request: OperationRequest,
): Promise<Attempt | Replay | InUse> {
  const { store, running, exceptions } = runtime;
  const local = running.get(request);
  if (local && !local.lease.isLost) {
    if (local.request.fingerprint.equals(request.fingerprint)) return RUNS_HERE;
    throw exceptions.refusal('key_reused');
  }

  const grant = { owner: randomUUID(), askedAt: performance.now() };
  const existing = await store.claim(request, grant.owner);
  if (!existing) return new Attempt(runtime, request, grant);

  switch (decide(existing, request)) {
    case 'replay': {
      const stored = existing.answer ?? (await store.readAnswer(request));
      return stored ? replay(runtime, request, stored) : RACED;
    }
    case 'reused':
      throw exceptions.refusal('key_reused');
    case 'interrupted':
      throw exceptions.refusal('outcome_unknown');
    case 'in_use':
      return existing;
    case 'take_over': {
      if (running.get(request)) return RUNS_HERE;
      const askedAt = performance.now();
      const taken = await store.takeOver(request, request.settings.leaseMs);
      return taken ? new Attempt(runtime, request, { owner: taken.owner, askedAt, taken }) : RACED;
    }
    case 'expire':
      await store.expire(request);
      return RACED;
    case 'claim_again':
      return RACED;
  }
}

function replay(runtime: Runtime, request: OperationRequest, stored: Buffer): Replay {
  const { cipher, exceptions, events, log } = runtime;
  let answer: Answer;
  try {
    answer = decodeAnswer(cipher.open(stored, placeOf('answer', request)));
  } catch (cause) {
    log.error(`A saved answer cannot be read. ${describeError(cause)}`);
    // Another instance may have the key already.
    const reason = cause instanceof UnknownKeyError ? 'store_unavailable' : 'answer_not_kept';
    throw exceptions.refusal(reason, { cause });
  }
  if (answer.kind === 'not_kept') throw exceptions.refusal('answer_not_kept');
  events.emit('replayed', { scope: request.scope, key: request.key });
  return answer;
}

/** One run of an operation. Whoever holds it calls `run`, and then `end`. */
export class Attempt {
  readonly scope: string;
  readonly key: string;
  readonly owner: string;
  readonly settings: OperationSettings;
  readonly startedAt: number;
  /** 1 for the attempt that claimed the key. */
  readonly number: number;
  /** Where the operation stood when this attempt began. */
  readonly state: OperationState;

  readonly lease: Lease;
  readonly records: Records;
  readonly effects: Effects;
  readonly phases: PhaseSequence;

  private readonly byCompleter: boolean;
  private worstFault?: { error: unknown; kind: 'passing' | 'lasting' };
  /** With `transactional: true`, the transaction that the answer commits in. */
  private handlerTransaction?: Transaction;
  private readonly transactions: Transaction[] = [];
  private openWrites?: OpenWrites;
  private isRunning = false;
  private isRolledBack = false;
  private endedAs?: Ending | 'lost';
  /** Set when the key is freed. It takes the key back, once. */
  private reclaim?: () => Promise<boolean>;

  constructor(
    readonly runtime: Runtime,
    readonly request: OperationRequest,
    { owner, askedAt, taken, byCompleter = false }: Grant,
  ) {
    const { scope, key } = request;
    this.scope = scope;
    this.key = key;
    this.owner = owner;
    this.settings = request.settings;
    this.startedAt = askedAt;
    this.number = taken?.attempts ?? 1;
    this.state = taken?.state ?? 'open';
    this.byCompleter = byCompleter;
    this.lease = new Lease(runtime, this);
    this.records = new Records(runtime, this, taken);
    this.effects = new Effects(this, taken?.marks ?? []);
    this.phases = new PhaseSequence(this);

    runtime.running.add(this);
    const by = byCompleter ? 'completer' : 'retry';
    if (taken) runtime.events.emit('takenOver', { scope, key, attempt: this.number, by });
    else runtime.events.emit('claimed', { scope, key });
  }

  // 2. Run

  /**
   * Runs the handler, and resolves to the outcome that its caller should see. Never rejects.
   *
   * @param restore Turns a value that an earlier attempt kept into the handler's.
   */
  async run<T>(handler: () => T | Promise<T>, restore?: (kept: never) => T): Promise<Outcome<T>> {
    let outcome: Outcome<T>;
    this.isRunning = true;
    try {
      if (this.runtime.checkpoint) await this.reach('after the claim');
      const value = await underWatch(this.effects, () =>
        position.run({ sequence: this.phases }, () => this.start(handler, restore)),
      );
      outcome = { failed: false, value };
    } catch (error) {
      outcome = { failed: true, error: error ?? new Error('The handler threw nothing.') };
      await this.handlerTransaction?.rollBack();
    }
    const unawaited = this.phases.close(!outcome.failed);
    if (unawaited) await unawaited;
    this.openWrites = this.effects.openWrites();
    this.isRunning = false;
    this.cleanUp();
    return this.review(outcome);
  }

  /** Runs what follows the handler, such as interceptors on the way out, in its transaction. */
  continue(work: () => void): void {
    if (this.handlerTransaction) this.handlerTransaction.run(work);
    else work();
  }

  /** Whether the calling code runs inside the handler. */
  get isCaller(): boolean {
    return position.getStore()?.sequence === this.phases;
  }

  /** Whether it has given up its key, or is doing so. */
  get isFreed(): boolean {
    return this.reclaim !== undefined;
  }

  /** The first fault, or the first lasting one. */
  get fault(): { error: unknown } | undefined {
    return this.worstFault;
  }

  /** Notes a fault that the handler cannot catch away, and returns its error. */
  fail(error: unknown, kind?: 'lasting'): unknown {
    if (!this.worstFault || (kind && this.worstFault.kind !== kind)) {
      this.worstFault = { error, kind: kind ?? 'passing' };
    }
    return error;
  }

  /** Opens a transaction that is rolled back at once if the lease is lost. */
  async begin(isolation = this.settings.isolation): Promise<Transaction> {
    const { store, exceptions } = this.runtime;
    const transaction = await store.begin(isolation).catch((cause: unknown) => {
      throw exceptions.refusal('store_unavailable', { cause });
    });
    this.transactions.push(transaction);
    if (!this.isRolledBack) return transaction;
    await transaction.rollBack();
    throw exceptions.refusal('key_in_use');
  }

  /** Names a point at which a crash would matter. */
  reach(point: string): Promise<void> | undefined {
    return this.runtime.checkpoint?.(point, this);
  }

  /** @internal */
  mark(mark: Mark): Promise<boolean> {
    return this.reclaim ? this.reclaim() : this.runtime.store.mark(this, mark);
  }

  /** @internal */
  onEffect(): void {
    if (this.phases.progress.method !== 'returned' || this.byCompleter) return;
    const { handler } = this.request;
    const error = new IdempotencyUsageError(
      `${handler} has an effect after its @Resumable method. The completer calls only that method, so after a crash the effect would never happen. Move it into a phase of the method, or add a message to the outbox there.`,
    );
    this.runtime.log.once(`late effect of ${handler}`, describeError(error));
  }

  private start<T>(handler: () => T | Promise<T>, restore?: (kept: never) => T): T | Promise<T> {
    const { exceptions } = this.runtime;
    const [kept] = this.records.of(HANDLER);
    if (kept) {
      let stored: StoredOutcome;
      try {
        stored = this.records.read(kept) as StoredOutcome;
      } catch (error) {
        throw unreadable(this, 'The outcome that an earlier attempt kept', error);
      }
      const value = repeatOutcome(stored, exceptions);
      return restore ? restore(value as never) : (value as T);
    }
    if (this.effects.level === 'other') {
      const cause = new UnfinishedError(
        `An earlier attempt ${this.effects.description} and left no answer, so the handler does not run again.`,
      );
      const reason = this.state === 'completed' ? 'answer_not_kept' : 'outcome_unknown';
      throw this.fail(exceptions.refusal(reason, { cause }), 'lasting');
    }
    const { transactional, repeatable } = this.settings;
    return transactional || repeatable === false ? this.prepareAndRun(handler) : handler();
  }

  private async prepareAndRun<T>(handler: () => T | Promise<T>): Promise<T> {
    if (this.settings.repeatable === false) await this.effects.declare();
    if (!this.settings.transactional) return handler();
    this.handlerTransaction = await this.begin();
    return this.handlerTransaction.run(handler);
  }

  /** Replaces an outcome that would mislead, early enough for the application's filters to see it. */
  private review<T>(outcome: Outcome<T>): Outcome<T> {
    const { exceptions, log } = this.runtime;
    if (this.lease.isLost) this.fail(exceptions.refusal('key_in_use'));
    if (!this.fault && !outcome.failed && !this.phases.progress.unreached) return outcome;

    const response = this.responseTo(this.fault ? { failed: true, ...this.fault } : outcome);
    const facts = this.facts(response);
    // Only a filter can give such an error its status, and `saveIf` is asked about that.
    const isUndecided = facts.thrown === 'other' || (outcome.failed && this.settings.saveIf);
    if (!this.fault && isUndecided) return outcome;

    const verdict = judge(facts);
    const refusal = this.refusal(verdict, facts, response);
    if (!refusal) return this.fault ? { failed: true, error: this.fault.error } : outcome;
    const error = this.fail(this.causeOf(response), verdict === 'park' ? 'lasting' : undefined);
    // The framework would have logged it, had it got that far.
    const isExpected = exceptions.read(error) ?? error instanceof UnfinishedError;
    if (!isExpected) log.error((error as Partial<Error>).stack ?? 'Error');
    return { failed: true, error: refusal };
  }

  // 3. Renew. The lease does that on its own timer, and calls these two.

  /** @internal */
  onLeaseLost(): void {
    this.runtime.events.emit('leaseLost', { scope: this.scope, key: this.key });
    void this.rollBack();
  }

  /** Ends the attempt without a word to the store, as the death of its process would. */
  async abandon(): Promise<void> {
    this.lease.lose();
    this.finish('lost');
    await this.rollBack();
  }

  // 4. End

  /** The response that the framework gives an outcome when no filter changes it. */
  responseTo(outcome: Outcome): Response {
    if (!outcome.failed) return { status: 200 };
    const { error } = outcome;
    return { status: this.runtime.exceptions.read(error)?.status ?? 500, error };
  }

  /** What `end` would do now. A `saveIf` that throws leaves it to the error policy. */
  verdictOn(response: Response, facts = this.facts(response)): Verdict {
    const { saveIf } = this.settings;
    try {
      const { status, error, parksFor } = response;
      if (parksFor) return 'park';
      return judge(facts, saveIf && (() => saveIf({ status, error })));
    } catch (error) {
      this.runtime.log.error(`The option "saveIf" threw. ${describeError(error)}`);
      return judge(facts);
    }
  }

  /** Ends the attempt. Resolves to a refusal if the response must not be given. Never rejects. */
  async end(response: Response): Promise<Error | undefined> {
    // A handler that sends its response itself may not have returned yet.
    if (this.isRunning) await this.phases.close();
    const isTested = this.runtime.checkpoint && response.answer;
    if (isTested) await this.reach('before the answer is saved');
    const facts = this.facts(response);
    const verdict = this.verdictOn(response, facts);

    if (this.openWrites?.state === 'open' && (verdict === 'save' || verdict === 'free')) {
      // Whoever opened that transaction may be waiting for the response before it commits.
      void this.openWrites.ended.then(() => this.end(response));
      return undefined;
    }
    const refusal = await (verdict === 'save'
      ? this.save(response)
      : this.giveUp(verdict, facts, response));
    if (isTested) await this.reach('after the answer is saved');
    return refusal;
  }

  /** Rolls back every open transaction of the attempt, and lets it open no more. */
  async rollBack(): Promise<void> {
    this.isRolledBack = true;
    await Promise.all(this.transactions.map((transaction) => transaction.rollBack()));
  }

  private async save(response: Response): Promise<Error | undefined> {
    const { answer, status, error } = response;
    if (!answer) return void (await this.write(this.keepForRetry(response)));
    if (this.handlerTransaction && error === undefined) {
      return this.commit(this.handlerTransaction, this.answered(answer));
    }
    const saved = await within(HOLD_MS, this.write(this.answered(answer)));
    // The work of a success has committed, so its client may know while the save goes on.
    if (saved === true || (saved === LATE && status < 400)) return undefined;
    const { exceptions } = this.runtime;
    if (saved === false) return exceptions.refusal('key_in_use');
    const { callSent } = this.phases.progress;
    return exceptions.refusal(callSent ? 'outcome_unknown' : 'store_unavailable');
  }

  private async commit(transaction: Transaction, write: EndWrite): Promise<Error | undefined> {
    const { store, exceptions, log } = this.runtime;
    try {
      await store.commit(transaction, write);
      return void this.report(write);
    } catch (cause) {
      if (store.classify(cause) === 'lease_lost') this.lease.lose();
      log.error(`A handler's transaction did not commit. ${describeError(cause)}`);
      const response = { status: 503, error: this.fail(cause) };
      const facts = this.facts(response);
      await this.giveUp(facts.effect === 'other' ? 'interrupt' : 'release', facts, response);
      return exceptions.refusal('store_unavailable', { cause });
    }
  }

  /** With no caller to answer, a later retry makes the answer from what is recorded here. */
  private keepForRetry({ outcome }: Response): EndWrite {
    const { records } = this;
    const { thrown } = this.phases;
    const keep = (name: string, kept: Outcome): EndWrite => {
      const stored = storeOutcome(kept, this.runtime.exceptions);
      const limit = { maxBytes: this.settings.maxAnswerBytes };
      records.addLater(records.make(name, 'outcome', stored, limit)[0]);
      return this.ending('completed');
    };
    if (records.of(HANDLER).length > 0) return this.ending('completed');
    try {
      if (outcome) return keep(HANDLER, outcome);
    } catch {
      // With phases, the retry can make the outcome again from their records.
    }
    if (!records.exist) return this.answered({ kind: 'not_kept' });
    if (!thrown) return this.ending('completed');
    try {
      // Its rollback left no record, and the retry must not run it after all.
      return keep(thrown.name, { failed: true, error: thrown.error });
    } catch (cause) {
      const problem = `The error of phase "${thrown.name}" cannot be recorded.`;
      return this.ending('parked', new UnfinishedError(problem, { cause }));
    }
  }

  private async giveUp(
    verdict: Exclude<Verdict, 'save'>,
    facts: Facts,
    response: Response,
  ): Promise<Error | undefined> {
    const refusal = this.refusal(verdict, facts, response);
    // A client that is told 4xx may pay another way, so the completer must not go on.
    const isToldNo = response.answer && !refusal && isClientError(response.status);
    const pauses = verdict === 'release' && facts.hasRecords && isToldNo;
    const write = response.parksFor
      ? { ...this.ending('parked'), reason: response.parksFor }
      : this.ending(pauses ? 'paused' : ENDINGS[verdict], this.causeOf(response));

    const written = this.rollBack().then(() => this.write(write));
    if (verdict === 'free') {
      let saved: Promise<boolean> | undefined;
      this.reclaim = () => (saved ??= written.then(() => this.saveAfterAll(response)));
    }
    const isWritten = (await within(HOLD_MS, written)) === true;
    if (!pauses || isWritten || facts.thrown === 'fault') return refusal;
    return this.runtime.exceptions.refusal('outcome_unknown', { cause: response.error });
  }

  /** The handler has left an effect running, so its key is not free: retries get the same answer. */
  private async saveAfterAll({ answer = { kind: 'not_kept' } }: Response): Promise<boolean> {
    const { store } = this.runtime;
    if (await store.claim(this.request, this.owner)) return false;
    return store.end(this.answered(answer));
  }

  /** Keeps trying for as long as the lease is held. Resolves to `false` if it was lost first. */
  private async write(write: EndWrite): Promise<boolean> {
    const { store, log } = this.runtime;
    for (let failures = 0; !this.lease.isLost;) {
      try {
        if (!write.answer) await this.records.flush();
        if (!(await store.end(write))) break;
        this.report(write);
        return true;
      } catch (error) {
        if (this.lease.isLost) break;
        if (++failures === 1) {
          log.warn(`The end of an attempt is not saved yet. ${describeError(error)}`);
        }
        await sleep(delayAfter(failures, WHILE_STORE_FAILS));
      }
    }
    await this.abandon();
    return false;
  }

  private report({ ending, reason = '' }: EndWrite): void {
    const { scope, key } = this;
    const { events, log } = this.runtime;
    const durationMs = performance.now() - this.startedAt;
    this.finish(ending);
    events.emit('settled', {
      scope,
      key,
      ending: ending === 'paused' ? 'released' : ending,
      durationMs,
    });
    if (this.state !== 'open' || (ending !== 'parked' && ending !== 'interrupted')) return;

    events.emit(ending, { scope, key, reason });
    log.error(`An operation is ${ending} and needs an operator: payonce keys list --stuck`);
    if (this.effects.level !== 'other') return;
    const { handler } = this.request;
    log.once(
      `effects of ${handler}`,
      `${handler} ${this.effects.description} outside a phase and then failed, so it cannot run again. It would finish by itself with its writes under "transactional: true" or in phases.transaction, and its requests in phases.call.`,
    );
  }

  /** Stops the renewals, and lets this instance take the key again. */
  private finish(ending: Ending | 'lost'): void {
    this.endedAs = ending;
    this.lease.end();
    this.runtime.running.remove(this);
    if (ending === 'answered') this.effects.stop(0);
    this.cleanUp();
  }

  /** What the handler has left running, such as a timer, belongs to the attempt until here. */
  private cleanUp(): void {
    const { endedAs } = this;
    if (this.isRunning || !endedAs) return;
    for (const transaction of this.transactions) transaction.close();
    this.effects.stop(MAY_RUN_AGAIN.has(endedAs) ? this.settings.leaseMs : 0);
  }

  private facts({ status, error, answer, precedesFilters = false }: Response): Facts {
    const { records, openWrites } = this;
    const { callSent, unbooked, unreached, method } = this.phases.progress;
    const isUndone =
      openWrites?.state === 'rolled back' ||
      (this.settings.transactional && !answer && this.isRolledBack);
    return {
      status,
      precedesFilters,
      thrown: this.kindOf(error),
      fault: this.worstFault?.kind,
      undone: isUndone && (error === undefined || !answer),
      effect: this.effects.level,
      isFirstAttempt: this.number === 1,
      state: this.state,
      hasRecords: records.exist,
      completerCanResume: records.entry !== undefined && !this.byCompleter,
      callSent,
      unbooked,
      unreached,
      method,
    };
  }

  private kindOf(error: unknown): Facts['thrown'] {
    if (error === undefined) return 'nothing';
    const { store, exceptions } = this.runtime;
    if (exceptions.isRefusal(error) || error instanceof IdempotencyUsageError) return 'fault';
    if (exceptions.read(error)) return 'http';
    const failure = store.classify(error);
    if (!failure) return 'other';
    return failure === 'rejected' ? 'rejected' : 'fault';
  }

  /** Nothing if the response may stand, or is that refusal already. */
  private refusal(verdict: Verdict, facts: Facts, response: Response): Error | undefined {
    const { exceptions } = this.runtime;
    const reason = refusalFor(verdict, facts);
    if (!reason) return undefined;
    const refusal = exceptions.refusal(reason, { cause: this.causeOf(response) });
    const { error } = response;
    const isGiven = exceptions.isRefusal(error) && error!.constructor === refusal.constructor;
    return isGiven ? undefined : refusal;
  }

  /** What an operator needs to know about an attempt that did not finish. */
  private causeOf({ status, error }: Response): unknown {
    if (this.fault) return this.fault.error;
    const { unreached, method } = this.phases.progress;
    if (!unreached || status >= 500) return error ?? new UnfinishedError(`Status ${status}`);
    return this.records.entry && method === 'not_entered'
      ? new UnfinishedError('A retry ended before its @Resumable method.', { cause: error })
      : Object.assign(this.phases.strayed('the handler ended'), { cause: error });
  }

  private answered(answer: Answer): EndWrite {
    return {
      ownership: this,
      ending: 'answered',
      retentionMs: this.settings.retentionMs,
      answer: this.runtime.cipher.seal(encodeAnswer(answer), placeOf('answer', this)),
      hasRecords: this.records.exist,
      hasMarks: this.effects.exist,
    };
  }

  private ending(ending: Ending, error?: unknown): EndWrite {
    const { codec, cipher, exceptions } = this.runtime;
    const { retentionMs } = this.settings;
    const write = { ownership: this, ending, retentionMs, delayMs: this.records.resumeDelayMs };
    if (error === undefined) return write;
    let cause: unknown = error;
    while (exceptions.isRefusal(cause) && (cause as Error).cause) cause = (cause as Error).cause;
    const content = cipher.seal(codec.encode(describeCauses(cause)), placeOf('error', this));
    return { ...write, reason: summarizeCauses(cause), error: content };
  }
}

// Outside HTTP, an answer is a value or an error.

/** Runs the handler once, and gives every later caller its value or its final error. */
export async function runOnce<T>(
  runtime: Runtime,
  request: OperationRequest,
  handler: () => T | Promise<T>,
): Promise<T> {
  const claimed = await claim(runtime, request);
  if (!(claimed instanceof Attempt)) return repeat(runtime, claimed) as T;
  const outcome = await claimed.run(handler);
  const answer = answerOf(claimed, outcome);
  const refusal = await claimed.end({ ...claimed.responseTo(outcome), answer });
  if (refusal) throw refusal;
  if (outcome.failed) throw outcome.error;
  return outcome.value;
}

/** Returns the value of a saved answer, or throws its error. */
export function repeat({ codec, exceptions, log }: Runtime, saved: Replay): unknown {
  if (saved.kind !== 'outcome') throw exceptions.refusal('key_reused');
  let stored: StoredOutcome;
  try {
    stored = codec.decode(saved.content) as StoredOutcome;
  } catch (cause) {
    log.error(`A saved answer cannot be read. ${describeError(cause)}`);
    throw exceptions.refusal('answer_not_kept', { cause });
  }
  return repeatOutcome(stored, exceptions);
}

/**
 * What is saved of an outcome.
 *
 * @param replies What the application's interceptors have made of its value.
 */
export function answerOf(attempt: Attempt, outcome: Outcome, replies?: unknown[]): Answer {
  const { codec, exceptions, log } = attempt.runtime;
  try {
    const stored = replies ? { value: replies } : storeOutcome(outcome, exceptions);
    const content = codec.encode(stored, { maxBytes: attempt.settings.maxAnswerBytes });
    return { kind: 'outcome', content, isReplies: !!replies };
  } catch (error) {
    if (!replies) {
      log.error(`An answer cannot be kept, so retries get 410. ${describeError(error)}`);
      return { kind: 'not_kept' };
    }
    const { handler } = attempt.request;
    log.once(
      `replies of ${handler}`,
      `What interceptors make of the value of ${handler} cannot be kept, so they get that value again on each replay. ${describeError(error)}`,
    );
    return answerOf(attempt, outcome);
  }
}
