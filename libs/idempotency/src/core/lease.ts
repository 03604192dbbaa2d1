/** What a lease needs from outside. */
export interface LeaseTerms {
  leaseMs: number;
  maxRunMs: number;
  /** When the statement that granted it was sent, on the scale of `performance.now()`. */
  askedAt: number;
  /** Resolves to whether the attempt still owns its operation. */
  renew: () => Promise<boolean>;
  /** The attempt may write nothing more: it was taken over, or has run for too long. */
  onLost: () => void;
  /** The attempt has run for `maxRunMs`. */
  onOverdue: () => void;
}

/** An attempt's right to run. It renews itself three times per term, so that two may fail. */
export class Lease {
  private state: 'held' | 'ended' | 'lost' = 'held';
  private heldUntil: number;
  private timer?: NodeJS.Timeout;
  private watchers?: Set<() => void>;

  constructor(private readonly terms: LeaseTerms) {
    this.heldUntil = terms.askedAt + terms.leaseMs;
    this.schedule();
  }

  get isLost(): boolean {
    return this.state === 'lost';
  }

  /** Calls back if the lease is lost, until the returned function is called. */
  watch(onLost: () => void): () => void {
    const watchers = (this.watchers ??= new Set()).add(onLost);
    return () => watchers.delete(onLost);
  }

  /** Whether it is held. Asks the database only if it may have lapsed, as after a long pause. */
  async confirm(): Promise<boolean> {
    if (this.state === 'held' && performance.now() >= this.heldUntil) await this.renew();
    return this.state === 'held';
  }

  /** The database has said that the operation has another owner. */
  lose(): void {
    if (this.state !== 'held') return;
    this.state = 'lost';
    this.watchers?.forEach((onLost) => onLost());
    this.terms.onLost();
  }

  /** Stops the renewals. */
  end(): void {
    if (this.state === 'held') this.state = 'ended';
    clearTimeout(this.timer);
  }

  private schedule(): void {
    const { leaseMs, maxRunMs } = this.terms;
    this.timer = setTimeout(() => this.tick(), Math.ceil(Math.min(leaseMs / 3, maxRunMs))).unref();
  }

  private tick(): void {
    if (performance.now() - this.terms.askedAt >= this.terms.maxRunMs) {
      this.lose();
      return this.terms.onOverdue();
    }
    this.schedule();
    // A failure changes nothing: every write is fenced, and the next tick tries again.
    if (this.state === 'held') this.renew().catch(() => undefined);
  }

  private async renew(): Promise<void> {
    const askedAt = performance.now();
    if (await this.terms.renew()) this.heldUntil = askedAt + this.terms.leaseMs;
    else this.lose();
  }
}
