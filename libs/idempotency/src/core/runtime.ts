import type { Cipher } from './cipher';
import type { Codec } from './codec';
import type { Exceptions, Log } from './errors';
import type { IdempotencyEvents } from './events';
import type { ContextOptions } from './settings';
import type { OperationId, OperationRequest, Ownership, Store } from './store';
import { type Backoff, within } from './timing';

/** Less than the 30 seconds after which Kubernetes kills a pod. What is left resumes elsewhere. */
const DRAIN_MS = 25_000;

/** An attempt, as the rest of its instance sees it. */
export interface RunningAttempt extends Ownership {
  readonly request: OperationRequest;
  /** 1 for the attempt that claimed the key. */
  readonly number: number;
  readonly lease: { readonly isLost: boolean };
  readonly records: { readonly exist: boolean };
  abandon(): Promise<void>;
}

/** What all the attempts of an instance share. */
export abstract class Runtime {
  abstract readonly store: Store;
  abstract readonly codec: Codec;
  abstract readonly cipher: Cipher;
  abstract readonly events: IdempotencyEvents;
  abstract readonly exceptions: Exceptions;
  abstract readonly log: ThrottledLog;
  abstract readonly running: RunningAttempts;
  abstract readonly maxRunMs: number;
  /** Between the completer's attempts. */
  abstract readonly backoff: Backoff;
  abstract readonly context?: ContextOptions;
  /** Set by `crashEverywhere`. At each point where a crash would matter, the attempt waits for it. */
  checkpoint?: (point: string, attempt: RunningAttempt) => Promise<void> | undefined;
}

/** The attempts that this instance is running or saving. It never takes one of them over. */
export class RunningAttempts {
  private readonly attempts = new Map<string, RunningAttempt>();
  private onEmpty?: () => void;

  get(operation: OperationId): RunningAttempt | undefined {
    return this.attempts.size === 0 ? undefined : this.attempts.get(idOf(operation));
  }

  all(): RunningAttempt[] {
    return [...this.attempts.values()];
  }

  add(attempt: RunningAttempt): void {
    this.attempts.set(idOf(attempt), attempt);
  }

  remove(attempt: RunningAttempt): void {
    const id = idOf(attempt);
    if (this.attempts.get(id) === attempt) this.attempts.delete(id);
    if (this.attempts.size === 0) this.onEmpty?.();
  }

  /** At shutdown: waits for them to end, and abandons those that take too long. */
  async drain(): Promise<void> {
    if (this.attempts.size === 0) return;
    await within(DRAIN_MS, new Promise<void>((resolve) => (this.onEmpty = resolve)));
    await Promise.all(this.all().map((attempt) => attempt.abandon()));
  }
}

/** A log that can keep what every request would say from drowning the rest. */
export class ThrottledLog implements Log {
  private readonly dueAt = new Map<string, number>();

  constructor(private readonly log: Log) {}

  error(message: string): void {
    this.log.error(message);
  }

  warn(message: string): void {
    this.log.warn(message);
  }

  /** Logs an error, unless one on this subject was logged within `intervalMs`. */
  once(subject: string, message: string, intervalMs = Infinity): void {
    if (performance.now() < (this.dueAt.get(subject) ?? 0)) return;
    this.dueAt.set(subject, performance.now() + intervalMs);
    this.log.error(message);
  }
}

/** Neither part can contain the separator. */
function idOf({ scope, key }: OperationId): string {
  return `${scope}\0${key}`;
}
