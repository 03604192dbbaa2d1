import type { ReconciliationEntry } from './entry';

const PAGE_BYTES = 2 ** 20;

type Packed = [amount: number, currency: string, id?: string, date?: string, line?: number];

/**
 * Entries by reference. They are kept as bytes outside the JavaScript heap, where a million of them
 * take less than half the memory that objects would.
 */
export class EntryIndex {
  /** Most references have one entry, and an array for each would cost more than the entry. */
  private readonly addresses = new Map<string, number | number[]>();
  private readonly pages: Buffer[] = [];
  private used = PAGE_BYTES;

  add({ reference, amount, currency, id, date, line }: ReconciliationEntry): void {
    const address = this.write([amount, currency, id, date, line]);
    const known = this.addresses.get(reference);
    if (Array.isArray(known)) known.push(address);
    else this.addresses.set(reference, known === undefined ? address : [known, address]);
  }

  has(reference: string): boolean {
    return this.addresses.has(reference);
  }

  /** The entry of a reference that has exactly one. */
  only(reference: string): ReconciliationEntry | undefined {
    const address = this.addresses.get(reference);
    return typeof address === 'number' ? this.read(reference, address) : undefined;
  }

  /** The entries of a reference, in the order in which they were added. */
  all(reference: string): ReconciliationEntry[] {
    return [this.addresses.get(reference) ?? []].flat().map((at) => this.read(reference, at));
  }

  delete(reference: string): void {
    this.addresses.delete(reference);
  }

  references(): Iterable<string> {
    return this.addresses.keys();
  }

  private write(packed: Packed): number {
    const text = `${JSON.stringify(packed)}\n`;
    const bytes = Buffer.byteLength(text);
    if (this.used + bytes > PAGE_BYTES) {
      this.pages.push(Buffer.allocUnsafe(Math.max(PAGE_BYTES, bytes)));
      this.used = 0;
    }
    const page = this.pages.length - 1;
    const address = page * PAGE_BYTES + this.used;
    this.used += this.pages[page].write(text, this.used);
    return address;
  }

  private read(reference: string, address: number): ReconciliationEntry {
    const page = this.pages[Math.floor(address / PAGE_BYTES)];
    const start = address % PAGE_BYTES;
    const text = page.toString('utf8', start, page.indexOf(0x0a, start));
    const [amount, currency, id, date, line] = JSON.parse(text) as Packed;
    // JSON has turned what was absent into null.
    return {
      reference,
      amount,
      currency,
      id: id ?? undefined,
      date: date ?? undefined,
      line: line ?? undefined,
    };
  }
}
