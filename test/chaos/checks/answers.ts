import type { Entry } from '../../../apps/sandbox/src/ledger/entry';
import { type Answer, type Intent, isSame } from '../clients/intent';
import { isPlain } from '../routes';
import type { Evidence } from './evidence';
import { hasMoved, subjectOf } from './subjects';

/** The fields of the sample's answers that name a record. */
interface Body {
  id?: string;
  payment?: { id: string };
}

/** However often a key was sent, and wherever to, it had one answer. */
export function* oneAnswer({ intents }: Evidence): Generator<string> {
  for (const { key, answers } of intents) {
    if (answers.length > 1) yield `${key} got ${answers.map(quote).join(' and ')}`;
  }
}

/** What a client was told is still in the store at the end, and is told again byte for byte. */
export function* answersKept({ intents, lastAnswers, operations }: Evidence): Generator<string> {
  for (const { key, answers } of intents) {
    const [first] = answers;
    if (!first) continue;
    const [state = 'gone', last] = [operations.get(key)?.state, lastAnswers.get(key)];
    if (state !== 'completed') yield `${key} got ${quote(first)}, and its operation is ${state}`;
    else if (!isSame(first, last)) yield `${key} got ${quote(first)}, and now gets ${quote(last)}`;
  }
}

/** A success means that the money has moved, and a refusal that it has not. */
export function* answersTrue({ intents, ledger }: Evidence): Generator<string> {
  const entries = Map.groupBy(ledger, subjectOf);
  for (const intent of intents.filter((one) => !isPlain(one))) {
    const [answer] = intent.answers;
    const own = entries.get(subjectOf(intent.body)) ?? [];
    if (!answer || isTrue(answer, intent, own)) continue;
    const facts = own.map(({ status, id }) => `${status} ${id}`).join(', ') || 'nothing';
    yield `${intent.key} got ${quote(answer)}, and the ledger has ${facts}`;
  }
}

function isTrue({ status, text }: Answer, { route, body }: Intent, entries: Entry[]): boolean {
  const { id, payment } = JSON.parse(text) as Body;
  const entryOf = (record?: string): Entry | undefined =>
    entries.find(({ reference, amount }) => reference === record && amount === body.amount);
  switch (status) {
    case 201: {
      const entry = entryOf(id);
      return entry !== undefined && hasMoved(entry);
    }
    // The order was being paid under another key.
    case 202:
      return route === 'payments' && entryOf(id) !== undefined;
    case 402:
      return route === 'payments'
        ? entryOf(payment?.id)?.status === 'declined'
        : entries.every((entry) => !hasMoved(entry) || entry.status === 'reversed');
    default:
      return false;
  }
}

function quote(answer?: Answer): string {
  return answer ? `${answer.status} ${answer.text}` : 'no answer';
}
