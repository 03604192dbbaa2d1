import { agree, compare } from './compare';
import { checkEntry, type ReconciliationEntry } from './entry';
import { EntryIndex } from './entry-index';
import { type ReconciliationReport, Tally } from './report';

type Entries = AsyncIterable<ReconciliationEntry> | Iterable<ReconciliationEntry>;

const LOOK_UP_SIZE = 1000;

/**
 * Compares what you booked with what the provider settled. Neither side needs to be sorted.
 *
 * The settlement is read to its end first, and held in memory. The ledger then streams past it, so
 * a faulty file is refused before the ledger is asked for anything.
 *
 * @example
 * const report = await reconcile({ ledger, settlement: readSettlement(createReadStream(path)) });
 */
export async function reconcile(sides: {
  ledger: Entries;
  settlement: Entries;
  /**
   * Gives the booked entries of settled references that `ledger` did not name, such as those of an
   * earlier period. It is asked for at most a thousand at a time, and for each only once.
   */
  lookUp?: (references: string[]) => ReconciliationEntry[] | Promise<ReconciliationEntry[]>;
}): Promise<ReconciliationReport> {
  const tally = new Tally();
  const settled = new EntryIndex();
  const booked = new EntryIndex();

  let position = 0;
  for await (const entry of sides.settlement) {
    checkEntry(entry, 'settlement', ++position);
    settled.add(entry);
  }

  position = 0;
  const book = (entry: ReconciliationEntry): void => {
    checkEntry(entry, 'ledger', ++position);
    const only = settled.only(entry.reference);
    if (only && agree(entry, only)) {
      // Nearly every entry ends here, and need not be kept.
      settled.delete(entry.reference);
      tally.add({ kind: 'matched' });
    } else if (settled.has(entry.reference)) {
      booked.add(entry);
    } else {
      tally.add({ kind: 'missing_in_settlement', ledger: entry });
    }
  };
  for await (const entry of sides.ledger) book(entry);
  if (sides.lookUp) {
    for (const references of unbooked(settled, booked))
      (await sides.lookUp(references)).forEach(book);
  }

  for (const reference of settled.references()) {
    for (const found of compare(booked.all(reference), settled.all(reference))) tally.add(found);
    booked.delete(reference);
  }
  for (const reference of booked.references()) {
    for (const found of compare(booked.all(reference), [])) tally.add(found);
  }
  return tally.report();
}

function* unbooked(settled: EntryIndex, booked: EntryIndex): Generator<string[]> {
  const batch: string[] = [];
  for (const reference of settled.references()) {
    if (!booked.has(reference)) batch.push(reference);
    if (batch.length === LOOK_UP_SIZE) yield batch.splice(0);
  }
  if (batch.length > 0) yield batch;
}
