import type { Entry } from './entry';

const decimalsByCurrency = new Map<string, number>();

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
  let decimals = decimalsByCurrency.get(currency);
  if (decimals === undefined) {
    const format = new Intl.NumberFormat('en', { style: 'currency', currency });
    decimals = format.resolvedOptions().maximumFractionDigits ?? 2;
    decimalsByCurrency.set(currency, decimals);
  }
  return (amount / 10 ** decimals).toFixed(decimals);
}

/** A caller's text as one cell, which a spreadsheet will not take for a formula. */
function text(value = ''): string {
  const inert = value.replace(/^[=+\-@\t\r]/, "'$&");
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
