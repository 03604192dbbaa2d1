import fc from 'fast-check';
import { hash } from 'node:crypto';
import { Readable } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { fingerprintOf, NotDataError } from './fingerprint';

const SEEDED = { seed: 1, numRuns: 1000 };

const hexOf = (data: unknown) => fingerprintOf(data).toString('hex');

/** As a request would carry it, so without -0 and with `__proto__` as a field like any other. */
const asParsed = (value: unknown) => JSON.parse(JSON.stringify(value));

const reversed = (_name: string, value: unknown) =>
  typeof value === 'object' && value && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).reverse())
    : value;

describe('fingerprintOf', () => {
  // Every stored key holds one: a change would answer each retry across a deploy with 422.
  it('is pinned', () => {
    expect(hexOf(['run', { currency: 'eur', amount: 1200 }])).toBe(
      'ac899f1daf9c9609748c49cf0bc2c2703f43c4b00659df7fab7ee2bf1942fc9f',
    );
  });

  it.each([
    [{ b: 1, a: { d: [], c: {} } }, '{"a":{"c":{},"d":[]},"b":1}'],
    [{ 10: 0, 9: 0, a: 0, B: 0 }, '{"10":0,"9":0,"B":0,"a":0}'],
    [{ '\uffff': 0, '😀': 0 }, '{"😀":0,"\uffff":0}'],
    [[1.5, -0, 1e21, 1e-7, NaN, Infinity], '[1.5,0,1e+21,1e-7,NaN,Infinity]'],
    [['€\0\n"\\', '\ud800'], '["€\\u0000\\n\\"\\\\","\\ud800"]'],
    [[true, null, undefined, { gone: undefined }], '[true,null,null,{}]'],
    [[12n, new Date(0)], '[12n,"1970-01-01T00:00:00.000Z"]'],
    [[Buffer.from('abc')], '[<ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad>]'],
  ])('hashes the pinned text of %p', (data, text) => {
    expect(hexOf(data)).toBe(hash('sha256', text));
  });

  it('ignores the order of fields and white space', () => {
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
        expect(hexOf(JSON.parse(JSON.stringify(value, reversed, 2)))).toBe(hexOf(asParsed(value)));
      }),
      SEEDED,
    );
  });

  it('gives two values one fingerprint only if they are equal', () => {
    // Few and short, and made of the canonical form's own marks, so that near misses are common.
    const text = fc.string({ unit: fc.constantFrom(...'",:1n[]{}\\'), maxLength: 2 });
    const name = fc.oneof(text, fc.constantFrom('__proto__', 'toJSON', 'constructor'));
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, 'null', true, 'true', 1, 11),
        text,
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(name, tie('value'), { maxKeys: 2 }),
      ),
    }));
    const seen = new Map<string, unknown>();
    for (const sample of fc.sample(value, { ...SEEDED, numRuns: 10_000 }).map(asParsed)) {
      const hex = hexOf(sample);
      if (!seen.has(hex)) seen.set(hex, sample);
      else if (!isDeepStrictEqual(seen.get(hex), sample)) expect(sample).toBe(seen.get(hex));
    }
    expect(seen.size).toBeGreaterThan(2000);
  });

  it('takes any value, or refuses it as unreadable', () => {
    const anything = fc.anything({
      withBigInt: true,
      withDate: true,
      withMap: true,
      withNullPrototype: true,
      withSet: true,
      withTypedArray: true,
    });
    fc.assert(
      fc.property(anything, (value) => {
        try {
          return fingerprintOf(value).length === 32;
        } catch (error) {
          return error instanceof NotDataError;
        }
      }),
      SEEDED,
    );
  });

  it.each([
    ['Map', new Map([['amount', 1]])],
    ['Promise', Promise.resolve(1)],
    ['Readable', Readable.from([])],
    ['function', () => 1],
  ])('refuses a %s, whose content it cannot see', (kind, value) => {
    expect(() => fingerprintOf([{ value }])).toThrow(`it holds a ${kind}`);
  });

  it('refuses a cycle, also through toJSON', () => {
    const [list, object] = [[] as unknown[], { toJSON: () => object }];
    list.push(list);
    for (const cycle of [list, object]) expect(() => fingerprintOf(cycle)).toThrow('200 deep');
  });
});
