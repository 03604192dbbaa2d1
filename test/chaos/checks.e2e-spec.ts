import type { Entry } from '../../apps/sandbox/src/ledger/entry';
import { check } from './checks/checks';
import type { Evidence } from './checks/evidence';
import type { Intent } from './clients/intent';

/** One order paid, and part of that paid out, and a tip. Each test spoils it in one way. */
function cleanEvidence(): Evidence {
  const [paid, paidOut, tipped] = ['payment', 'payout', 'pi_tip'].map((id) => ({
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
        route: 'payments',
        key: 'pay',
        body: { orderId: 'order', amount: 900 },
        answers: [paid],
      },
      {
        account: 0,
        route: 'payouts',
        key: 'out',
        body: { note: 'out', amount: 200 },
        answers: [paidOut],
      },
      {
        account: 0,
        route: 'tips',
        key: 'tip',
        body: { note: 'tip', amount: 50 },
        answers: [tipped],
      },
    ],
    lastAnswers: new Map(Object.entries({ pay: paid, out: paidOut, tip: tipped })),
    plainEffects: [{ id: 'pi_tip', note: 'tip', amount: 50, status: 'succeeded' }],
    marked: new Set(),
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
    wallets: new Map([['account-0', { balance: 700, debt: 0 }]]),
    operations: new Map(['pay', 'out', 'tip'].map((key) => [key, { key, ...done }])),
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
  // The wallet never had the money, so there was no payout.
  for (const list of [evidence.intents, evidence.ledger, evidence.rows]) list.splice(1, 1);
  evidence.wallets.clear();
}

/** The tip as it is after a crash that followed its charge. */
function interrupt(evidence: Evidence, changes: Partial<Intent> = {}) {
  Object.assign(evidence.intents[2], { answers: [], toldUnknown: 3, ...changes });
  evidence.operations.get('tip')!.state = 'interrupted';
  evidence.marked.add('tip');
  return evidence;
}

/** All of the payment is refunded, though a part was paid out. */
function refundAll({ intents, ledger, rows, wallets }: Evidence) {
  const body = { note: 'back', amount: 900 };
  intents.push({ account: 0, route: 'refunds', key: 'back', body, answers: [], abandoned: true });
  ledger.push({ ...ledger[0], ...body, id: 're', type: 'refund', reference: 'refund' });
  rows.push({
    ...rows[1],
    id: 'refund',
    type: 'refund',
    status: 'succeeded',
    amount: 900,
    providerId: 're',
  });
  return wallets.set('account-0', { balance: 0, debt: 200 });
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
    'a wrong balance': ({ wallets }) => wallets.set('account-0', { balance: 701, debt: 0 }),
    'a debt shown as a balance': (evidence) =>
      refundAll(evidence).set('account-0', { balance: -200, debt: 0 }),
    'a debt from a payout': ({ ledger, wallets }) => {
      ledger[1].amount = 1000;
      wallets.set('account-0', { balance: 0, debt: 100 });
    },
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
  'No effect of a plain handler twice': {
    'a second charge': ({ plainEffects }) =>
      plainEffects.push({ ...plainEffects[0], id: 'second' }),
  },
  'Every answer of a plain handler true': {
    'a success without an effect': ({ plainEffects }) => plainEffects.pop(),
    'a success that was declined': ({ plainEffects }) => (plainEffects[0].status = 'declined'),
    'a refusal with a charge': ({ intents }) => (intents[2].answers = [refusal]),
  },
  'Every plain handler answered or interrupted': {
    'a client without an answer': ({ intents }) => intents[2].answers.pop(),
  },
  'Anything interrupted explained': {
    'no mark': (evidence) => interrupt(evidence).marked.clear(),
    'a client that was not told': (evidence) => interrupt(evidence, { toldUnknown: 0 }),
    'a keyed request': (evidence) => interrupt(evidence, { route: 'keyed-charges' }),
    'a handler without an effect': (evidence) => interrupt(evidence, { route: 'quotes' }),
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

  it('pass a tip that is interrupted after its charge', () => {
    expect(failedChecks(interrupt)).toEqual([]);
  });

  it('pass a debt from a refund of money that was paid out', () => {
    expect(failedChecks(refundAll)).toEqual([]);
  });

  describe.each(check(cleanEvidence()).map(([name]) => name))('"%s"', (name) => {
    it.each(Object.entries(BREACHES[name]))('fails on %s', (_breach, change) => {
      expect(failedChecks(change)).toContain(name);
    });
  });
});
