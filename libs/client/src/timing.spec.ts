import fc from 'fast-check';
import { backoffMs, retryAfterMs } from './timing';

describe('backoff', () => {
  it('doubles from a quarter of a second to ten seconds, half of it at random', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 2000 }), (tries) => {
        const ceiling = [250, 500, 1000, 2000, 4000, 8000][tries - 1] ?? 10_000;
        expect(backoffMs(tries)).toBeGreaterThanOrEqual(ceiling / 2);
        expect(backoffMs(tries)).toBeLessThanOrEqual(ceiling);
      }),
      { seed: 1 },
    );
    expect(new Set([1, 1, 1, 1].map(backoffMs)).size).toBeGreaterThan(1);
  });
});

describe('Retry-After', () => {
  it.each([
    ['3', 3000],
    ['0.5', 500],
    ['Wed, 01 Jul 2026 10:00:07 GMT', 7000],
    ['Wed, 01 Jul 2026 09:00:00 GMT', 0],
    ['soon', 0],
    ['1.2.3', 0],
    ['', 0],
  ])('reads "%s" as %d ms, by the clock of the server', (value, ms) => {
    const headers = { 'Retry-After': value, Date: 'Wed, 01 Jul 2026 10:00:00 GMT' };
    expect(retryAfterMs(new Response(null, { headers }))).toBe(ms);
  });
});
