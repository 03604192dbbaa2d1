import { Injectable } from '@nestjs/common';
import { CALL_DEFAULTS, type Send } from '../../core/calls';
import { identifierProblem } from '../../core/identifier';
import { Runtime } from '../../core/runtime';
import type { OperationId, PhaseRecord } from '../../core/store';
import { IdempotencyScopeInvalidException } from '../../nest/exceptions';
import { AdminStore, type DatedRecord, type Snapshot } from './admin.store';
import {
  type Backlog,
  type Erasure,
  IdempotencyAdminError,
  type InterruptedFilter,
  type OperationContent,
  type OperationDetails,
  type OperationFilter,
  type OperationName,
  type OperationSummary,
  type Resolution,
  type Resumption,
} from './contract';
import { DeadLetters, OutboxConsumers, type OutboxGauges } from './outbox-admin';
import { type Page, type PageRequest, readPage } from './page';
import { statusOf, StoredContent } from './stored-content';

/**
 * Shows operations and moves stuck ones on. It never overrides a live owner, and it checks no
 * permissions: guard whatever exposes it. It refuses with an `IdempotencyAdminError`.
 */
@Injectable()
export class IdempotencyAdmin {
  constructor(
    private readonly stored: StoredContent,
    private readonly store: AdminStore,
    private readonly runtime: Runtime,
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

  /** An operation's answer, arguments and phase results, and its last error in full. */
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
    await this.change(name, (seen) => {
      refuseIfPaused(seen);
      if (seen.operation.effect !== null) {
        throw new IdempotencyAdminError(
          'interrupted',
          'The operation has had an effect that another attempt would repeat. Find out what happened, then rerun or close it.',
        );
      }
      if (seen.operation.entry !== null) return this.store.retry(seen);
      throw new IdempotencyAdminError(
        'no_entry',
        'The operation has no @Resumable method on record, so only its client can resume it, by sending the same request with the same key.',
      );
    });
  }

  /**
   * Records what became of an unknown call: the `result` that its function would have returned, or
   * that it was never made, so that it is sent again. Then it retries the operation.
   */
  async resolve(name: OperationName, phase: string, resolution: Resolution): Promise<Resumption> {
    const { status } = (resolution as Resolution | undefined) ?? {};
    if (status !== 'never_made' && !(status === 'found' && 'result' in resolution)) {
      const message = `Resolve a call with { status: 'found', result } or { status: 'never_made' }.`;
      throw new IdempotencyAdminError('invalid', message);
    }
    const id = identify(name);
    const finding: PhaseRecord =
      resolution.status === 'found'
        ? this.stored.makeResult(id, phase, resolution.result)
        : { name: phase, kind: 'void', content: null };

    return this.change(id, (seen) => {
      refuseIfPaused(seen);
      // Reading a send also proves that the result is encrypted as the application's records are.
      const inFlightMs = unknownSends(seen, phase).map((record) => {
        const { timeoutMs, settleMs } = this.stored.readRecord<Send>(id, record);
        return timeoutMs + (settleMs ?? CALL_DEFAULTS.settleMs) - record.ageMs;
      });
      if (finding.kind === 'void') refuseIfInFlight(Math.max(...inFlightMs));
      return this.store.retry(seen, finding);
    });
  }

  /**
   * Lets an interrupted operation run again, with its effects. Do that only if they did not happen,
   * have been undone, or do no harm twice.
   */
  rerun(name: OperationName): Promise<Resumption> {
    return this.change(name, (seen) => {
      refuseIfPaused(seen);
      if (seen.operation.effect !== null) return this.store.rerun(seen);
      const message = 'No effect keeps the operation from running again.';
      throw new IdempotencyAdminError('not_interrupted', message);
    });
  }

  /** The same for every interrupted operation, or for some. Resolves to how many. */
  rerunInterrupted(filter: InterruptedFilter = {}): Promise<number> {
    return this.changeInterrupted(filter, (seen) => this.store.rerun(seen));
  }

  /** Ends an operation that was put right by hand. Nothing more of it runs, and retries get 410. */
  async close(name: OperationName): Promise<void> {
    await this.change(name, (seen) => this.store.close(seen));
  }

  /** The same for every interrupted operation, or for some. Resolves to how many. */
  closeInterrupted(filter: InterruptedFilter = {}): Promise<number> {
    return this.changeInterrupted(filter, (seen) => this.store.close(seen));
  }

  /**
   * Removes a scope's answers, arguments, phase results and errors. Its keys go on refusing
   * duplicates, with 410. Running and unfinished operations are left: erase again when they end.
   */
  async erase(scope: string | number): Promise<Erasure> {
    return this.store.erase(checkScope(scope));
  }

  private async change(name: OperationName, write: Write): Promise<Resumption> {
    const id = identify(name);
    const seen = await this.store.read(id, false);
    if (!seen) throw IdempotencyAdminError.noOperation();
    const { state, running, entry } = seen.operation;
    if (state === 'completed') {
      throw new IdempotencyAdminError('completed', 'The operation is already completed.');
    }
    if (running || this.runtime.running.get(id) || !(await write(seen))) {
      const message =
        'An attempt is running the operation right now. Look again when it has ended.';
      throw new IdempotencyAdminError('in_use', message);
    }
    return { resumedBy: entry === null ? 'client' : 'completer' };
  }

  /** It lists them all first, so that it changes none that is interrupted meanwhile. */
  private async changeInterrupted(filter: InterruptedFilter, write: Write): Promise<number> {
    const { effect, ...rest } = filter;
    if ('effect' in filter && typeof effect !== 'string') {
      throw new IdempotencyAdminError('invalid', 'An effect is a string, as the list shows it.');
    }
    const chosen: OperationSummary[] = [];
    let after: string | undefined;
    do {
      const page = await this.list({ ...rest, only: 'interrupted', limit: 1000, after });
      // One that is decided while its page is read has no effect any more.
      chosen.push(
        ...page.items.filter((item) => item.effect && item.effect === (effect ?? item.effect)),
      );
      after = page.next ?? undefined;
    } while (after);

    let count = 0;
    for (const listed of chosen) {
      const seen = await this.store.read(listed, false);
      // Otherwise someone else has decided it since, or it has run again.
      const isAsListed =
        seen?.operation.attempts === listed.attempts && seen.operation.effect === listed.effect;
      if (isAsListed && !this.runtime.running.get(listed) && (await write(seen))) count++;
    }
    return count;
  }
}

/** Resolves to `false` if the operation has changed since it was seen. */
type Write = (seen: Snapshot) => Promise<boolean>;

/** The sends of a call that no result or finding has followed. */
function unknownSends({ records }: Snapshot, phase: string): DatedRecord[] {
  const ofPhase = records.filter(({ name }) => name === phase);
  const status = ofPhase.length > 0 ? statusOf(ofPhase) : 'not recorded';
  if (status === 'unknown') {
    return ofPhase.slice(ofPhase.findLastIndex(({ kind }) => kind !== 'sent') + 1);
  }
  throw new IdempotencyAdminError(
    'not_unknown',
    `Phase "${phase}" is ${status.replace('_', ' ')}. Only a call whose outcome is unknown can be resolved.`,
  );
}

/** Where the provider does not know the key, a send that arrives late would be a second payment. */
function refuseIfInFlight(leftMs: number): void {
  if (leftMs <= 0) return;
  throw new IdempotencyAdminError(
    'too_early',
    `A send may still be on its way for ${Math.ceil(leftMs / 1000)} s. Look at the provider again after that.`,
  );
}

function refuseIfPaused({ operation }: Snapshot): void {
  if (!operation.paused) return;
  throw new IdempotencyAdminError(
    'paused',
    'The client was told that the operation had failed, and may have paid another way. Only its retry resumes it. Leave it to expire, or close it.',
  );
}

/** Any scope that can be stored: an event's is longer than a request's may be. */
function checkScope(scope: unknown): string {
  const isText = typeof scope === 'string' && scope !== '' && !scope.includes('\0');
  const problem = isText && scope.isWellFormed() ? undefined : identifierProblem(scope);
  if (!problem) return String(scope);
  throw new IdempotencyScopeInvalidException(new Error(`The scope ${problem}.`));
}

function identify({ scope, key }: OperationName): OperationId {
  if (typeof key !== 'string') throw new IdempotencyAdminError('invalid', 'A key is a string.');
  // A status endpoint passes on whatever its client sent. No key has this character, or is empty.
  return { scope: checkScope(scope), key: key.includes('\0') ? '' : key };
}
