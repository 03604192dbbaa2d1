import type { Entry } from '../../../apps/sandbox/src/ledger/entry';
import { accountIdOf } from '../clients/intent';
import type { Evidence } from './evidence';
import { strandedOrders, subjectOf } from './subjects';

/** No order is charged twice, and no refund or payout reaches its provider twice. */
export function* movedOnce({ ledger }: Evidence): Generator<string> {
  // After a decline an order may be paid again, under another key and as another payment.
  const groups = Map.groupBy(ledger, (entry) =>
    entry.status === 'declined' ? entry.reference : subjectOf(entry),
  );
  for (const [subject, entries] of groups) {
    if (entries.length === 1) continue;
    yield `${subject} has ${entries.length} ${entries[0].type}s: ${entries.map(({ id }) => id).join(', ')}`;
  }
}

/** Each ledger entry has its row, with its amount and status, and each settled row its entry. */
export function* recordedAsMoved(evidence: Evidence): Generator<string> {
  const stranded = strandedOrders(evidence);
  const rows = new Map(evidence.rows.map((row) => [row.id, row]));
  for (const entry of evidence.ledger) {
    const row = rows.get(entry.reference ?? '');
    const what = `The ${entry.status} ${entry.type} ${entry.id} of ${entry.amount}`;
    if (!row) yield `${what} has no row`;
    else if (stranded.has(row.orderId)) continue;
    else if (
      row.providerId !== entry.id ||
      row.amount !== entry.amount ||
      row.status !== statusFor(entry)
    ) {
      yield `${what} is recorded as ${row.status} ${row.providerId} of ${row.amount}`;
    }
  }

  const entryIds = new Set(evidence.ledger.map(({ id }) => id));
  for (const { id, type, status, providerId } of evidence.rows) {
    if (status === 'pending' || status === 'unknown' || entryIds.has(providerId ?? '')) continue;
    yield `The ${type} ${id} is recorded as ${status}, and is not in the ledger`;
  }
}

/** Each captured payment is credited once, a wallet shows the ledger's sum, and only refunds are owed. */
export function* walletsAddUp(evidence: Evidence): Generator<string> {
  for (const { id, status, credits } of evidence.rows) {
    const due = status === 'captured' ? 1 : 0;
    if (credits !== due) yield `The ${status} payment ${id} is credited ${credits} times`;
  }

  const stranded = strandedOrders(evidence);
  const accounts = new Map(evidence.intents.map((one) => [subjectOf(one.body), accountIdOf(one)]));
  const sums = new Map<string | undefined, number>();
  const refunded = new Map<string | undefined, number>();
  for (const entry of evidence.ledger) {
    if (!['succeeded', 'paid'].includes(entry.status) || stranded.has(entry.orderId)) continue;
    const account = accounts.get(subjectOf(entry));
    const change = entry.type === 'charge' ? entry.amount : -entry.amount;
    sums.set(account, (sums.get(account) ?? 0) + change);
    if (entry.type === 'refund') refunded.set(account, (refunded.get(account) ?? 0) + entry.amount);
  }
  for (const account of new Set([...sums.keys(), ...evidence.wallets.keys()])) {
    const { balance = 0, debt = 0 } = evidence.wallets.get(account ?? '') ?? {};
    const sum = sums.get(account) ?? 0;
    const wallet = `The wallet of ${account} holds ${balance} and owes ${debt}`;
    if (balance !== Math.max(sum, 0) || debt !== Math.max(-sum, 0)) {
      yield `${wallet}, and the ledger says ${sum}`;
    } else if (debt > (refunded.get(account) ?? 0)) {
      yield `${wallet}, which is more than it has refunded`;
    }
  }
}

function statusFor({ type, status }: Entry): string {
  return type === 'charge' && status === 'succeeded' ? 'captured' : status;
}
