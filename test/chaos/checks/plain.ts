import type { Answer, Intent } from '../clients/intent';
import { isPlain, mayBeInterrupted, ROUTES } from '../routes';
import type { Evidence, PlainEffect } from './evidence';

/** No key of a plain handler has two ledger entries or rows. */
export function* plainEffectsOnce({ intents, plainEffects }: Evidence): Generator<string> {
  const effects = Map.groupBy(plainEffects, ({ note }) => note);
  for (const { key, route } of intents) {
    const ids = effects.get(key)?.map(({ id }) => id) ?? [];
    if (ids.length > 1) yield `${key} at /${route} has ${ids.length} effects: ${ids.join(', ')}`;
  }
}

/** A success names the effect that its key has had, and a refusal means a decline. */
export function* plainAnswersTrue({ intents, plainEffects }: Evidence): Generator<string> {
  const effects = Map.groupBy(plainEffects, ({ note }) => note);
  for (const intent of intents.filter(isPlain)) {
    const { key, route, answers } = intent;
    const own = effects.get(key) ?? [];
    if (answers.length === 0 || isTrue(answers[0], intent, own)) continue;
    const facts = own.map(({ status = 'row', id }) => `${status} ${id}`).join(', ') || 'no effect';
    yield `${key} at /${route} got ${answers[0].status} ${answers[0].text}, and has ${facts}`;
  }
}

/** A plain handler's client gets an answer in the end, unless the operation is interrupted. */
export function* plainFinished({ intents, operations }: Evidence): Generator<string> {
  for (const { key, route, answers } of intents.filter(isPlain)) {
    const state = operations.get(key)?.state ?? 'gone';
    if (answers.length > 0 || state === 'interrupted') continue;
    yield `${key} at /${route} was never answered, and its operation is ${state}`;
  }
}

/** Only an effect that is unsafe to repeat interrupts. It has a mark, and the client is told. */
export function* interruptedExplained(evidence: Evidence): Generator<string> {
  for (const intent of evidence.intents) {
    const { key, route, toldUnknown } = intent;
    if (evidence.operations.get(key)?.state !== 'interrupted') continue;
    const what = `${key} at /${route} is interrupted`;
    if (!mayBeInterrupted(intent)) yield `${what}, though it could have finished by itself`;
    else if (!evidence.marked.has(key)) yield `${what} without a mark`;
    else if (!toldUnknown) yield `${what}, and its client was not told`;
  }
}

function isTrue({ status, text }: Answer, { route, body }: Intent, own: PlainEffect[]): boolean {
  if (ROUTES[route].effect === 'none') return status === 201;
  const made = own.filter((effect) => effect.status !== 'declined');
  if (status === 402) return own.length > 0 && made.length === 0;
  const { id } = JSON.parse(text) as { id?: string };
  return status === 201 && made.some((one) => one.id === id && one.amount === body.amount);
}
