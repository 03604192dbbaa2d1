import fc from 'fast-check';
import { deriveKey } from './fingerprint';

const operation = { scope: 'acct_1', key: 'order-1001', fingerprint: Buffer.alloc(32, 0xab) };

describe('deriveKey', () => {
  // Providers hold these keys: a change would charge every open operation a second time.
  it.each([
    [operation, 'charge', 'bd018d13-5cd8-46d1-9e2c-8029fac4d650'],
    [{ ...operation, scope: 'Zoë "Z"' }, 'refund:€', '0c0e0490-91b8-4ad1-9337-be5fccf06de6'],
  ])('is pinned', (given, phase, key) => {
    expect(deriveKey(given, phase)).toBe(key);
  });

  it('changes with each of its four parts, and with the borders between them', () => {
    const keys = [
      deriveKey(operation, 'charge'),
      deriveKey(operation, 'refund'),
      deriveKey({ ...operation, scope: 'acct_2' }, 'charge'),
      deriveKey({ ...operation, key: 'order-1002' }, 'charge'),
      deriveKey({ ...operation, fingerprint: Buffer.alloc(32) }, 'charge'),
      deriveKey({ ...operation, scope: 'acct_1o', key: 'rder-1001' }, 'charge'),
      deriveKey({ ...operation, scope: 'a","b', key: 'c' }, 'charge'),
      deriveKey({ ...operation, scope: 'a', key: 'b","c' }, 'charge'),
    ];
    expect(new Set(keys).size).toBe(keys.length);
  });

  it('always has the shape of a version 4 UUID', () => {
    const text = fc.string({ unit: 'binary' });
    fc.assert(
      fc.property(text, text, text, (scope, key, phase) => {
        expect(deriveKey({ ...operation, scope, key }, phase)).toMatch(
          /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/,
        );
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
