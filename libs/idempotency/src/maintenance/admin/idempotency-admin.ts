import { Injectable } from '@nestjs/common';
import { IdempotencyAdminError } from './admin-error';
import { identifierProblem } from '../../core/identifier';
import type { OperationId } from '../../core/store';
import { AdminStore } from './admin.store';
import { DeadLetters, type OutboxGauges } from './dead-letters';
import { Interventions } from './interventions';
import { OutboxConsumers } from './outbox-consumers';
import { type Page, type PageRequest, readPage } from './page';
import { StoredContent } from './stored-content';
import type {
  Backlog,
  Erasure,
  InterruptedFilter,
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
    private readonly stored: StoredContent,
    private readonly interventions: Interventions,
    private readonly store: AdminStore,
    /** The same for the outbox's dead letters. */
    readonly deadLetters: DeadLetters,
    /** Lists and retires the outbox's consumers. */
    readonly consumers: OutboxConsumers,
  ) {}

  /** Where an operation stands, with its phases. Those are gone once its answer is saved. */
  async find(name: OperationName): Promise<OperationDetails | undefined> {
    const snapshot = await this.store.read(identify(name), false);
    return snapshot && { ...snapshot.operation, phases: this.stored.phasesOf(snapshot) };
  }

  /** An operation's answer, arguments and phase results. */
  async content(name: OperationName): Promise<OperationContent | undefined> {
    const snapshot = await this.store.read(identify(name), true);
    return snapshot && this.stored.contentOf(snapshot);
  }

  /** Operations that are interrupted, or have phases and are not completed, oldest first. */
  async list(request: OperationFilter & PageRequest = {}): Promise<Page<OperationSummary>> {
    const { only, scope } = request;
    if (![undefined, 'stuck', 'parked', 'interrupted'].includes(only)) {
      throw new IdempotencyAdminError(
        'invalid',
        `"only" must be 'stuck', 'parked' or 'interrupted'.`,
      );
    }
    const filter = { only, scope: 'scope' in request ? checkScope(scope) : undefined };
    return readPage(request, (limit, after) => this.store.list(filter, limit, after));
  }

  /** How many operations are unfinished. Its cost does not grow with the finished ones. */
  backlog(): Promise<Backlog> {
    return this.store.backlog();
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

  /**
   * Lets an interrupted operation run again, with its effect. Do that only if the effect did not
   * happen, has been undone, or does no harm twice.
   *
   * @returns Who runs it. Without a `@Resumable` method, only its client can.
   */
  async rerun(name: OperationName): Promise<{ resumedBy: 'completer' | 'client' }> {
    return { resumedBy: await this.interventions.rerun(identify(name)) };
  }

  /** The same for every interrupted operation, or for some. Resolves to how many. */
  rerunInterrupted(filter: InterruptedFilter = {}): Promise<number> {
    return this.eachInterrupted(filter, (id) => this.interventions.rerun(id));
  }

  /** Closes every interrupted operation, or some. Resolves to how many. */
  closeInterrupted(filter: InterruptedFilter = {}): Promise<number> {
    return this.eachInterrupted(filter, (id) =>
      this.interventions.close(id, { onlyInterrupted: true }),
    );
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

  /** It lists them all first, so that it decides none that is interrupted meanwhile. */
  private async eachInterrupted(
    { effect, ...filter }: InterruptedFilter,
    decide: (id: OperationId) => Promise<unknown>,
  ): Promise<number> {
    const chosen: OperationId[] = [];
    let after: string | undefined;
    do {
      const page = await this.list({ ...filter, only: 'interrupted', limit: 1000, after });
      for (const { scope, key, effect: own } of page.items) {
        if (effect === undefined || effect === own) chosen.push({ scope, key });
      }
      after = page.next ?? undefined;
    } while (after);

    let count = 0;
    for (const id of chosen) {
      try {
        await decide(id);
        count++;
      } catch (error) {
        // Someone else has decided it, or is running it.
        if (!(error instanceof IdempotencyAdminError)) throw error;
      }
    }
    return count;
  }
}

/** Any scope that can be stored: an event's is longer than a request's may be. */
function checkScope(scope: unknown): string {
  const problem = identifierProblem(
    typeof scope === 'string' ? scope.slice(0, 100).toWellFormed() : scope,
  );
  if (!problem && !String(scope).includes('\0')) return String(scope);
  throw new IdempotencyAdminError('invalid', `The scope ${problem ?? 'is not valid text'}.`);
}

function identify({ scope, key }: OperationName): OperationId {
  if (typeof key !== 'string') throw new IdempotencyAdminError('invalid', 'A key is a string.');
  // A status endpoint passes on whatever its client sent. No key has this character, or is empty.
  return { scope: checkScope(scope), key: key.includes('\0') ? '' : key };
}
