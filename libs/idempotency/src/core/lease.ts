import type { Runtime } from './runtime';
import type { Ownership } from './store';

/** The attempt that holds a lease. */
export interface LeaseHolder extends Ownership {
  readonly settings: { readonly leaseMs: number };
  /** When the statement that granted it was sent, on the scale of `performance.now()`. */
  readonly startedAt: number;
  /** The attempt may write nothing more: it was taken over, or has run for too long. */
  onLeaseLost(): void;
  /** Called once it has run for `maxRunMs`. */
  abandon(): unknown;
}

/** An attempt's right to run. It renews itself three times per term, so that two may fail. */
export class Lease {
  private state: 'held' | 'ended' | 'lost' = 'held';
  private heldUntil: number;
  private timer?: NodeJS.Timeout;
  private watchers?: Set<() => void>;

  constructor(
    private readonly runtime: Runtime,
    private readonly holder: LeaseHolder,
  ) {
    this.heldUntil = holder.startedAt + holder.settings.leaseMs;
    this.schedule();
  }

  get isLost(): boolean {
    return this.state === 'lost';
  }

  /** Whether it is lost, or may have lapsed since it was last renewed. */
  get isInDoubt(): boolean {
    return this.isLost || (this.state === 'held' && performance.now() >= this.heldUntil);
  }

  /** Calls back if the lease is lost, until the returned function is called. */
  watch(onLost: () => void): () => void {
    const watchers = (this.watchers ??= new Set()).add(onLost);
    return () => watchers.delete(onLost);
  }

  /** Makes a write that only the owner can make. Throws a refusal unless it has committed. */
  async fence(write: () => Promise<boolean>): Promise<void> {
    const { exceptions } = this.runtime;
    let isOwner: boolean;
    try {
      isOwner = !this.isLost && (await write());
    } catch (cause) {
      throw exceptions.refusal('store_unavailable', { cause });
    }
    if (isOwner) return;
    this.lose();
    throw exceptions.refusal('key_in_use');
  }

  /** Throws a refusal unless it is held. Asks the store only if it may have lapsed, as in a pause. */
  confirm(): Promise<void> {
    return this.fence(
      async () => this.state === 'held' && (performance.now() < this.heldUntil || this.renew()),
    );
  }

  /** The store has said that the operation has another owner. */
  lose(): void {
    if (this.state !== 'held') return;
    this.state = 'lost';
    this.watchers?.forEach((onLost) => onLost());
    this.holder.onLeaseLost();
  }

  /** Stops the renewals. */
  end(): void {
    if (this.state === 'held') this.state = 'ended';
    clearTimeout(this.timer);
  }

  private schedule(): void {
    const delayMs = Math.ceil(Math.min(this.holder.settings.leaseMs / 3, this.runtime.maxRunMs));
    this.timer = setTimeout(() => this.tick(), delayMs).unref();
  }

  private tick(): void {
    if (performance.now() - this.holder.startedAt >= this.runtime.maxRunMs) {
      return void this.holder.abandon();
    }
    this.schedule();
    // A failure changes nothing: every write is fenced, and the next tick tries again.
    if (this.state === 'held') this.fence(() => this.renew()).catch(() => undefined);
  }

  private async renew(): Promise<boolean> {
    const { leaseMs } = this.holder.settings;
    const askedAt = performance.now();
    const isOwner = await this.runtime.store.renew(this.holder, leaseMs);
    if (isOwner) this.heldUntil = askedAt + leaseMs;
    return isOwner;
  }
}
