export type { SettlementOptions } from './csv/options';
export { readSettlement } from './csv/read-settlement';
export { SettlementFileError } from './csv/settlement-file.error';
export type { ReconciliationEntry } from './entry';
export { reconcile } from './reconcile';
export type { Discrepancy, ReconciliationReport } from './report';
