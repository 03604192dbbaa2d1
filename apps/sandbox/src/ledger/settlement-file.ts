import { decimalsOf } from '../../../../libs/reconciliation/src/csv/currency';
import type { Entry } from './entry';

/** The lines of a CSV file of the entries that moved money, with amounts in major units. */
export function* settlementFile(entries: Iterable<Entry>): Generator<string> {
  yield 'id,type,reference,order_id,amount,currency,created_at\r\n';
  for (const entry of entries) {
    if (entry.status !== 'succeeded' && entry.status !== 'paid') continue;
    const { id, type, reference, orderId, currency, createdAt } = entry;
    const cells = [id, type, text(reference), text(orderId), majorUnits(entry), currency];
    yield `${cells.join(',')},${createdAt}\r\n`;
  }
}

function majorUnits({ amount, currency }: Entry): string {
  const decimals = decimalsOf(currency.toUpperCase());
  return (amount / 10 ** decimals).toFixed(decimals);
}

/** A caller's text as one cell, which a spreadsheet will not take for a formula. */
function text(value = ''): string {
  const inert = value.replace(/^[=+\-@\t\r]/, "'$&");
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
