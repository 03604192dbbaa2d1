import { isPlain } from '../routes';
import type { Evidence } from './evidence';
import { strandedOrders } from './subjects';

/** No operation, row, message, webhook or client is still waiting. */
export function* nothingOpen(evidence: Evidence): Generator<string> {
  for (const { key, state, unfinished, lastError } of evidence.operations.values()) {
    if (unfinished && state === 'open') yield `The operation ${key} is open: ${lastError}`;
  }
  const stranded = strandedOrders(evidence);
  for (const { id, type, status, orderId } of evidence.rows) {
    if (status !== 'pending' && status !== 'unknown') continue;
    if (!stranded.has(orderId)) yield `The ${type} ${id} is ${status}`;
  }
  for (const [what, count] of Object.entries(evidence.undelivered)) {
    if (count > 0) yield `${count} ${what} are undelivered`;
  }
  for (const { key, answers, abandoned } of evidence.intents.filter((one) => !isPlain(one))) {
    if (answers.length === 0 && !abandoned) yield `${key} was retried and never answered`;
  }
}

/** An operation is parked only if its verdict cannot be had, and it tells the operator so. */
export function* parkedExplained({ intents, operations }: Evidence): Generator<string> {
  const stranded = new Set(intents.filter((intent) => intent.stranded).map(({ key }) => key));
  for (const { key, state, lastError } of operations.values()) {
    if (state !== 'parked') continue;
    if (!stranded.has(key)) yield `${key} is parked, though its verdict could be had: ${lastError}`;
    else if (!lastError) yield `${key} is parked without a reason`;
  }
}
