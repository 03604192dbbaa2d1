/** One movement of money, as the ledger or the settlement lists it. */
export interface ReconciliationEntry {
  /** What both sides know the intent by, usually the order's id. It is charged at most once. */
  reference: string;
  /** A whole number of the currency's minor unit. Negative for a refund. */
  amount: number;
  /** An ISO 4217 code, in either letter case. */
  currency: string;
  /** The provider's id for this movement. Entries with different ids are different movements. */
  id?: string;
  /** The day, as YYYY-MM-DD. It is reported, not compared. */
  date?: string;
  /** For an entry from a file, the line on which its row starts. */
  line?: number;
}

/** The most entries that one side may have. One side is held in memory, which this bounds. */
export const MAX_ENTRIES = 5_000_000;

/** Refuses an entry that could only be compared wrongly. `position` counts from 1. */
export function checkEntry(entry: ReconciliationEntry, side: string, position: number): void {
  if (position > MAX_ENTRIES) {
    throw new RangeError(
      `The ${side} has over ${MAX_ENTRIES} entries. Reconcile a shorter period.`,
    );
  }
  const fault = faultOf(entry);
  if (fault) throw new TypeError(`Entry ${position} of the ${side} needs ${fault}.`);
}

function faultOf({ reference, amount, currency }: ReconciliationEntry): string | undefined {
  if (typeof reference !== 'string' || !reference)
    return 'a "reference" that is a non-empty string';
  if (typeof currency !== 'string' || !currency) return 'a "currency" such as "EUR"';
  if (Number.isSafeInteger(amount)) return undefined;
  return `an "amount" that is a whole number of minor units, not the ${typeof amount} ${amount}`;
}
