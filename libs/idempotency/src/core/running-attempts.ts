import { Injectable } from '@nestjs/common';
import { Database } from '../postgres/database';
import { within } from './time-limit';
import type { Attempt } from './attempt';
import { idOf, type OperationId } from './operation';

/** Less than the 30 seconds after which Kubernetes kills a pod. What is left resumes elsewhere. */
const DRAIN_MS = 25_000;

/** The attempts that this instance is running or saving. It never takes one of them over. */
@Injectable()
export class RunningAttempts {
  private readonly attempts = new Map<string, Attempt>();
  private onEmpty?: () => void;

  constructor(database: Database) {
    database.beforeClose(() => this.drain());
  }

  get(operation: OperationId): Attempt | undefined {
    return this.attempts.size === 0 ? undefined : this.attempts.get(idOf(operation));
  }

  all(): Attempt[] {
    return [...this.attempts.values()];
  }

  add(attempt: Attempt): void {
    this.attempts.set(attempt.id, attempt);
  }

  remove(attempt: Attempt): void {
    if (this.attempts.get(attempt.id) === attempt) this.attempts.delete(attempt.id);
    if (this.attempts.size === 0) this.onEmpty?.();
  }

  private async drain(): Promise<void> {
    if (this.attempts.size === 0) return;
    await within(DRAIN_MS, new Promise<void>((resolve) => (this.onEmpty = resolve)));
    await Promise.all(this.all().map((attempt) => attempt.abandon()));
  }
}
