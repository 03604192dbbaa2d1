import type { Header } from './header';
import type { Layout } from './layout';
import type { Column } from './options';
import type { Row } from './rows';
import { quoted, SettlementFileError } from './settlement-file.error';

/** The cells of a row that moves a customer's money. An absent one is empty. */
export type Draft = Record<Exclude<Column, 'type'>, string> & { isRefund: boolean; line: number };

const MAX_CELL_LENGTH = 255;
const TOTAL = /^(?:(?:grand |sub[- ]?)?totals?|sum|summe|gesamt)(?:$|[\s:(])/i;
const NOTE = /^#|\s/;
const CHARGE = /^(?:charge|payment|capture|sale|settled|)$/i;
const REFUND = /^(?:refund|refunded|chargeback|dispute)$/i;
const NOT_A_CUSTOMERS = /^(?:fee|payout|transfer)$/i;
const SPLIT_AMOUNT = /^\D*\d+(?:\.\d{3})*,\d+(?:\.\d+)?[^\d-]*$/;
// How exports keep a spreadsheet from taking text for a number or a formula.
const TEXT_GUARD = /^'|^="(.*)"$/;
const ROUNDED_BY_SPREADSHEET = /^\d(?:[.,]\d+)?E\+\d+$/;
const FORMATTED_AS_NUMBER = /^(?:\d+[.,]00?|[1-9]\d{0,2}(?:[,\u00a0\u202f]\d{3})+)$/;
const EXPORT_AS_TEXT = 'Export the file again, with this column as text.';

/** Picks a row's cells, or nothing if it is no payment: empty, a total, a note, a fee. */
export function draftOf({ cells, line }: Row, { header, delimiter }: Layout): Draft | undefined {
  const cellOf = (column: Column): string => textOf(cells[header.positions[column] ?? -1]);
  const [reference, amount, currency] = [cellOf('reference'), cellOf('amount'), cellOf('currency')];
  if (isDecoration(cells, reference, amount, header)) return undefined;
  const refuse = (problem: string): never => {
    throw new SettlementFileError(line, problem);
  };

  if (isShifted(cells, header)) {
    refuse(
      `the row has more cells than the header. Quote cells that contain ${quoted(delimiter)}.`,
    );
  }
  const type = cellOf('type');
  if (NOT_A_CUSTOMERS.test(type)) return undefined;
  const isRefund = REFUND.test(type);
  if (!isRefund && !CHARGE.test(type)) {
    refuse(
      `the type ${quoted(type)} is unknown. Use "charge", "refund", "chargeback", "fee" or "payout".`,
    );
  }
  if (!reference) refuse('the reference is empty. Fill it in or, if this is a sum, write "Total".');
  if (!/^[a-z]{3}$/i.test(currency))
    refuse(`the currency ${quoted(currency)} is no code such as EUR.`);

  const [id, date] = [cellOf('id'), cellOf('date')];
  for (const cell of [reference, id, amount, date]) {
    const damage = damageTo(cell);
    if (damage) refuse(`${quoted(cell)} ${damage}`);
  }
  // It would match nothing, and an id that differs from the ledger's counts as a second charge.
  const formatted = [reference, id].find((cell) => FORMATTED_AS_NUMBER.test(cell));
  if (formatted) refuse(`${quoted(formatted)} was formatted as a number. ${EXPORT_AS_TEXT}`);
  return { reference, amount, currency: currency.toUpperCase(), id, date, isRefund, line };
}

function textOf(cell = ''): string {
  return cell.trim().replace(TEXT_GUARD, '$1');
}

function isDecoration(cells: string[], reference: string, amount: string, header: Header): boolean {
  const first = cells.find((cell) => cell.trim())?.trim();
  if (first === undefined) return true;
  if (TOTAL.test(first) && (!reference || reference === first)) return true;
  if (/\d/.test(amount)) return false;
  const isNote = NOTE.test(first) && cells.filter(Boolean).length === 1;
  return isNote || (cells[0].startsWith('# ') && !amount) || header.isRepeatedBy(cells);
}

// Spare separators at the end are harmless, unless an unquoted 12,50 has pushed an empty cell out.
function isShifted(cells: string[], header: Header): boolean {
  const width = header.cells.length;
  if (cells.length <= width) return false;
  const [amount, next] = cells.slice(header.positions.amount);
  return cells.slice(width).some(Boolean) || SPLIT_AMOUNT.test(`${amount},${next}`);
}

function damageTo(cell: string): string | undefined {
  if (cell.length > MAX_CELL_LENGTH) return `is over ${MAX_CELL_LENGTH} characters long.`;
  if (cell.includes('\uFFFD') || cell.includes('\0')) {
    return 'is not UTF-8 text. Save the file as "CSV UTF-8".';
  }
  if (ROUNDED_BY_SPREADSHEET.test(cell)) return `was rounded by a spreadsheet. ${EXPORT_AS_TEXT}`;
  return undefined;
}
