import type { ReconciliationEntry as Entry } from './entry';
import type { Finding } from './report';

const currencyOf = (entry: Entry): string => entry.currency.toUpperCase();
const isCharge = (entry: Entry): boolean => entry.amount > 0;
const identityOf = (entry: Entry): string | undefined =>
  entry.id ? `${entry.amount} ${currencyOf(entry)} ${entry.id}` : undefined;

/** What two entries may have in common to be the same movement, the strongest sign first. */
const LIKENESSES: ((entry: Entry) => string | undefined)[] = [
  identityOf,
  (entry) => (entry.id ? `${isCharge(entry)} ${entry.id}` : undefined),
  (entry) => `${entry.amount} ${currencyOf(entry)}`,
  (entry) => `${isCharge(entry)} ${currencyOf(entry)}`,
  (entry) => `${isCharge(entry)}`,
];

const idsDiffer = (one: Entry, other: Entry): boolean =>
  Boolean(one.id && other.id && one.id !== other.id);

/** Whether two entries are the same movement of the same money. */
export function agree(ledger: Entry, settlement: Entry): boolean {
  const same = ledger.amount === settlement.amount && currencyOf(ledger) === currencyOf(settlement);
  return same && !idsDiffer(ledger, settlement);
}

/** Compares all that the two sides list under one reference. */
export function* compare(booked: Entry[], listed: Entry[]): Generator<Finding> {
  const settled = new Map<string | Entry, Entry>();
  for (const settlement of listed) {
    const identity = identityOf(settlement) ?? settlement;
    const first = settled.get(identity);
    if (first) yield { kind: 'listed_twice', settlement, first };
    else settled.set(identity, settlement);
  }

  const { pairs, unpaired } = pair(booked, [...settled.values()]);
  let first: Entry | undefined;
  for (const { ledger, settlement } of pairs) {
    // The charge that the ledger knows may have been settled in an earlier period.
    if (isCharge(settlement) && ledger && idsDiffer(ledger, settlement)) first ??= ledger;
    if (isCharge(settlement) && first) {
      yield { kind: 'charged_twice', settlement, first, ...(ledger && { ledger }) };
      continue;
    }
    if (isCharge(settlement)) first = settlement;
    if (ledger && !idsDiffer(ledger, settlement)) {
      yield judge(ledger, settlement);
      continue;
    }
    yield { kind: 'missing_in_ledger', settlement };
    if (ledger) unpaired.push(ledger);
  }
  for (const ledger of unpaired) yield { kind: 'missing_in_settlement', ledger };
}

function judge(ledger: Entry, settlement: Entry): Finding {
  if (agree(ledger, settlement)) return { kind: 'matched' };
  const sameCurrency = currencyOf(ledger) === currencyOf(settlement);
  return { kind: sameCurrency ? 'amount_differs' : 'currency_differs', ledger, settlement };
}

/** Gives each settled entry its likest ledger entry, if one is left. The surest pairs come first. */
function pair(
  booked: Entry[],
  settled: Entry[],
): { pairs: { ledger?: Entry; settlement: Entry }[]; unpaired: Entry[] } {
  const pairs: { ledger?: Entry; settlement: Entry }[] = [];
  for (const likenessOf of LIKENESSES) {
    if (booked.length === 0 || settled.length === 0) break;
    const candidates = Map.groupBy(booked, likenessOf);
    settled = settled.filter((settlement) => {
      const likeness = likenessOf(settlement);
      const ledger = likeness === undefined ? undefined : candidates.get(likeness)?.pop();
      if (ledger) pairs.push({ ledger, settlement });
      return !ledger;
    });
    booked = [...candidates.values()].flat();
  }
  return { pairs: pairs.concat(settled.map((settlement) => ({ settlement }))), unpaired: booked };
}
