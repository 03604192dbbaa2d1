import type { Journal, Table } from '../journal';
import { newId } from '../new-id';
import { Refusal } from '../reply';
import type { Entry, EntryType } from './entry';
import type { LedgerFilter } from './ledger-filter';

const ID_PREFIXES: Record<EntryType, string> = { charge: 'pi', refund: 're', transfer: 'tr' };
const INDEXED = ['reference', 'orderId', 'chargeId'] as const;

/** Every movement of money. Looking one up costs the same however many there are. */
export class Ledger {
  private readonly entries: Table<Entry>;
  private readonly index = new Map<string, Entry[]>();

  constructor(journal: Journal) {
    this.entries = journal.table('ledger');
    for (const entry of this.entries.rows.values()) this.addToIndex(entry);
  }

  add(fields: Omit<Entry, 'id' | 'createdAt'>): Entry {
    const id = newId(ID_PREFIXES[fields.type]);
    const entry = { ...fields, id, createdAt: new Date().toISOString() };
    this.entries.set(id, entry);
    this.addToIndex(entry);
    return entry;
  }

  setStatus(entry: Entry, status: Entry['status']): void {
    entry.status = status;
    this.entries.set(entry.id, entry);
  }

  get(id: string): Entry {
    const entry = this.entries.rows.get(id);
    if (!entry) throw new Refusal(404, 'resource_missing', `No such entry: '${id}'`);
    return entry;
  }

  /** The entries that match, oldest first. */
  *find({ date = '', ...wanted }: LedgerFilter & Pick<Entry, 'chargeId'>): Generator<Entry> {
    const indexed = INDEXED.find((field) => wanted[field] !== undefined);
    const candidates = indexed
      ? (this.index.get(wanted[indexed]!) ?? [])
      : this.entries.rows.values();
    const conditions = Object.entries(wanted).filter(([, value]) => value !== undefined);
    for (const entry of candidates) {
      const matches = conditions.every(([field, value]) => entry[field as keyof Entry] === value);
      if (matches && entry.createdAt.startsWith(date)) yield entry;
    }
  }

  private addToIndex(entry: Entry): void {
    for (const value of new Set(INDEXED.map((field) => entry[field]))) {
      if (value === undefined) continue;
      const others = this.index.get(value);
      if (others) others.push(entry);
      else this.index.set(value, [entry]);
    }
  }
}
