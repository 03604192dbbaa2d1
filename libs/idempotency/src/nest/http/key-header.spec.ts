import fc from 'fast-check';
import { IdempotencyKeyInvalidException } from '../exceptions';
import { checkKey } from '../identify';
import { parseKeyHeader } from './request';

const SEEDED = { seed: 1, numRuns: 2000 };

const keyOf = (header: string | string[]) => checkKey(parseKeyHeader(header), 8, 'the header');
const quote = (key: string) => `"${key.replace(/["\\]/g, '\\$&')}"`;
const key = fc.string({ unit: 'grapheme-ascii', minLength: 8, maxLength: 255, size: 'max' });

describe('the key in a header', () => {
  it('is any printable text in quotes', () => {
    fc.assert(
      fc.property(key, (given) => keyOf(quote(given)) === given),
      SEEDED,
    );
  });

  it('is the same without them, unless it then looks quoted or repeated', () => {
    const bare = key.filter((given) => !given.startsWith('"') && !given.includes(', '));
    fc.assert(
      fc.property(bare, (given) => keyOf(given) === given),
      SEEDED,
    );
  });

  it('ignores the parameters of a structured field', () => {
    expect(keyOf('"order-1001";v=1')).toBe('order-1001');
  });

  it('is refused when it comes twice, in either spelling', () => {
    const spelt = fc.oneof(fc.uuid(), key.map(quote));
    fc.assert(
      fc.property(spelt, spelt, (first, second) => {
        expect(() => keyOf([first, second])).toThrow(IdempotencyKeyInvalidException);
      }),
      { ...SEEDED, numRuns: 300 },
    );
  });

  it('is printable and of a right length, or else refused as invalid, whatever is sent', () => {
    const mark = fc.constantFrom(...'"\\;,= :%?@(\t\0\x7fé😀');
    const noise = fc.string({ unit: fc.oneof(mark, { arbitrary: fc.constant('k'), weight: 8 }) });
    const padding = fc.constantFrom(0, 8, 250, 510).map((length) => 'k'.repeat(length));
    const edge = fc.constantFrom('', '"');
    const seen = new Set<string>();
    fc.assert(
      fc.property(fc.tuple(edge, padding, noise, edge, noise), (parts) => {
        try {
          const isSound = /^[ -~]{8,255}$/.test(keyOf(parts.join('')));
          seen.add('accepted');
          return isSound;
        } catch (error) {
          seen.add('refused');
          return error instanceof IdempotencyKeyInvalidException;
        }
      }),
      SEEDED,
    );
    expect(seen).toEqual(new Set(['accepted', 'refused']));
  });
});
