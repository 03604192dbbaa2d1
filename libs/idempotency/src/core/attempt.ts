import type { UnitOfWork } from '../postgres/unit-of-work';
import {
  IdempotencyKeyInUseException,
  IdempotencyStoreUnavailableException,
} from '../nest/exceptions';
import type { Isolation } from '../nest/options';
import type { OperationSettings } from '../nest/settings';
import { attemptContext } from './attempt-context';
import type { AttemptServices } from './attempt-services';
import { Journal } from './journal';
import { Lease } from './lease';
import { idOf, type OperationRequest, type OperationState, type Outcome } from './operation';
import { HANDLER } from './phase-record';
import { Progress } from './progress';
import { review } from './review';
import { repeatOutcome, type StoredOutcome } from './stored-outcome';
import type { TakenOperation } from './takeovers.store';

/** The right to run an operation, as a claim or a takeover gave it. */
export interface Grant {
  owner: string;
  /** When its statement was sent, on the scale of `performance.now()`. */
  askedAt: number;
  /** What earlier attempts left, after a takeover. */
  taken?: TakenOperation;
}

/** One run of an operation. Whoever starts it must end it, through `Endings`. */
export class Attempt {
  readonly id: string;
  readonly scope: string;
  readonly key: string;
  readonly fingerprint: Buffer;
  readonly settings: OperationSettings;
  readonly owner: string;
  readonly startedAt: number;
  /** 1 for the attempt that claimed the key. */
  readonly number: number;
  /** Where the operation stood when this attempt began. */
  readonly state: OperationState;
  readonly lease: Lease;
  readonly journal: Journal;
  readonly progress: Progress;
  /** With `transactional: true`, the transaction that the answer will commit in. */
  unit?: UnitOfWork;
  private openUnits: UnitOfWork[] = [];
  private rolledBack = false;

  constructor(
    private readonly services: AttemptServices,
    request: OperationRequest,
    { owner, askedAt, taken }: Grant,
  ) {
    this.id = idOf(request);
    this.scope = request.scope;
    this.key = request.key;
    this.fingerprint = request.fingerprint;
    this.settings = request.settings;
    this.owner = owner;
    this.startedAt = askedAt;
    this.number = taken?.attempts ?? 1;
    this.state = taken?.state ?? 'open';

    const records = taken?.records ?? [];
    const entry = taken?.entry
      ? { name: taken.entry, arguments: taken.arguments ?? Buffer.alloc(0) }
      : undefined;
    this.journal = new Journal(this, services, records, entry);
    this.progress = new Progress(records);
    this.lease = new Lease({
      leaseMs: this.settings.leaseMs,
      maxRunMs: services.settings.maxRunMs,
      askedAt,
      renew: () => services.renewals.renew(this, this.settings.leaseMs),
      onLost: () => this.onLeaseLost(),
      onOverdue: () => this.end(),
    });
    services.running.add(this);
  }

  /** Runs the handler, and resolves to the outcome that its caller should see. Never rejects. */
  async run<T>(handler: () => T | Promise<T>): Promise<Outcome<T>> {
    let outcome: Outcome<T>;
    try {
      if (this.services.checkpoints.listener) await this.reach('after the claim');
      const value = await attemptContext.run({ attempt: this }, () =>
        this.settings.transactional ? this.runInTransaction(handler) : handler(),
      );
      outcome = { failed: false, value };
    } catch (error) {
      outcome = { failed: true, error: error ?? new Error('The handler threw nothing.') };
      await this.unit?.rollBack();
    }
    return this.conclude(outcome);
  }

  /** Waits for the phases that the handler did not wait for, lets no more start, and reviews. */
  conclude<T>(outcome: Outcome<T>): Outcome<T> | Promise<Outcome<T>> {
    const { progress } = this;
    progress.closed = true;
    if (progress.running.size === 0) return review(this, outcome);
    return Promise.allSettled(progress.running).then(() => review(this, outcome));
  }

  /** In place of the handler, repeats its outcome if an earlier attempt kept that. */
  keptHandler(): (() => unknown) | undefined {
    const { journal, progress } = this;
    const [kept] = journal.isUsed ? journal.of(HANDLER) : [];
    if (!kept) return undefined;
    return () => {
      progress.unreached.clear();
      let stored: StoredOutcome;
      try {
        stored = journal.read(kept) as StoredOutcome;
      } catch (error) {
        throw progress.note({ error, parks: true });
      }
      return repeatOutcome(stored);
    };
  }

  /** Opens a transaction that is rolled back at once if the lease is lost. */
  async begin(asked?: Isolation): Promise<UnitOfWork> {
    const isolation = asked ?? this.journal.isolation ?? this.settings.isolation;
    const unit = await this.services.transactions.begin(isolation).catch((error: unknown) => {
      throw new IdempotencyStoreUnavailableException(error);
    });
    this.openUnits = [...this.openUnits.filter(({ isOpen }) => isOpen), unit];
    if (!this.rolledBack) return unit;
    await unit.rollBack();
    throw new IdempotencyKeyInUseException();
  }

  /** Rolls back every open transaction of the attempt, and lets it open no more. */
  async rollBack(): Promise<void> {
    this.rolledBack = true;
    await Promise.all(this.openUnits.map((unit) => unit.rollBack()));
  }

  /** Marks a point at which a crash would matter. */
  reach(point: string): Promise<void> | undefined {
    return this.services.checkpoints.listener?.(point, this);
  }

  /** Stops the renewals, and lets this instance take the key again. */
  end(): void {
    this.lease.end();
    this.services.running.remove(this);
  }

  /** Ends it without a word to the store, as the death of its process would. */
  async abandon(): Promise<void> {
    this.lease.lose();
    this.end();
    await this.rollBack();
  }

  private async runInTransaction<T>(handler: () => T | Promise<T>): Promise<T> {
    this.unit = await this.begin();
    return this.unit.run(handler);
  }

  private onLeaseLost(): void {
    this.services.events.emit('leaseLost', { scope: this.scope, key: this.key });
    void this.rollBack();
  }
}
