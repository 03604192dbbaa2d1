import fc from 'fast-check';
import { verdictOn } from './verdict';

const evidence = fc.record({
  status: fc.oneof(fc.integer({ min: 200, max: 599 }), fc.constantFrom(402, 409, 410)),
  replayed: fc.boolean(),
  redirected: fc.boolean(),
  answerNotKept: fc.boolean(),
});

describe('the verdict on a response', () => {
  it('is never failure after a doubtful attempt, unless the operation itself answered', () => {
    const others = evidence.filter(({ replayed, status }) => !replayed && status !== 402);
    fc.assert(
      fc.property(others, (seen) => verdictOn(seen, true) !== 'failed'),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('is never success for an error status', () => {
    const errors = evidence.filter(({ status }) => status >= 400);
    fc.assert(
      fc.property(errors, fc.boolean(), (seen, doubt) => verdictOn(seen, doubt) !== 'succeeded'),
      { seed: 1, numRuns: 2000 },
    );
  });
});
