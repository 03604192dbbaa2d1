import { measureReconciliation } from '../bench/reconciliation';

it('finds the double charges in a million rows within 500 MB', async () => {
  const { counts, peakMegabytes } = await measureReconciliation(1_000_000);
  expect(counts).toMatchObject({ matched: 999_900, charged_twice: 100 });
  expect(peakMegabytes).toBeLessThan(500);
}, 180_000);
