import type { PhaseRecord, RecordKind } from '../../core/phase-record';
import type { PhaseSummary } from './views';

const STATUS_AFTER: Record<RecordKind, PhaseSummary['status']> = {
  transaction: 'done',
  outcome: 'failed',
  sent: 'unknown',
  result: 'done',
  void: 'never_made',
};

/** Where a phase stands, from its records, oldest first. */
export function statusOf(records: readonly PhaseRecord[]): PhaseSummary['status'] {
  // A result can share a statement, and so a timestamp, with a later record.
  const decisive = records.find(({ kind }) => kind === 'result') ?? records.at(-1)!;
  return STATUS_AFTER[decisive.kind];
}
