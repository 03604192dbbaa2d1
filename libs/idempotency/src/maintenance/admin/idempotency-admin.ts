import { Injectable } from '@nestjs/common';
import { checkScope } from '../../core/key';
import type { OperationId } from '../../core/operation';
import { IdempotencyAdminError } from './admin-error';
import { DeadLetters, type OutboxGauges } from './dead-letters';
import { InspectionStore } from './inspection.store';
import { Interventions } from './interventions';
import { InterventionsStore } from './interventions.store';
import { OutboxConsumers } from './outbox-consumers';
import { type Page, type PageRequest, readPage } from './page';
import { StoredContent } from './stored-content';
import type {
  Backlog,
  Erasure,
  OperationContent,
  OperationDetails,
  OperationFilter,
  OperationName,
  OperationSummary,
  Resolution,
} from './views';

/**
 * Shows operations and moves stuck ones on. It never overrides a live owner, and it checks no
 * permissions: guard whatever exposes it. It refuses with an `IdempotencyAdminError`.
 */
@Injectable()
export class IdempotencyAdmin {
  constructor(
    private readonly inspection: InspectionStore,
    private readonly stored: StoredContent,
    private readonly interventions: Interventions,
    private readonly store: InterventionsStore,
    /** The same for the outbox's dead letters. */
    readonly deadLetters: DeadLetters,
    /** Lists and retires the outbox's consumers. */
    readonly consumers: OutboxConsumers,
  ) {}

  /** Where an operation stands, with its phases. Those are gone once its answer is saved. */
  async find(name: OperationName): Promise<OperationDetails | undefined> {
    const snapshot = await this.inspection.read(identify(name), false);
    return snapshot && { ...snapshot.operation, phases: this.stored.phasesOf(snapshot) };
  }

  /** An operation's answer, arguments and phase results. */
  async content(name: OperationName): Promise<OperationContent | undefined> {
    const snapshot = await this.inspection.read(identify(name), true);
    return snapshot && this.stored.contentOf(snapshot);
  }

  /** Operations that have phases and are not completed, oldest first. */
  async list(request: OperationFilter & PageRequest = {}): Promise<Page<OperationSummary>> {
    const { only, scope } = request;
    if (![undefined, 'stuck', 'parked'].includes(only)) {
      throw new IdempotencyAdminError('invalid', `"only" must be 'stuck' or 'parked'.`);
    }
    const filter = { only, scope: 'scope' in request ? checkScope(scope) : undefined };
    return readPage(request, (limit, after) => this.inspection.list(filter, limit, after));
  }

  /** How many operations are unfinished. Its cost does not grow with the finished ones. */
  backlog(): Promise<Backlog> {
    return this.inspection.backlog();
  }

  /** How far the outbox is behind, and how many dead letters it has. */
  outboxBacklog(): Promise<OutboxGauges> {
    return this.deadLetters.gauges();
  }

  /** Makes an operation due for the completer now. A parked one is open again, as if it were new. */
  async retry(name: OperationName): Promise<void> {
    await this.interventions.retry(identify(name));
  }

  /**
   * Records what became of an unknown call: the `result` that its function would have returned, or
   * that it was never made, so that it is sent again. Then it retries the operation.
   *
   * @returns Who resumes it. Without a `@Resumable` method, only its client can.
   */
  async resolve(
    name: OperationName,
    phase: string,
    resolution: Resolution,
  ): Promise<{ resumedBy: 'completer' | 'client' }> {
    const { status } = (resolution as Resolution | undefined) ?? {};
    if (status !== 'never_made' && !(status === 'found' && 'result' in resolution)) {
      const message = `Resolve a call with { status: 'found', result } or { status: 'never_made' }.`;
      throw new IdempotencyAdminError('invalid', message);
    }
    return { resumedBy: await this.interventions.resolve(identify(name), phase, resolution) };
  }

  /** Ends an operation that was put right by hand. No further phase runs, and retries get 410. */
  async close(name: OperationName): Promise<void> {
    await this.interventions.close(identify(name));
  }

  /**
   * Removes a scope's answers, arguments, phase results and errors. Its keys go on refusing
   * duplicates, with 410. Running and unfinished operations are left: erase again when they end.
   */
  async erase(scope: string | number): Promise<Erasure> {
    return this.store.erase(checkScope(scope));
  }
}

function identify({ scope, key }: OperationName): OperationId {
  if (typeof key !== 'string') throw new IdempotencyAdminError('invalid', 'A key is a string.');
  // A status endpoint passes on whatever its client sent. No key has this character, or is empty.
  return { scope: checkScope(scope), key: key.includes('\0') ? '' : key };
}
