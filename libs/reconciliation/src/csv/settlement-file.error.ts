export { SettlementFileError } from '../../../idempotency/src/reconciliation/settlement-file.error';

/** A cell as a message shows it: on one line, and short. */
export function quoted(cell: string): string {
  return JSON.stringify(cell.length > 40 ? `${cell.slice(0, 40)}…` : cell);
}
