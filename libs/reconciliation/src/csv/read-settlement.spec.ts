import fc from 'fast-check';
import { Readable } from 'node:stream';
import type { SettlementOptions } from './options';
import { readSettlement } from './read-settlement';
import { SettlementFileError } from './settlement-file.error';

async function read(file: Parameters<typeof readSettlement>[0], options?: SettlementOptions) {
  const entries = [];
  for await (const entry of readSettlement(file, options)) entries.push(entry);
  return entries;
}

const HEADER = 'id,type,reference,amount,currency,date';
const ROWS = 'ch_1,charge,café-1,1234.50,EUR,2026-06-03\nre_2,refund,007,-20.00,USD,2026-06-30\n';
const CLEAN = `${HEADER}\n${ROWS}`;
const ENTRIES = [
  { id: 'ch_1', reference: 'café-1', amount: 123450, currency: 'EUR', date: '2026-06-03' },
  { id: 're_2', reference: '007', amount: -2000, currency: 'USD', date: '2026-06-30' },
];

const amountsIn = (currency: string, cells: string[], separator = '\t') =>
  [['reference', 'amount', 'currency'], ...cells.map((cell) => ['a', `"${cell}"`, currency])]
    .map((row) => row.join(separator))
    .join('\n');
const datesIn = (...cells: string[]) =>
  `reference;amount;currency;date\n${cells.map((cell) => `a;1;EUR;${cell}`).join('\n')}`;
const amounts = async (...given: Parameters<typeof read>) =>
  (await read(...given)).map(({ amount }) => amount);
const dates = async (...given: Parameters<typeof read>) =>
  (await read(...given)).map(({ date }) => date);

describe('readSettlement', () => {
  it.each<[string, string | Buffer]>([
    ['nothing unusual', CLEAN],
    ['semicolons and decimal commas', CLEAN.replaceAll(',', ';').replaceAll('.', ',')],
    ['tabs', CLEAN.replaceAll(',', '\t')],
    ['bars', CLEAN.replaceAll(',', ' | ')],
    ['every cell quoted', CLEAN.replaceAll(',', ';').replace(/[^;\n]+/g, '"$&"')],
    ['a byte order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    [
      'UTF-16',
      Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t').replaceAll('\n', '\r\n')}`, 'utf16le'),
    ],
    ['other headings', ` Charge ID ,TYPE,Order_Id,Gross Amount,Currency,createdAt\n${ROWS}`],
    ['title rows', `sep=,\nSettlement report; June\n"Amount, by order"\n\n${CLEAN}`],
    ['empty rows', CLEAN.replaceAll('\n', '\n\n,,,,,\n')],
    ['total rows', `${CLEAN}Subtotal EUR,,,1234.50,EUR,\n,,Total:,1214.50,,\n`],
    ['a footer', `${CLEAN}\nExported on 1 July 2026\n`],
    ['the header again', CLEAN.replace('re_2', `${HEADER}\nre_2`)],
    ['fees and payouts', `${CLEAN}fe_3,Fee,,-0.30,EUR,\npo_4,payout,,-900.00,EUR,\n`],
    ['spare separators', `${HEADER}\n${ROWS.replaceAll('\n', ',,\n')}`],
    ['a refund without its sign', CLEAN.replace('-20', '20')],
    ['cells guarded as text', CLEAN.replace('007', '"=""007"""').replace('café', "'café")],
  ])('reads a file with %s', async (_, file) => {
    expect(await read(file)).toMatchObject(ENTRIES);
  });

  it('reads the same however the bytes are cut up', async () => {
    const bytes = Buffer.from(`\uFEFFJune\r\n${HEADER}\r\n${ROWS.repeat(900)}`);
    const whole = JSON.stringify(await read(bytes));
    const property = fc.asyncProperty(fc.integer({ min: 2, max: 300 }), async (size) => {
      function* chunks() {
        for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
      }
      expect(JSON.stringify(await read(chunks()))).toBe(whole);
    });
    await fc.assert(property, { seed: 1, numRuns: 5 });
  });

  it('gives the line on which a row starts, past titles and cells of several lines', async () => {
    const file = 'June\n\nreference,amount,currency,note\na,1,EUR,"x\r\ny"\n\nb,2,EUR,\n';
    expect((await read(file)).map(({ line }) => line)).toEqual([4, 7]);
  });

  it('keeps an order whose reference only looks like a total', async () => {
    const file = 'reference,amount,currency\nTOTAL-7,1,EUR\nsummer,2,EUR\n#1001,3,EUR';
    expect(await amounts(file)).toEqual([100, 200, 300]);
  });

  it('takes the headings that it is given', async () => {
    const columns = { reference: 'Auftrag', amount: 'Betrag', currency: 'Währung' };
    expect(await amounts('Auftrag;Betrag;Währung\na;1,50;EUR', { columns })).toEqual([150]);
  });

  it('closes the stream when the file is refused', async () => {
    const stream = Readable.from(['no header here\n'.repeat(5000), 'more']);
    await expect(read(stream)).rejects.toThrow(SettlementFileError);
    expect(stream.destroyed).toBe(true);
  });

  describe('amounts', () => {
    it.each([
      ['19.99', 'EUR', 1999],
      ['12,5', 'EUR', 1250],
      ['12', 'EUR', 1200],
      ['.5', 'EUR', 50],
      ['12.5000', 'EUR', 1250],
      ['1.234,56 €', 'EUR', 123456],
      ['1\u202f234,56', 'EUR', 123456],
      ["CHF 1'234.56", 'CHF', 123456],
      ['12,34,567.00', 'INR', 123456700],
      ['($1,234.56)', 'USD', -123456],
      ['12.50-', 'USD', -1250],
      ['−12.50', 'USD', -1250],
      ['1,200,000', 'JPY', 1200000],
      ['1200.00', 'JPY', 1200],
      ['0.125', 'KWD', 125],
      ['1234,5', 'IQD', 1234500],
    ])('reads %s %s as %d', async (cell, currency, units) => {
      expect(await amounts(amountsIn(currency, [cell]))).toEqual([units]);
    });

    it('reads any amount as a spreadsheet in any of these places writes it', async () => {
      const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'sv-SE');
      const units = fc.array(fc.integer({ min: -1e12, max: 1e12 }), { minLength: 1 });
      const money = fc.constantFrom(['JPY', 0] as const, ['EUR', 2] as const, ['KWD', 3] as const);
      const property = fc.asyncProperty(locale, units, money, async (place, all, [code, n]) => {
        const { format } = new Intl.NumberFormat(place, { minimumFractionDigits: n });
        const cells = all.map((one) => format(one / 10 ** n));
        const separator = format(0.5).includes(',') ? ';' : ',';
        expect(await amounts(amountsIn(code, cells, separator))).toEqual(all);
      });
      await fc.assert(property, { seed: 1, numRuns: 300 });
    });

    it('learns from a later row what 1.234 means, and keeps the order', async () => {
      expect(await amounts(amountsIn('EUR', ['1.234', '7', '2,50']))).toEqual([123400, 700, 250]);
      expect(await amounts(amountsIn('KWD', ['1.234', '0.500']))).toEqual([1234, 500]);
    });

    it('reads yen and dinars where separator and currency agree on the mark', async () => {
      expect(await amounts(amountsIn('KWD', ['1.234'], ','))).toEqual([1234]);
      expect(await amounts(amountsIn('JPY', ['1.234'], ';'))).toEqual([1234]);
    });

    it.each([
      ['1.234', 'EUR', ';'],
      ['1,234', 'EUR', ','],
      ['1,234', 'KWD', ','],
      ['1.000', 'JPY', ','],
      ['1.234', 'KWD', '\t'],
    ])('does not guess at %s %s between %j', async (cell, currency, separator) => {
      await expect(read(amountsIn(currency, ['5', cell], separator))).rejects.toThrow(
        `Line 3: the amount "${cell}" is ambiguous`,
      );
    });

    it('follows decimalMark', async () => {
      const file = amountsIn('KWD', ['1.234']);
      expect(await amounts(file, { decimalMark: 'point' })).toEqual([1234]);
      expect(await amounts(file, { decimalMark: 'comma' })).toEqual([1234000]);
      await expect(read(file, { decimalMark: ',' as any })).rejects.toThrow('"point" or "comma"');
    });

    it('refuses a file that contradicts, far down, the mark that it seemed to have', async () => {
      const file = amountsIn('KWD', [...Array(100_002).fill('1.234'), '2,5'], ',');
      await expect(read(file)).rejects.toThrow('Line 100004: "2,5" does not fit');
    });
  });

  describe('dates', () => {
    it.each([
      '2026-06-30T23:59:00.000Z',
      '2026-07-01T05:00:00+05:30',
      '2026-06-29 17:00:00.5 -0700',
      '2026-06-30 23:59:59+00',
      '6/29/2026 8:00 PM GMT-4',
      '1 July 2026 12:30 AM +01:00',
      '2026/6/30 9:15',
      '20260630',
      '30.06.2026',
      '30/06/26',
      '6/30/2026 11:59 PM',
      '30-Jun-26',
      '30 June 2026',
      'Tue, Jun 30, 2026',
      '46203',
    ])('reads %s', async (cell) => {
      expect(await dates(datesIn(cell))).toEqual(['2026-06-30']);
    });

    it('learns the order from a later row, or from dateOrder', async () => {
      expect(await dates(datesIn('01/02/2026', '13/02/2026'))).toEqual([
        '2026-02-01',
        '2026-02-13',
      ]);
      const dateOrder = 'month-first';
      expect(await dates(datesIn('01/02/2026'), { dateOrder })).toEqual(['2026-01-02']);
    });
  });

  it.each<[string, string | Buffer, string]>([
    ['no content', '', 'Line 1: no header'],
    ['a missing column', 'June\nreference;currency\na;EUR', 'Line 2: the header has no amount'],
    ['a column twice', 'reference,amount,currency,Amount\n', 'Line 1: two columns are headed'],
    ['an ambiguous date', datesIn('01/02/2026'), 'Line 2: the date "01/02/2026" is ambiguous'],
    ['two orders of date', datesIn('13/02/2026', '02/13/2026'), 'Line 3: "02/13/2026" does not'],
    ['an impossible date', datesIn('2026-02-30'), 'Line 2: "2026-02-30" is no date'],
    ['two decimal marks', amountsIn('EUR', ['1.50', '2,50']), 'as "1.50" on line 2 shows'],
    ['part of a cent', amountsIn('EUR', ['0.125']), 'more decimals than the 2 of EUR'],
    ['too large an amount', amountsIn('EUR', ['9'.repeat(17)]), 'is too large'],
    ['broken grouping', amountsIn('EUR', ['1,23,4.00']), 'Line 2: the amount "1,23,4.00" is no'],
    ['two currencies in a row', amountsIn('EUR', ['USD 5']), 'is no number of EUR'],
    ['a word for an amount', amountsIn('EUR', ['n/a']), 'Line 2: the amount "n/a" is no'],
    ['no currency', amountsIn('', ['5']), 'Line 2: the currency "" is no code'],
    ['an unlabelled sum', `${CLEAN},,,1214.50,EUR,`, 'Line 4: the reference is empty'],
    ['an unknown type', CLEAN.replace('refund', 'void'), 'Line 3: the type "void" is unknown'],
    ['a rounded reference', CLEAN.replace('007', '4.00012E+15'), 'rounded by a spreadsheet'],
    ['a reference with decimals', CLEAN.replace('007', '1042.0'), 'Line 3: "1042.0" was formatted'],
    ['a grouped id', CLEAN.replace('ch_1', '"8,815,329"'), 'Line 2: "8,815,329" was formatted'],
    ['another encoding', Buffer.from(CLEAN, 'latin1'), 'Save the file as "CSV UTF-8"'],
    ['a bare decimal comma', 'reference,currency,amount\na,EUR,12,50', 'Line 2: the row has more'],
    ['one before an empty cell', 'reference,currency,amount,note\na,EUR,12,50,', 'has more cells'],
    ['a last row cut short', `${CLEAN}ch_3,charge,c`, 'Line 4: the currency ""'],
    ['an open quote', CLEAN.replace('007', '"007'), 'Line 3: a quotation mark'],
    ['an endless cell', `${CLEAN}"${'x'.repeat(200_000)}`, 'Line 4: the row is over 64 KiB'],
    ['an endless row', `${CLEAN}${','.repeat(200_000)}`, 'Line 4: the row is over 64 KiB'],
    ['an endless reference', CLEAN.replace('007', 'x'.repeat(256)), 'over 255 characters'],
  ])('refuses a file with %s', async (_, file, message) => {
    const result = read(file);
    await expect(result).rejects.toThrow(SettlementFileError);
    await expect(result).rejects.toThrow(message);
  });
});
