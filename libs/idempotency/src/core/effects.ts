import { UnfinishedError } from './errors';
import { sha256 } from './fingerprint';
import type { Lease } from './lease';
import type { Effect } from './policy';
import type { OutgoingRequest, RequestGate } from './requests';
import type { Runtime } from './runtime';
import type { OperationSettings } from './settings';
import { type Dated, HANDLER, type Mark, type MarkKind, type Ownership } from './store';
import { LATE, within } from './timing';
import type { EffectWatch } from './watch';

/** How long a new keyed request waits for a repeat that is being sent in parallel with it. */
const SIBLINGS_MS = 1000;

/** The point at which a request outside a call is marked, and has not left yet. */
export const BEFORE_REQUEST = 'before a request leaves';

/** What became of a transaction that carried its own mark. */
export type MarkedCommit = 'wrote' | 'wrote_nothing' | 'unknown' | 'lease_lost';

/** The application's own transactions that were still open when its handler ended. */
export interface OpenWrites {
  state: 'open' | 'committed' | 'rolled back';
  readonly ended: Promise<void>;
}

interface EffectsOwner extends Ownership {
  readonly runtime: Runtime;
  readonly settings: OperationSettings;
  readonly lease: Lease;
  readonly isFreed: boolean;
  /** Notes a fault that the handler cannot catch away, and returns its error. */
  fail(error: unknown, kind?: 'lasting'): unknown;
  /** Resolves to `false` if the operation is another attempt's. */
  mark(mark: Mark): Promise<boolean>;
  onEffect(): void;
  reach(point: string): Promise<void> | undefined;
}

/** The effects of an operation outside its phases. None leaves before its mark is durable. */
export class Effects implements EffectWatch {
  /** The first effect that must not happen again. */
  private first?: Mark;
  /** The keyed requests of earlier attempts that this one has not sent again. */
  private unrepeated?: Map<string, Dated<Mark>>;
  private allRepeated?: PromiseWithResolvers<void>;
  private keyed?: Set<string>;
  private underWay = 0;
  private seen = 0;
  private hasCallMarks = false;
  private openTransactions?: Set<Promise<boolean>>;
  /** What is still running when an attempt has failed is watched for a while longer. */
  private watchUntil = Infinity;

  constructor(
    readonly attempt: EffectsOwner,
    private readonly earlier: readonly Dated<Mark>[],
  ) {
    if (attempt.settings.repeatable) return;
    for (const mark of earlier) {
      if (mark.phase !== HANDLER) continue;
      if (mark.kind !== 'keyed') this.first ??= mark;
      else (this.unrepeated ??= new Map()).set(mark.detail, mark);
    }
  }

  /** What the error policy needs to know. */
  get level(): Effect {
    if (this.first) return 'other';
    if (this.underWay > 0) return 'unsure';
    return (this.keyed ?? this.unrepeated) ? 'keyed' : 'none';
  }

  /** Rises with each effect that must not happen again. */
  get count(): number {
    return this.seen;
  }

  /** Whether the operation may have marks, those of its calls included. */
  get exist(): boolean {
    return this.earlier.length > 0 || this.hasCallMarks || this.level !== 'none';
  }

  /** The first effect in words, such as `sent POST https://api.stripe.com`. */
  get description(): string {
    if (this.first?.kind === 'request') return `sent ${this.first.detail}`;
    return this.first?.kind === 'write' ? 'committed a write' : 'began with "repeatable: false"';
  }

  get watchesWrites(): boolean {
    return this.isOn;
  }

  /** Whether a write can commit together with its mark, which fails it if the lease is lost. */
  get marksWithWrite(): boolean {
    return !this.attempt.isFreed && !this.attempt.lease.isLost;
  }

  /** What earlier attempts marked in a call. */
  of(phase: string): Dated<Mark>[] {
    return this.earlier.filter((mark) => mark.phase === phase);
  }

  /** Adds a mark of a call's, which does not count as an effect. */
  markCall(mark: Mark): Promise<void> {
    this.hasCallMarks = true;
    return this.commit(mark);
  }

  /** For a handler whose effects cannot be seen. */
  declare(): Promise<void> {
    return this.markOnce('declared', '');
  }

  gate(): RequestGate | undefined {
    if (!this.isOn) return undefined;
    // Counted from now on, so that a key is not freed while its request is still connecting.
    this.underWay++;
    const cancel = (): void => void this.underWay--;
    return { cancel, beforeSend: (request) => this.beforeSend(request).finally(cancel) };
  }

  async beforeWrite(): Promise<void> {
    if (this.attempt.lease.isInDoubt) await this.confirmLease();
    await this.markOnce('write', '');
  }

  /** Notes that a commit is sent together with its mark. Returns the function that takes its result. */
  commitWithMark(): (result: MarkedCommit) => void {
    this.underWay++;
    return (result) => {
      if (result !== 'unknown') this.underWay--;
      if (result === 'lease_lost') this.attempt.lease.lose();
      if (result === 'wrote') this.note({ phase: HANDLER, kind: 'write', detail: '' });
    };
  }

  /** Notes a write in a transaction of the application's. The promise says whether that committed. */
  trackTransaction(committed: Promise<boolean>): void {
    const open = (this.openTransactions ??= new Set()).add(committed);
    void committed.then(() => open.delete(committed));
  }

  /** Nothing if every transaction in which the handler wrote has ended. */
  openWrites(): OpenWrites | undefined {
    if (!this.openTransactions?.size) return undefined;
    const writes: OpenWrites = {
      state: 'open',
      ended: Promise.all(this.openTransactions).then((committed) => {
        writes.state = committed.every(Boolean) ? 'committed' : 'rolled back';
      }),
    };
    return writes;
  }

  /** Ends the watch after `lingerMs`. */
  stop(lingerMs: number): void {
    this.watchUntil = lingerMs > 0 ? performance.now() + lingerMs : 0;
  }

  private get isOn(): boolean {
    if (this.attempt.settings.repeatable) return false;
    return this.watchUntil === Infinity || performance.now() < this.watchUntil;
  }

  private async beforeSend(request: OutgoingRequest): Promise<void> {
    if (!this.isOn) return;
    await this.markRequest(request);
    await this.attempt.reach(BEFORE_REQUEST);
  }

  private async markRequest(request: OutgoingRequest): Promise<void> {
    const { method, origin, headers } = request;
    if (this.attempt.lease.isInDoubt) await this.confirmLease();
    const header = headers['idempotency-key'];
    if (header === undefined || !containsWord(header, this.attempt.key)) {
      if (this.unrepeated && !asksForToken(request)) await this.checkRepeat('');
      return this.markOnce('request', `${method} ${origin}`);
    }
    this.attempt.onEffect();
    const detail = `${method} ${origin} ${digestOf(header)}`;
    if (this.keyed?.has(detail)) return;
    if (!(await this.checkRepeat(detail)) && !this.first) await this.mark('keyed', detail);
    (this.keyed ??= new Set()).add(detail);
  }

  /** Resolves to whether an earlier attempt sent this. Throws if its receiver may not know that. */
  private async checkRepeat(detail: string): Promise<boolean> {
    const { unrepeated } = this;
    if (!unrepeated?.size) return false;
    const allRepeated = (this.allRepeated ??= Promise.withResolvers<void>());
    const earlier = unrepeated.get(detail);
    if (!earlier) {
      if ((await within(SIBLINGS_MS, allRepeated.promise)) !== LATE) return false;
      const [missed] = unrepeated.values();
      return this.refuseRepeat(missed, 'goes to another origin, or with another key');
    }
    if (performance.now() - earlier.at >= this.attempt.settings.keyLifetimeMs) {
      return this.refuseRepeat(earlier, 'comes after its receiver may have forgotten the key');
    }
    unrepeated.delete(detail);
    if (unrepeated.size === 0) allRepeated.resolve();
    return true;
  }

  /** The earlier request now counts as if it had had no key. */
  private async refuseRepeat(earlier: Mark, problem: string): Promise<never> {
    const request = earlier.detail.split(' ', 2).join(' ');
    await this.markOnce('request', request);
    const cause = new UnfinishedError(`The repeat of ${request} was stopped: it ${problem}.`);
    const refusal = this.attempt.runtime.exceptions.refusal('outcome_unknown', { cause });
    throw this.attempt.fail(refusal, 'lasting');
  }

  /** Only the first effect is fenced by its mark, and an operator may have let another attempt run. */
  private async confirmLease(): Promise<void> {
    const { attempt } = this;
    await attempt.lease.confirm().catch((error: unknown) => {
      throw attempt.fail(error);
    });
  }

  private async markOnce(kind: MarkKind, detail: string): Promise<void> {
    if (!this.first) await this.mark(kind, detail);
    this.note({ phase: HANDLER, kind, detail });
  }

  private async mark(kind: MarkKind, detail: string): Promise<void> {
    this.underWay++;
    await this.commit({ phase: HANDLER, kind, detail });
    // After a failure it stays under way: the effect is stopped, but its mark may have committed.
    this.underWay--;
  }

  private async commit(mark: Mark): Promise<void> {
    const { attempt } = this;
    try {
      await attempt.lease.fence(() => attempt.mark(mark));
    } catch (error) {
      throw attempt.fail(error);
    }
  }

  private note(mark: Mark): void {
    this.first ??= mark;
    this.seen++;
    this.attempt.onEffect();
  }
}

/** A new process has no OAuth token yet, so a repeat may ask for one where the first send did not. */
export function asksForToken({ path }: OutgoingRequest): boolean {
  return /\/token\/?(\?|$)/i.test(path);
}

/** Stands for the value of an `Idempotency-Key` header in a mark. */
export function digestOf(header: string): string {
  return sha256(header).toString('hex', 0, 8);
}

/** As a whole, or a short key such as `7` would be found in any key that an SDK makes up. */
function containsWord(text: string, word: string): boolean {
  return new RegExp(`(?<![A-Za-z\\d])${word.replace(/\W/g, '\\$&')}(?![A-Za-z\\d])`).test(text);
}
