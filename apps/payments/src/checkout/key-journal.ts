import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import {
  IdempotencyAdmin,
  type IdempotencyEventMap,
  IdempotencyEvents,
  type OperationId,
} from 'payonce';
import { Recent, type TimelineItem } from './recent';

type Step = Omit<TimelineItem, 'at'> & { at?: number };
type RecordKind = IdempotencyEventMap['phaseRecorded']['kind'];

const CLAIMED: Step = { id: 'claimed', title: 'Key claimed', detail: 'Duplicates now get 409' };
const ANSWERED: Step = {
  id: 'answered',
  tone: 'good',
  title: 'Answer saved',
  detail: 'Retries now get a replay',
};

const RECORDS: Partial<Record<RecordKind, [suffix: string, detail: string]>> = {
  transaction: ['', 'Committed: a recovery point'],
  sent: [': sent', 'Recorded before the call'],
  result: [': answered', 'The verdict is recorded'],
};

/**
 * What has happened under a key. `IdempotencyAdmin` knows what outlasts a kill, but only until the
 * answer is saved. The events of this process supply the rest.
 */
@Injectable()
export class KeyJournal {
  private readonly recent = new Recent<TimelineItem>();

  constructor(
    private readonly admin: IdempotencyAdmin,
    events: IdempotencyEvents,
  ) {
    events.on('claimed', (event) => this.note(event, CLAIMED));
    events.on('phaseRecorded', (event) => this.note(event, recorded(event.phase, event.kind)));
    events.on('callUnknown', (event) => {
      const title = `${event.phase}: unknown`;
      this.note(event, { id: randomUUID(), tone: 'doubt', title, detail: 'No verdict came back' });
    });
    events.on('takenOver', (event) => {
      const title = `Taken over by ${event.by === 'retry' ? 'a retry' : 'the completer'}`;
      const detail = `Attempt ${event.attempt} skips what is recorded`;
      this.note(event, { id: `attempt ${event.attempt}`, title, detail });
    });
    events.on('settled', (event) => event.ending === 'answered' && this.note(event, ANSWERED));
  }

  async of(operation: OperationId): Promise<TimelineItem[]> {
    const stored = await this.admin.find(operation);
    const seen = this.recent.about(subjectOf(operation));
    if (!stored) return seen;
    const steps = [
      { ...CLAIMED, at: stored.createdAt.getTime() },
      ...stored.phases.map(({ name, kind, status, recordedAt }) => {
        const record = kind === 'transaction' ? kind : status === 'done' ? 'result' : 'sent';
        return { ...recorded(name, record), at: recordedAt.getTime() };
      }),
      ...(stored.answered ? [ANSWERED] : []),
    ];
    const unseen = steps.map((step) => itemOf(operation, step));
    return [...seen, ...unseen.filter(({ id }) => !seen.some((item) => item.id === id))];
  }

  private note(operation: OperationId, step: Step): void {
    this.recent.add(subjectOf(operation), itemOf(operation, step));
  }
}

function recorded(phase: string, kind: RecordKind): Step {
  const [suffix, detail] = RECORDS[kind] ?? [`: ${kind}`, 'Recorded'];
  return { id: `${phase} ${kind}`, title: phase + suffix, detail };
}

function subjectOf({ scope, key }: OperationId): string {
  return `${scope} ${key}`;
}

function itemOf({ key }: OperationId, step: Step): TimelineItem {
  return { at: Date.now(), ...step, id: `${key} ${step.id}`, key };
}
