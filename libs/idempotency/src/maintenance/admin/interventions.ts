import { Injectable } from '@nestjs/common';
import { CALL_DEFAULTS, type Send } from '../../core/calls';
import { Runtime } from '../../core/runtime';
import {
  HANDLER,
  type OperationId,
  type OperationState,
  type PhaseRecord,
  type TakenOperation,
} from '../../core/store';
import { LEASE_LOST, sqlState } from '../../postgres/sql-errors';
import { PostgresStore } from '../../postgres/store';
import { IdempotencyAdminError } from './admin-error';
import { AdminStore } from './admin.store';
import { statusOf, StoredContent } from './stored-content';
import type { Resolution } from './views';

/** Enough for one statement. If the operator's process dies, the operation waits no longer. */
const LEASE_MS = 10_000;

/** What a change is checked against. */
interface Standing {
  state: OperationState;
  hasEntry: boolean;
  hasEffect: boolean;
  records: PhaseRecord[];
}

/** Changes operations as their owner, which it becomes in the way that any retry does. */
@Injectable()
export class Interventions {
  constructor(
    private readonly operations: PostgresStore,
    private readonly store: AdminStore,
    private readonly content: StoredContent,
    private readonly runtime: Runtime,
  ) {}

  retry(id: OperationId): Promise<void> {
    const check = ({ hasEntry, hasEffect }: Standing): void => {
      if (hasEffect) {
        throw new IdempotencyAdminError(
          'interrupted',
          'The operation has had an effect that another attempt would repeat. Find out what happened, then rerun or close it.',
        );
      }
      if (hasEntry) return;
      throw new IdempotencyAdminError(
        'no_entry',
        'The operation has no @Resumable method on record, so only its client can resume it, by sending the same request with the same key.',
      );
    };
    return this.asOwner(id, check, (taken) => this.store.reopen(taken, [], []));
  }

  rerun(id: OperationId): Promise<'completer' | 'client'> {
    return this.asOwner(id, requireEffect, async (taken) => {
      await this.store.reopen(taken, [], [HANDLER]);
      return taken.entry ? 'completer' : 'client';
    });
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
      await this.store.reopen(taken, [record], [name]);
      return taken.entry ? 'completer' : 'client';
    });
  }

  close(id: OperationId, { onlyInterrupted = false } = {}): Promise<void> {
    const check = onlyInterrupted ? requireEffect : (): void => undefined;
    return this.asOwner(id, check, (taken) => this.store.close(taken));
  }

  /** Checks before the takeover, so that a mistake disturbs nothing, and after, when it counts. */
  private async asOwner<Checked, T>(
    id: OperationId,
    check: (standing: Standing) => Checked,
    change: (taken: TakenOperation, checked: Checked) => Promise<T>,
  ): Promise<T> {
    const seen = await this.store.read(id, false);
    if (!seen) throw IdempotencyAdminError.noOperation();
    refuseIfCompleted(seen.operation);
    if (seen.operation.running || this.runtime.running.get(id)) throw inUse();
    const { state, entry, effect } = seen.operation;
    check({ state, hasEntry: entry !== null, hasEffect: effect !== null, records: seen.records });

    const taken = await this.operations.takeOver(id, LEASE_MS);
    if (!taken) throw inUse();
    try {
      refuseIfCompleted(taken);
      const hasEffect = taken.marks.some(
        ({ phase, kind }) => phase === HANDLER && kind !== 'keyed',
      );
      return await change(taken, check({ ...taken, hasEntry: !!taken.entry, hasEffect }));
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
function refuseIfInFlight(send: Send, sentAt: number): void {
  const { timeoutMs, inquires, settleMs = inquires ? CALL_DEFAULTS.settleMs : 0 } = send;
  const leftMs = sentAt + timeoutMs + settleMs - performance.now();
  if (leftMs <= 0) return;
  throw new IdempotencyAdminError(
    'too_early',
    `The last send may still be on its way for ${Math.ceil(leftMs / 1000)} s. Look at the provider again after that.`,
  );
}

function requireEffect({ hasEffect }: Standing): void {
  if (hasEffect) return;
  throw new IdempotencyAdminError(
    'not_interrupted',
    'No effect keeps the operation from running again.',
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
