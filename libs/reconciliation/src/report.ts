import type { ReconciliationEntry as Entry } from './entry';

/** One thing on which the ledger and the settlement disagree. */
export type Discrepancy =
  | { kind: 'charged_twice'; settlement: Entry; first: Entry; ledger?: Entry }
  | { kind: 'listed_twice'; settlement: Entry; first: Entry }
  | { kind: 'missing_in_ledger'; settlement: Entry }
  | { kind: 'missing_in_settlement'; ledger: Entry }
  | { kind: 'amount_differs' | 'currency_differs'; ledger: Entry; settlement: Entry };

/** A match, or a discrepancy. */
export type Finding = { kind: 'matched' } | Discrepancy;

/** What `reconcile` found. */
export interface ReconciliationReport {
  /** Always complete: each entry of either side is in exactly one finding. */
  counts: Record<Finding['kind'], number>;
  /** The first 50,000 of each kind. Double charges come first. */
  discrepancies: Discrepancy[];
}

/** More than this means a wrong file or column, and listing them all would only exhaust memory. */
const MAX_LISTED = 50_000;

/** Collects findings into a report. */
export class Tally {
  // In the order of the report: what has cost a customer money comes first.
  private readonly counts: ReconciliationReport['counts'] = {
    matched: 0,
    charged_twice: 0,
    amount_differs: 0,
    currency_differs: 0,
    missing_in_ledger: 0,
    missing_in_settlement: 0,
    listed_twice: 0,
  };
  private readonly listed: Discrepancy[] = [];

  add(finding: Finding): void {
    const count = ++this.counts[finding.kind];
    if (finding.kind !== 'matched' && count <= MAX_LISTED) this.listed.push(finding);
  }

  report(): ReconciliationReport {
    const kinds = Object.keys(this.counts);
    const discrepancies = kinds.flatMap((kind) => this.listed.filter((one) => one.kind === kind));
    return { counts: this.counts, discrepancies };
  }
}
