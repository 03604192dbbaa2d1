import type { Entry } from '../../apps/sandbox/src/ledger/entry';
import { check } from './checks/checks';
import type { Evidence } from './checks/evidence';

/** One order paid, and part of that paid out. Each test spoils it in one way. */
function cleanEvidence(): Evidence {
  const [paid, paidOut] = ['payment', 'payout'].map((id) => ({
    status: 201,
    text: `{"id":"${id}"}`,
  }));
  const entry = { currency: 'usd', createdAt: '' };
  const row = { accountId: 'account-0', orderId: null, credits: 0 };
  const done = { state: 'completed', attempts: 1, unfinished: false, lastError: null } as const;
  return {
    intents: [
      {
        account: 0,
        path: '/payments',
        key: 'pay',
        body: { orderId: 'order', amount: 900 },
        answers: [paid],
      },
      {
        account: 0,
        path: '/payouts',
        key: 'out',
        body: { note: 'out', amount: 200 },
        answers: [paidOut],
      },
    ],
    lastAnswers: new Map(Object.entries({ pay: paid, out: paidOut })),
    ledger: [
      {
        ...entry,
        id: 'pi',
        type: 'charge',
        status: 'succeeded',
        amount: 900,
        reference: 'payment',
        orderId: 'order',
      },
      {
        ...entry,
        id: 'tr',
        type: 'transfer',
        status: 'paid',
        amount: 200,
        reference: 'payout',
        note: 'out',
      },
    ],
    rows: [
      {
        ...row,
        id: 'payment',
        type: 'charge',
        status: 'captured',
        amount: 900,
        providerId: 'pi',
        orderId: 'order',
        credits: 1,
      },
      { ...row, id: 'payout', type: 'transfer', status: 'paid', amount: 200, providerId: 'tr' },
    ],
    balances: new Map([['account-0', 700]]),
    operations: new Map(['pay', 'out'].map((key) => [key, { key, ...done }])),
    undelivered: { messages: 0, webhooks: 0 },
    mishaps: [],
  };
}

const again = (entry: Entry): Entry => ({ ...entry, id: 'second', reference: 'second' });
const refusal = { status: 402, text: '{}' };

/** The payment as it is when the gateway has charged and never told. */
function strand(evidence: Evidence, lastError: string | null = 'The outcome is unknown.') {
  Object.assign(evidence.intents[0], { stranded: true, abandoned: true, answers: [] });
  Object.assign(evidence.rows[0], { status: 'unknown', providerId: null, credits: 0 });
  Object.assign(evidence.operations.get('pay')!, { state: 'parked', unfinished: true, lastError });
  evidence.balances.set('account-0', -200);
}

function failedChecks(change: (evidence: Evidence) => unknown): string[] {
  const evidence = cleanEvidence();
  change(evidence);
  return check(evidence).flatMap(([name, breaches]) => (breaches.length > 0 ? [name] : []));
}

const BREACHES: Record<string, Record<string, (evidence: Evidence) => unknown>> = {
  'Nothing charged, refunded or paid out twice': {
    'a second charge': ({ ledger }) => ledger.push(again(ledger[0])),
    'a second transfer': ({ ledger }) => ledger.push(again(ledger[1])),
  },
  'No charge without its payment, nor the reverse': {
    'a lost payment': ({ rows }) => rows.shift(),
    'a payment without a charge': ({ ledger }) => ledger.shift(),
    'another amount': ({ rows }) => rows[0].amount++,
    'a missed reversal': ({ ledger }) => (ledger[1].status = 'reversed'),
  },
  'One answer for one key': {
    'a second answer': ({ intents }) => intents[0].answers.push(refusal),
  },
  'No acknowledged answer lost': {
    'a lost key': ({ operations }) => operations.delete('pay'),
    'another answer at the end': ({ lastAnswers }) => lastAnswers.set('pay', refusal),
  },
  'Every answer true': {
    'a success without a charge': ({ ledger }) => (ledger[0].status = 'declined'),
    'a decline with a charge': ({ intents }) => (intents[0].answers = [refusal]),
    'a refusal with a transfer': ({ intents }) => (intents[1].answers = [refusal]),
    'an unexpected status': ({ intents }) => (intents[1].answers[0].status = 404),
  },
  'Each wallet credited once': {
    'a second credit': ({ rows }) => rows[0].credits++,
    'a wrong balance': ({ balances }) => balances.set('account-0', 701),
  },
  'Nothing left open': {
    'an open operation': ({ operations }) =>
      Object.assign(operations.get('pay')!, { state: 'open', unfinished: true }),
    'a pending payout': ({ rows }) => (rows[1].status = 'pending'),
    'a message in the outbox': ({ undelivered }) => undelivered.messages++,
    'a client without an answer': ({ intents }) => intents[0].answers.pop(),
  },
  'Anything parked explained': {
    'a payout parked for no cause': ({ operations }) => (operations.get('out')!.state = 'parked'),
    'a payment parked without a word': (evidence) => strand(evidence, null),
  },
  'No instance failed by itself': {
    'a crash': ({ mishaps }) => mishaps.push('An instance ended by itself.'),
  },
};

describe("the chaos run's checks", () => {
  it('pass where all agrees', () => {
    expect(failedChecks(() => undefined)).toEqual([]);
  });

  it('pass a payment that is parked because the gateway never told its verdict', () => {
    expect(failedChecks(strand)).toEqual([]);
  });

  describe.each(check(cleanEvidence()).map(([name]) => name))('"%s"', (name) => {
    it.each(Object.entries(BREACHES[name]))('fails on %s', (_breach, change) => {
      expect(failedChecks(change)).toContain(name);
    });
  });
});
