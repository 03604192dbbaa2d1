import { hash } from 'node:crypto';
import {
  decide,
  type Effect,
  type Facts,
  isClientError,
  judge,
  refusalFor,
  retryAfterSeconds,
  type Verdict,
} from './policy';
import type { ExistingOperation, OperationRequest } from './store';

/** A first attempt that has done nothing, and has thrown an error with this status. */
function facts(status: number, others: Partial<Facts> = {}): Facts {
  return {
    status,
    precedesFilters: false,
    thrown: status < 400 ? 'nothing' : 'http',
    undone: false,
    effect: 'none',
    isFirstAttempt: true,
    state: 'open',
    hasRecords: false,
    completerCanResume: false,
    callSent: false,
    unbooked: false,
    unreached: false,
    method: 'not_entered',
    ...others,
  };
}

describe('decide', () => {
  const fingerprint = Buffer.from('same');
  const other = Buffer.from('other');

  it.each<[string, Partial<ExistingOperation>, object?]>([
    ['claim_again', { fingerprint: null }],
    ['expire', { expired: true, answered: true, fingerprint: other }],
    ['in_use', { expired: true, live: true }],
    ['reused', { fingerprint: other, answered: true }],
    ['reused', { fingerprint: other, live: true }],
    ['reused', { variant: 1, answered: true }, { variant: 2 }],
    ['replay', { answered: true }, { variant: 2 }],
    ['replay', { variant: 1, answered: true }],
    ['in_use', { live: true, interrupted: true }],
    ['interrupted', { interrupted: true }],
    ['take_over', { interrupted: true }, { settings: { repeatable: true } }],
    ['take_over', {}],
  ])('gives %s for %j', (decision, existing, ...[request]) => {
    expect(
      decide(
        { fingerprint, variant: null, ...existing } as ExistingOperation,
        { fingerprint, settings: {}, ...request } as OperationRequest,
      ),
    ).toBe(decision);
  });
});

describe('retryAfterSeconds', () => {
  it('lets six retries outlast a dead owner’s lease, and the first come after a second', () => {
    const waits: number[] = [];
    for (let leftMs = 30_000; leftMs > 0; leftMs -= waits.at(-1)! * 1000) {
      waits.push(retryAfterSeconds(30_000, leftMs));
    }
    expect(waits).toEqual([1, 1, 2, 4, 8, 14]);
  });
});

describe('the error policy', () => {
  const EFFECTS: Effect[] = ['none', 'keyed', 'other'];

  it.each<[number[], Verdict[]]>([
    [
      [200, 201, 204, 303, 402, 403, 404, 410],
      ['save', 'save', 'save'],
    ],
    [
      [400, 401, 413, 415, 422],
      ['free', 'save', 'save'],
    ],
    [
      [408, 409, 425, 429],
      ['release', 'release', 'save'],
    ],
    [
      [500, 502, 503],
      ['release', 'release', 'interrupt'],
    ],
  ])('gives %j, after no effect, keyed requests and any other, %j', (statuses, verdicts) => {
    for (const status of statuses) {
      expect(EFFECTS.map((effect) => judge(facts(status, { effect })))).toEqual(verdicts);
    }
  });

  const PHASES = { hasRecords: true, completerCanResume: true, method: 'entered' } as const;
  const CHARGED = { ...PHASES, callSent: true, unbooked: true };
  const RESUMED = { ...CHARGED, isFirstAttempt: false };
  const BEFORE_METHOD = {
    ...RESUMED,
    unbooked: false,
    unreached: true,
    method: 'not_entered',
  } as const;
  const UNKNOWN = 'outcome_unknown';

  it.each<[string, Facts, Verdict, string | undefined]>([
    ['400 on a later attempt', facts(400, { isFirstAttempt: false }), 'save', undefined],
    ['400 after a phase', facts(400, PHASES), 'save', undefined],
    ['409 before a call', facts(409, PHASES), 'release', undefined],
    ['409 after a call', facts(409, CHARGED), 'release', UNKNOWN],
    ['500 before a call', facts(500, PHASES), 'release', undefined],
    [
      'the same before unseen filters',
      facts(500, { ...PHASES, precedesFilters: true }),
      'release',
      UNKNOWN,
    ],
    [
      '500 after phases and an effect',
      facts(500, { ...PHASES, effect: 'other' }),
      'park',
      undefined,
    ],
    ['404 before a call is booked', facts(404, CHARGED), 'save', undefined],
    ['the same from a filter', facts(404, { ...CHARGED, thrown: 'other' }), 'release', UNKNOWN],
    ['the same on a resume', facts(404, RESUMED), 'release', UNKNOWN],
    [
      'the same with nothing to resume it',
      facts(404, { ...RESUMED, completerCanResume: false }),
      'park',
      UNKNOWN,
    ],
    ['402 on a resume', facts(402, RESUMED), 'save', undefined],
    [
      'a filter’s 404 after the method',
      facts(404, { ...RESUMED, thrown: 'other', method: 'returned' }),
      'save',
      undefined,
    ],
    ['404 before the method', facts(404, BEFORE_METHOD), 'release', UNKNOWN],
    ['a success before the method', facts(200, BEFORE_METHOD), 'release', UNKNOWN],
    [
      'the same once completed',
      facts(200, { ...BEFORE_METHOD, state: 'completed' }),
      'park',
      'answer_not_kept',
    ],
    ['an outage that a filter calls 400', facts(400, { thrown: 'fault' }), 'release', undefined],
    [
      'a database’s error that a filter calls 400',
      facts(400, { thrown: 'rejected' }),
      'release',
      undefined,
    ],
    [
      'the same after an effect',
      facts(400, { thrown: 'rejected', effect: 'other' }),
      'save',
      undefined,
    ],
    ['a fault that was caught', facts(200, { fault: 'passing' }), 'release', UNKNOWN],
    [
      'a lasting fault',
      facts(500, { ...PHASES, thrown: 'fault', fault: 'lasting' }),
      'park',
      undefined,
    ],
    ['a success that was rolled back', facts(200, { undone: true }), 'release', undefined],
  ])('judges %s', (_, given, verdict, refusal) => {
    expect([judge(given), refusalFor(judge(given), given)]).toEqual([verdict, refusal]);
  });
});

describe('in 50,000 seeded endings', () => {
  const STATUSES = [200, 201, 303, 400, 401, 402, 403, 404, 408, 409, 422, 429, 500, 503];

  /** Any ending whose facts agree with each other, under any `saveIf`. */
  function ending(seed: number) {
    const bytes = hash('sha256', `policy:${seed}`, 'buffer').values();
    const pick = <const T>(...items: T[]): T => items[bytes.next().value! % items.length];
    const isFirstAttempt = pick(true, false);
    const hasRecords = pick(true, true, false);
    const callSent = hasRecords && pick(true, false);
    const given: Facts = {
      status: pick(...STATUSES),
      precedesFilters: pick(true, false),
      thrown: pick('nothing', 'http', 'http', 'rejected', 'fault', 'other'),
      fault: pick(undefined, undefined, undefined, 'passing', 'lasting'),
      undone: pick(false, false, false, true),
      effect: pick('none', 'none', 'keyed', 'unsure', 'other'),
      isFirstAttempt,
      state: isFirstAttempt ? 'open' : pick('open', 'open', 'completed', 'parked'),
      hasRecords,
      completerCanResume: pick(true, false),
      callSent,
      unbooked: callSent && pick(true, false),
      unreached: hasRecords && !isFirstAttempt && pick(true, false),
      method: pick('not_entered', 'entered', 'returned'),
    };
    const saveIf = pick(undefined, undefined, true, false);
    const verdict = judge(given, saveIf === undefined ? undefined : () => saveIf);
    return { ...given, seed, saveIf, verdict, refusal: refusalFor(verdict, given) };
  }

  type Ending = ReturnType<typeof ending>;
  const endings = Array.from({ length: 50_000 }, (_, seed) => ending(seed));
  const runsAgain = ({ verdict }: Ending) => verdict === 'free' || verdict === 'release';
  const isSaved = ({ verdict }: Ending) => verdict === 'save';
  const isToldNo = ({ status, refusal }: Ending) => !refusal && isClientError(status);

  it.each<[string, (it: Ending) => unknown, (it: Ending) => unknown]>([
    ['nothing runs again after an effect', (it) => it.effect === 'other', (it) => !runsAgain(it)],
    [
      'nothing unsaved is told 4xx once a call was sent',
      (it) => it.callSent && !isSaved(it),
      (it) => !isToldNo(it),
    ],
    [
      'nor once an effect may have happened',
      (it) => ['other', 'unsure'].includes(it.effect) && !isSaved(it),
      (it) => !isToldNo(it),
    ],
    [
      'nor while a recorded phase is unreached',
      (it) => it.unreached,
      (it) => !isSaved(it) && !isToldNo(it),
    ],
    [
      'only a first attempt that has done nothing frees its key',
      (it) => it.verdict === 'free',
      (it) =>
        it.isFirstAttempt && !it.hasRecords && it.effect === 'none' && isClientError(it.status),
    ],
    [
      'no fault or rollback is saved',
      (it) => it.fault ?? (it.undone || it.thrown === 'fault'),
      (it) => !isSaved(it),
    ],
    ['only saveIf saves a 5xx', (it) => it.status >= 500 && !it.saveIf, (it) => !isSaved(it)],
    [
      'a clean success is saved, whatever saveIf says',
      (it) =>
        it.status < 400 && it.thrown === 'nothing' && !it.fault && !it.undone && !it.unreached,
      isSaved,
    ],
    [
      'a lasting fault parks what has phases',
      (it) => it.fault === 'lasting' && it.hasRecords,
      (it) => it.verdict === 'park',
    ],
    [
      'what has phases is never interrupted',
      (it) => it.hasRecords,
      (it) => it.verdict !== 'interrupt',
    ],
    ['what has none is never parked', (it) => !it.hasRecords, (it) => it.verdict !== 'park'],
    [
      'a resume saves no 4xx but 402 over an unbooked call',
      (it) =>
        !it.isFirstAttempt &&
        it.state !== 'completed' &&
        it.unbooked &&
        it.method !== 'returned' &&
        isClientError(it.status),
      (it) => it.status === 402 || !isSaved(it),
    ],
    ['a saved answer is never replaced', isSaved, (it) => !it.refusal],
  ])('%s', (_, applies, holds) => {
    const cases = endings.filter(applies);
    expect(cases.length).toBeGreaterThan(20);
    expect(cases.find((it) => !holds(it))).toBeUndefined();
  });
});
