import fc from 'fast-check';
import { Readable } from 'node:stream';
import { reconcile } from './reconcile';

const entry = (reference: string, amount: number, id?: string, currency = 'EUR') => ({
  reference,
  amount,
  currency,
  id,
});
type Entry = ReturnType<typeof entry>;

async function compare(ledger: Entry[], settlement: Entry[]) {
  return reconcile({ ledger: Readable.from(ledger), settlement: Readable.from(settlement) });
}

describe('reconcile', () => {
  it('reports each kind of discrepancy, double charges first', async () => {
    const { counts, discrepancies } = await compare(
      [entry('a', 100), entry('b', 200), entry('c', 300), entry('d', 400), entry('e', 500)],
      [
        entry('f', 600),
        entry('d', 400, 'ch_4', 'USD'),
        entry('c', 301),
        entry('b', 200, 'ch_2'),
        entry('b', 200, 'ch_3'),
        entry('a', 100, 'ch_1', 'eur'),
        entry('a', 100, 'ch_1', 'eur'),
      ],
    );
    expect(counts.matched).toBe(2);
    expect(discrepancies).toMatchObject([
      { kind: 'charged_twice', first: { id: 'ch_2' }, settlement: { id: 'ch_3' } },
      { kind: 'amount_differs', ledger: { amount: 300 }, settlement: { amount: 301 } },
      { kind: 'currency_differs', ledger: { currency: 'EUR' }, settlement: { currency: 'USD' } },
      { kind: 'missing_in_ledger', settlement: { reference: 'f' } },
      { kind: 'missing_in_settlement', ledger: { reference: 'e' } },
      { kind: 'listed_twice', settlement: { id: 'ch_1' } },
    ]);
  });

  it('looks up, once each, the settled references that the ledger did not name', async () => {
    const earlier = Array.from({ length: 2500 }, (_, n) => entry(`earlier-${n}`, 100));
    const asked: string[][] = [];
    const { counts } = await reconcile({
      ledger: [entry('same', 100), entry('other', 100)],
      settlement: [entry('same', 100), entry('other', 101), entry('unknown', 1), ...earlier],
      lookUp(references) {
        asked.push(references);
        return references.filter((one) => one !== 'unknown').map((one) => entry(one, 100));
      },
    });
    expect(asked.map(({ length }) => length)).toEqual([1000, 1000, 501]);
    expect(asked.flat()).toEqual(['unknown', ...earlier.map(({ reference }) => reference)]);
    expect(counts).toMatchObject({ matched: 2501, amount_differs: 1, missing_in_ledger: 1 });
  });

  it('names the charge that the ledger does not know as the double', async () => {
    const { discrepancies } = await compare(
      [entry('a', 100, 'ch_2')],
      [entry('a', 100, 'ch_1'), entry('a', 100, 'ch_2')],
    );
    expect(discrepancies).toEqual([
      {
        kind: 'charged_twice',
        first: entry('a', 100, 'ch_2'),
        settlement: entry('a', 100, 'ch_1'),
      },
    ]);
  });

  it('finds a double charge whose first was settled in an earlier period', async () => {
    const { discrepancies } = await compare([entry('a', 100, 'ch_1')], [entry('a', 100, 'ch_2')]);
    expect(discrepancies).toMatchObject([
      { kind: 'charged_twice', first: { id: 'ch_1' }, settlement: { id: 'ch_2' } },
    ]);
  });

  it('does not match two refunds that have different ids', async () => {
    const { counts } = await compare([entry('a', -30, 're_1')], [entry('a', -30, 're_2')]);
    expect(counts).toMatchObject({ matched: 0, missing_in_ledger: 1, missing_in_settlement: 1 });
  });

  it.each([
    ['neither charge', [], { missing_in_ledger: 1 }],
    ['both charges', [entry('a', 100), entry('a', 150)], { matched: 1 }],
  ])('finds a double charge when the ledger has %s', async (_, ledger, others) => {
    const { counts } = await compare(ledger, [entry('a', 100), entry('a', 150)]);
    expect(counts).toMatchObject({ charged_twice: 1, missing_in_settlement: 0, ...others });
  });

  it('takes refunds, equal ones too, for neither a double nor a wrong charge', async () => {
    const both = [entry('a', 100), entry('a', -30), entry('a', -30), entry('b', 50)];
    const { counts, discrepancies } = await compare(both, [...both.slice(0, 3), entry('b', -50)]);
    expect(counts.matched).toBe(3);
    expect(discrepancies.map(({ kind }) => kind)).toEqual([
      'missing_in_ledger',
      'missing_in_settlement',
    ]);
  });

  it('does not touch the ledger when the settlement cannot be read', async () => {
    const ledger = { [Symbol.iterator]: jest.fn() };
    function* settlement() {
      yield entry('a', 100);
      throw new Error('cut off');
    }
    await expect(reconcile({ ledger, settlement: settlement() })).rejects.toThrow('cut off');
    expect(ledger[Symbol.iterator]).not.toHaveBeenCalled();
  });

  it.each([
    [{ amount: 12.5 }, 'whole number of minor units, not the number 12.5'],
    [{ amount: '1250' }, 'not the string 1250'],
    [{ reference: 7 }, '"reference"'],
    [{ currency: undefined }, '"currency"'],
  ])('refuses an entry with %j', async (wrong, message) => {
    const result = compare([entry('a', 1), { ...entry('b', 1), ...wrong } as any], []);
    await expect(result).rejects.toThrow('Entry 2 of the ledger');
    await expect(result).rejects.toThrow(message);
  });

  it('counts all of 60,000 charges under one reference, and lists the first 50,000', async () => {
    const settlement = Array.from({ length: 60_000 }, (_, n) => entry('a', 100, `ch_é_${n}`));
    const { counts, discrepancies } = await reconcile({ ledger: [settlement[0]], settlement });
    expect(counts).toMatchObject({ matched: 1, charged_twice: 59_999 });
    expect(discrepancies).toHaveLength(50_000);
    expect(discrepancies.at(-1)).toMatchObject({ settlement: settlement[50_000] });
  });

  const entries = fc.array(
    fc
      .tuple(
        fc.constantFrom('a', 'b', 'c'),
        fc.constantFrom(100, 200, -100),
        fc.constantFrom(undefined, 'x', 'y'),
        fc.constantFrom('EUR', 'USD'),
      )
      .map((fields) => entry(...fields)),
  );

  it('accounts for each entry of either side exactly once', async () => {
    const property = fc.asyncProperty(entries, entries, async (ledger, settlement) => {
      const { counts, discrepancies } = await compare(ledger, settlement);
      const having = (side: string) => discrepancies.filter((found) => side in found).length;
      expect(counts.matched + having('ledger')).toBe(ledger.length);
      expect(counts.matched + having('settlement')).toBe(settlement.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('finds every charge after the first of a reference, whatever the ledger says', async () => {
    const property = fc.asyncProperty(entries, entries, async (ledger, rows) => {
      const settlement = rows.map((row, n) => ({ ...row, id: `ch_${n}` }));
      const charged = settlement.filter(({ amount }) => amount > 0).map((row) => row.reference);
      const withoutIds = ledger.map((row) => ({ ...row, id: undefined }));
      const { counts } = await compare(withoutIds, settlement);
      expect(counts.charged_twice).toBe(charged.length - new Set(charged).size);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
