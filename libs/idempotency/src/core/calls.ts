import { asksForToken, digestOf } from './effects';
import { UnfinishedError } from './errors';
import { deriveKey } from './fingerprint';
import { withBodies } from './foreign-values';
import type { Lease } from './lease';
import { BOOLEAN, FUNCTION, integer, type Rules } from './option-rules';
import type { Phase } from './phase';
import type { OutgoingRequest, RequestGate } from './requests';
import { LONG_TIME } from './settings';
import type { Dated, Mark, MarkKind, PhaseRecord } from './store';
import { type EffectWatch, effectWatch } from './watch';

/** What a call to a provider gets. */
export interface CallContext {
  /** The provider's idempotency key, shaped like a UUID. It is the same on every attempt. */
  key: string;
  /** Aborts at the timeout, or when the attempt loses its lease. */
  signal: AbortSignal;
  /**
   * An earlier send may have taken effect. A refusal that the provider gives before it looks at the
   * key, such as a 400, is then no verdict.
   */
  isRepeat: boolean;
}

/** What a provider says about a call that may have reached it. */
export type Inquiry<T> =
  { status: 'found'; result: T } | { status: 'pending' } | { status: 'not_found' };

/** The options of `phases.call`. */
export interface CallOptions<T> {
  /** For a provider without idempotency keys: asks what became of an earlier send. */
  inquire?: (context: CallContext) => Inquiry<T> | Promise<Inquiry<T>>;
  /** After this the outcome is unknown. Default: 60,000. */
  timeoutMs?: number;
  /** How long after a send's deadline it may still arrive. Default: 5 minutes. */
  settleMs?: number;
  /** How long after the first send the provider still knows the key. Default: the handler's. */
  keyLifetimeMs?: number;
  /** It does no harm if it happens twice, so it is sent again even without its key. */
  repeatable?: boolean;
}

/** The content of a `sent` record. This is a stored format. */
export interface Send {
  key: string;
  timeoutMs: number;
  /** Only if the call set it. */
  settleMs?: number;
  /** The call had an `inquire`, so its provider may know no keys. */
  inquires?: true;
}

/** The options of a call that sets none. */
export const CALL_DEFAULTS = { timeoutMs: 60_000, settleMs: 5 * 60_000 };

const RULES: Rules<CallOptions<unknown>> = {
  inquire: FUNCTION,
  timeoutMs: integer(1),
  settleMs: integer(0),
  keyLifetimeMs: LONG_TIME,
  repeatable: BOOLEAN,
};

const IGNORES_KEY =
  'was sent without its key, so its provider would take a repeat for a new request. Find out what happened there, then resolve the call. To let it finish by itself, pass "key" to the provider, or give it "inquire" or "repeatable: true".';

/** What a call needs from the attempt's run through its phases. */
export interface CallHooks {
  /** Runs the application's function as a part of this phase. */
  inside<Result>(work: () => Result): Result;
  onSent(): void;
}

/** A call to another system, which no rollback can undo. */
export class Call<T> {
  private readonly options: CallOptions<T>;
  private readonly timeoutMs: number;

  constructor(
    private readonly phase: Phase,
    private readonly work: (context: CallContext) => T | Promise<T>,
    options: CallOptions<T>,
    private readonly hooks: CallHooks,
  ) {
    this.options = phase.check<CallOptions<T>>(options, RULES);
    this.timeoutMs = this.options.timeoutMs ?? CALL_DEFAULTS.timeoutMs;
  }

  /** Resolves to the recorded result, or else finds it out or sends the call. */
  async run(): Promise<T> {
    const { phase } = this;
    const { records, attempt } = phase;
    const result = records.find(({ kind }) => kind === 'result');
    if (result) return phase.read<T>(result);
    if (records.length > 0 && records[0].kind !== 'sent') {
      throw phase.park('is recorded as a transaction, and is now a call.');
    }
    phase.refuseIfCompleted();

    const key = records[0] ? this.readSend(records[0]).key : deriveKey(attempt.request, phase.name);
    const sends = records.slice(records.findLastIndex(({ kind }) => kind === 'void') + 1);
    if (sends.length > 0 && this.options.inquire) {
      const found = await this.inquire(this.options.inquire, key, sends);
      if (found) return this.keep(found.result);
    } else if (sends.length > 0 && !this.options.repeatable) {
      this.refuseUnsafeRepeat(sends);
    }
    return this.keep(await this.send(key, sends.length > 0));
  }

  /** Finds the result of the earlier sends, or else makes sure that they have had no effect. */
  private async inquire(
    inquire: NonNullable<CallOptions<T>['inquire']>,
    key: string,
    sends: Dated<PhaseRecord>[],
  ): Promise<{ result: T } | undefined> {
    const { settleMs = CALL_DEFAULTS.settleMs } = this.options;
    const askedAt = performance.now();
    const deadlines = sends.map((send) => send.at + this.readSend(send).timeoutMs);
    const inquiry: Inquiry<T> | undefined = await this.ask(askedAt + this.timeoutMs, (signal) =>
      effectWatch.exit(() => inquire({ key, signal, isRepeat: true })),
    ).catch((error: unknown) => Promise.reject(this.unknown('Its inquiry failed.', error)));

    if (inquiry?.status === 'found') return inquiry;
    if (inquiry?.status === 'pending') throw this.unknown('The provider says that it is pending.');
    if (inquiry?.status !== 'not_found') {
      throw this.unknown(`Its "inquire" must give the status 'found', 'pending' or 'not_found'.`);
    }
    if (askedAt >= Math.max(...deadlines) + settleMs) return undefined;
    throw this.unknown('It is not found, but may still be on its way.');
  }

  private refuseUnsafeRepeat(sends: Dated<PhaseRecord>[]): void {
    const { phase } = this;
    if (sends.some((send) => this.readSend(send).inquires)) {
      throw phase.park(
        'was sent with "inquire" and now has none, so its provider may take a repeat for a new request. Keep "inquire" while operations are open.',
      );
    }
    const marks = phase.attempt.effects.of(phase.name);
    const beganWithoutKey = this.work.length === 0 || marks.some(isOfKind('key_unread'));
    if (beganWithoutKey && !marks.some(isOfKind('key_read', 'keyed')))
      throw phase.park(IGNORES_KEY);

    const { keyLifetimeMs = phase.attempt.settings.keyLifetimeMs } = this.options;
    if (performance.now() - sends[0].at < keyLifetimeMs) return;
    throw phase.park(
      'was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.',
    );
  }

  private async send(key: string, wasSent: boolean): Promise<T> {
    const { phase, timeoutMs } = this;
    const { attempt, name } = phase;
    const { inquire, repeatable, settleMs } = this.options;
    const send: Send = { key, timeoutMs };
    if (settleMs !== undefined) send.settleMs = settleMs;
    if (inquire) send.inquires = true;
    // From before the record, so that no send can outlast the deadline that the record implies.
    const deadline = performance.now() + timeoutMs;
    try {
      await attempt.records.flush(attempt.records.make(name, 'sent', send)[0]);
      this.hooks.onSent();
      await attempt.reach(`before the call "${name}"`);
      await attempt.lease.confirm();
    } catch (error) {
      throw attempt.fail(error);
    }

    // An inquiry that lets another send through has ruled the earlier ones out.
    const isRepeat = wasSent && !inquire;
    const watch = new CallWatch(phase, key, { wasSent, needsKey: !inquire, isOff: !!repeatable });
    let result: T;
    try {
      result = await this.ask(deadline, (signal) => watch.run(this.work, signal, isRepeat));
    } catch (error) {
      const unknown = this.unknown('', error);
      await watch.finish();
      throw watch.missesKey ? phase.park(IGNORES_KEY, error) : unknown;
    }
    await watch.finish();
    await attempt.reach(`after the call "${name}"`);
    return result;
  }

  private ask<Result>(
    deadline: number,
    work: (signal: AbortSignal) => Result | Promise<Result>,
  ): Promise<Result> {
    const { lease } = this.phase.attempt;
    return callBefore(deadline, lease, (signal) =>
      this.hooks.inside(async () => withBodies(await work(signal))),
    );
  }

  /** If the process dies before the next write, the call is merely unknown again. */
  private keep(result: T): T {
    const [record, copy] = this.phase.record('result', result, { lenient: true });
    this.phase.attempt.records.addLater(record);
    return copy;
  }

  private readSend(record: PhaseRecord): Send {
    const send = this.phase.read<Partial<Send> | undefined>(record);
    if (typeof send?.key === 'string' && Number.isInteger(send.timeoutMs)) return send as Send;
    throw this.phase.park('has a record that cannot be read. It lacks the key or the timeout.');
  }

  private unknown(reason: string, error?: unknown): Error {
    const { attempt, name } = this.phase;
    const { events, exceptions } = attempt.runtime;
    events.emit('callUnknown', { scope: attempt.scope, key: attempt.key, phase: name });
    const message = `The outcome of the call "${name}" is unknown. ${reason}`.trim();
    const cause = new UnfinishedError(message, { cause: error });
    return attempt.fail(exceptions.refusal('outcome_unknown', { cause })) as Error;
  }
}

/** Marks whether a send uses its key and where that goes, and stops a repeat that differs. */
class CallWatch implements EffectWatch {
  readonly watchesWrites = false;

  private readonly earlier: Mark[];
  private keyState: 'unread' | 'marked_unread' | 'read' = 'unread';
  /** Where this send's requests have gone. */
  private readonly targets = new Set<string>();
  /** Resolves when every mark so far has committed, or `stopped` is set. */
  private marking?: Promise<unknown>;
  private stopped?: unknown;

  constructor(
    private readonly phase: Phase,
    private readonly key: string,
    private readonly send: { wasSent: boolean; needsKey: boolean; isOff: boolean },
  ) {
    this.earlier = send.wasSent ? phase.attempt.effects.of(phase.name) : [];
  }

  /** Whether nothing shows that the function would give its provider the key. */
  get missesKey(): boolean {
    if (this.send.isOff || !this.send.needsKey || this.keyState === 'read') return false;
    return !this.earlier.some(isOfKind('key_read', 'keyed'));
  }

  run<T>(work: (context: CallContext) => T, signal: AbortSignal, isRepeat: boolean): T {
    const readKey = (): string => this.readKey(work.length === 0);
    try {
      return effectWatch.run(this, work, {
        get key() {
          return readKey();
        },
        signal,
        isRepeat,
      });
    } finally {
      // Most functions read the key at once, and need no mark for it.
      if (this.missesKey) {
        this.keyState = 'marked_unread';
        this.mark('key_unread', '');
      }
    }
  }

  /** Waits for the marks. What a function makes of a request that was stopped is no verdict. */
  async finish(): Promise<void> {
    if (this.marking) await this.marking;
    if (this.stopped) throw this.stopped as Error;
  }

  gate(): RequestGate | undefined {
    if (this.send.isOff) return undefined;
    return { beforeSend: (request) => this.beforeSend(request), cancel: () => undefined };
  }

  beforeWrite(): Promise<void> {
    return Promise.resolve();
  }

  private readKey(seemsToIgnoreIt: boolean): string {
    const needsMark = this.missesKey && (seemsToIgnoreIt || this.keyState === 'marked_unread');
    if (needsMark) this.mark('key_read', '');
    this.keyState = 'read';
    return this.key;
  }

  private beforeSend(request: OutgoingRequest): Promise<void> {
    if (this.send.wasSent && this.missesKey) this.stopped ??= this.phase.park(IGNORES_KEY);
    else if (this.keyState === 'read' && !asksForToken(request)) this.checkTarget(request);
    return this.finish();
  }

  /** A repeat may go somewhere new only after all that the earlier sends did, and without the key. */
  private checkTarget(request: OutgoingRequest): void {
    const { origin } = request;
    const target = this.targetOf(request);
    if (this.stopped || this.targets.has(target)) return;
    const earlier = this.earlier.filter(isOfKind('keyed')).map(({ detail }) => detail);
    if (earlier.includes(target)) return void this.targets.add(target);

    const missed = earlier.find(
      (each) => !this.targets.has(each) || (target === origin && !each.includes(' ')),
    );
    if (missed === undefined) {
      this.targets.add(target);
      return this.mark('keyed', target);
    }
    const [firstOrigin] = missed.split(' ');
    this.stopped = this.phase.park(
      firstOrigin === origin
        ? `was stopped, because its repeat has another Idempotency-Key than its first send. Pass "key" to every request in a call, and find out what happened at ${origin}.`
        : `was first sent to ${firstOrigin}, and its repeat to ${origin} was stopped: that provider does not know the key. Choose the provider in an earlier phase.`,
    );
  }

  /** The origin alone if a header carries the key. An SDK that is not given it makes one up. */
  private targetOf({ origin, headers }: OutgoingRequest): string {
    if (Object.values(headers).some((value) => value.includes(this.key))) return origin;
    const otherKey = this.send.needsKey ? headers['idempotency-key'] : undefined;
    return `${origin} ${otherKey === undefined ? '-' : digestOf(otherKey)}`;
  }

  private mark(kind: MarkKind, detail: string): void {
    const { attempt, name } = this.phase;
    const marked = attempt.effects
      .markCall({ phase: name, kind, detail })
      .catch((error: unknown) => (this.stopped ??= error));
    this.marking = Promise.all([this.marking, marked]);
  }
}

function isOfKind(...kinds: MarkKind[]): (mark: Mark) => boolean {
  return ({ kind }) => kinds.includes(kind);
}

/** At the deadline, or when the lease is lost, it rejects whether or not the call heeds its signal. */
function callBefore<T>(
  deadline: number,
  lease: Lease,
  call: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const controller = new AbortController();
    const abort = (reason: Error): void => {
      cleanUp();
      controller.abort(reason);
      reject(reason);
    };
    const timeOut = (): void => abort(new DOMException('The call timed out.', 'TimeoutError'));
    const giveUp = (): void => abort(new UnfinishedError('The attempt has lost its lease.'));
    const leftMs = deadline - performance.now();
    const timer = setTimeout(timeOut, Math.max(1, Math.floor(leftMs)));
    const stopWatching = lease.watch(giveUp);
    const cleanUp = (): void => {
      clearTimeout(timer);
      stopWatching();
    };
    if (lease.isLost) return giveUp();
    if (leftMs <= 0) return timeOut();
    const run = async (): Promise<T> => call(controller.signal);
    void run().then(resolve, reject).then(cleanUp);
  });
}
