import type * as Reconciliation from '../../../reconciliation/src';

// Reconciliation is loaded by its first use. Getters could not do that: `import` reads every export
// of a CommonJS module at once. For the same reason, the class of its error lives on this side.

export type {
  Discrepancy,
  ReconciliationEntry,
  ReconciliationReport,
  SettlementOptions,
} from '../../../reconciliation/src';
export { SettlementFileError } from './settlement-file.error';

/** Compares a ledger with a provider's settlement, and reports where they differ. */
export const reconcile: typeof Reconciliation.reconcile = (...values) =>
  load().reconcile(...values);

/** Reads a settlement file in CSV, and yields its charges and refunds in order. */
export const readSettlement: typeof Reconciliation.readSettlement = (...values) =>
  load().readSettlement(...values);

function load(): typeof Reconciliation {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- an import would load it at once
  return require('../../../reconciliation/src') as typeof Reconciliation;
}
