import { Injectable } from '@nestjs/common';
import { LEASE_LOST, sqlState } from '../../postgres/sql-errors';
import type { OperationId } from '../../core/operation';
import type { PhaseRecord } from '../../core/phase-record';
import { RunningAttempts } from '../../core/running-attempts';
import { type TakenOperation, TakeoversStore } from '../../core/takeovers.store';
import type { Send } from '../../core/call-phase';
import { CALL_DEFAULTS } from '../../core/phase-options';
import { IdempotencyAdminError } from './admin-error';
import { InspectionStore } from './inspection.store';
import { InterventionsStore } from './interventions.store';
import { statusOf } from './phase-status';
import { StoredContent } from './stored-content';
import type { Resolution } from './views';

/** Enough for one statement. If the operator's process dies, the operation waits no longer. */
const LEASE_MS = 10_000;

/** What a change is checked against. */
type Standing = Pick<TakenOperation, 'state' | 'entry'> & { records: PhaseRecord[] };

/** Changes operations as their owner, which it becomes in the way that any retry does. */
@Injectable()
export class Interventions {
  constructor(
    private readonly inspection: InspectionStore,
    private readonly takeovers: TakeoversStore,
    private readonly store: InterventionsStore,
    private readonly content: StoredContent,
    private readonly running: RunningAttempts,
  ) {}

  retry(id: OperationId): Promise<void> {
    const check = ({ entry }: Standing): void => {
      if (entry !== null) return;
      throw new IdempotencyAdminError(
        'no_entry',
        'The operation has no @Resumable method on record, so only its client can resume it, by sending the same request with the same key.',
      );
    };
    return this.asOwner(id, check, (taken) => this.store.reopen(taken, []));
  }

  async resolve(id: OperationId, name: string, found: Resolution): Promise<'completer' | 'client'> {
    const record: PhaseRecord =
      found.status === 'found'
        ? this.content.makeResult(id, name, found.result)
        : { name, kind: 'void', content: null };
    // Reading a send also proves that the result is encrypted as the application's records are.
    const check = ({ records }: Standing): Send =>
      this.content.readRecord<Send>(id, lastSend(records, name));

    return this.asOwner(id, check, async (taken, send) => {
      if (record.kind === 'void') refuseIfInFlight(send, lastSend(taken.records, name).at);
      await this.store.reopen(taken, [record]);
      return taken.entry === null ? 'client' : 'completer';
    });
  }

  close(id: OperationId): Promise<void> {
    return this.asOwner(
      id,
      () => undefined,
      (taken) => this.store.close(taken),
    );
  }

  /** Checks before the takeover, so that a mistake disturbs nothing, and after, when it counts. */
  private async asOwner<Checked, T>(
    id: OperationId,
    check: (standing: Standing) => Checked,
    change: (taken: TakenOperation, checked: Checked) => Promise<T>,
  ): Promise<T> {
    const seen = await this.inspection.read(id, false);
    if (!seen) throw IdempotencyAdminError.noOperation();
    refuseIfCompleted(seen.operation);
    if (seen.operation.running || this.running.get(id)) throw inUse();
    check({ ...seen.operation, records: seen.records });

    const taken = await this.takeovers.takeOver(id, LEASE_MS);
    if (!taken) throw inUse();
    try {
      refuseIfCompleted(taken);
      return await change(taken, check(taken));
    } catch (error) {
      if (error instanceof IdempotencyAdminError) await this.store.release(taken);
      throw sqlState(error) === LEASE_LOST ? inUse() : error;
    }
  }
}

function lastSend<Record extends PhaseRecord>(records: Record[], phase: string): Record {
  const ofPhase = records.filter(({ name }) => name === phase);
  const status = ofPhase.length > 0 ? statusOf(ofPhase) : 'not recorded';
  if (status === 'unknown') return ofPhase.at(-1)!;
  throw new IdempotencyAdminError(
    'not_unknown',
    `Phase "${phase}" is ${status.replace('_', ' ')}. Only a call whose outcome is unknown can be resolved.`,
  );
}

/** On a rail without keys, a send that arrives late would be a second payment. */
function refuseIfInFlight({ timeoutMs, inquires }: Send, sentAt: number): void {
  const settleMs = inquires ? CALL_DEFAULTS.settleMs : 0;
  const leftMs = sentAt + timeoutMs + settleMs - performance.now();
  if (leftMs <= 0) return;
  throw new IdempotencyAdminError(
    'too_early',
    `The last send may still be on its way for ${Math.ceil(leftMs / 1000)} s. Look at the provider again after that.`,
  );
}

function refuseIfCompleted({ state }: Pick<Standing, 'state'>): void {
  if (state !== 'completed') return;
  throw new IdempotencyAdminError('completed', 'The operation is already completed.');
}

function inUse(): IdempotencyAdminError {
  const message = 'An attempt is running the operation right now. Look again when it has ended.';
  return new IdempotencyAdminError('in_use', message);
}
