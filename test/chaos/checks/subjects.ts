import type { Entry } from '../../../apps/sandbox/src/ledger/entry';
import type { Intent } from '../clients/intent';
import type { Evidence } from './evidence';

/** What may move money only once: an order, or the key of a refund or a payout. */
export function subjectOf({ note, orderId }: Entry | Intent['body']): string {
  return note ?? orderId ?? 'nothing';
}

/** Whether the provider has moved the money, even if it came back later. */
export function hasMoved({ status }: Entry): boolean {
  return status === 'succeeded' || status === 'paid' || status === 'reversed';
}

/** The orders whose payment is parked because the gateway has kept its verdict to itself. */
export function strandedOrders({ intents, operations }: Evidence): Set<string | null | undefined> {
  const parked = intents.filter(
    ({ key, stranded }) => stranded && operations.get(key)?.state === 'parked',
  );
  return new Set(parked.map(({ body }) => body.orderId));
}
