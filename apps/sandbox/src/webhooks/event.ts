import { toTransfer } from '../bank/transfer';
import { toPaymentIntent, toRefund } from '../gateway/stripe-objects';
import type { Entry } from '../ledger/entry';
import { newId } from '../new-id';

/** A webhook's body, in Stripe's envelope. The bank uses the same one. */
export interface WebhookEvent {
  id: string;
  object: 'event';
  type: string;
  created: number;
  data: { object: object };
}

/** A new event that tells of the entry as it is now. */
export function eventAbout(entry: Entry): WebhookEvent {
  const [type, object] = describe(entry);
  const created = Math.floor(Date.now() / 1000);
  return { id: newId('evt'), object: 'event', type, created, data: { object } };
}

function describe(entry: Entry): [type: string, object: object] {
  const succeeded = entry.status === 'succeeded';
  switch (entry.type) {
    case 'charge':
      return [
        `payment_intent.${succeeded ? 'succeeded' : 'payment_failed'}`,
        toPaymentIntent(entry),
      ];
    case 'refund':
      return [succeeded ? 'refund.created' : 'refund.failed', toRefund(entry)];
    case 'transfer':
      return ['bank_transfer.updated', toTransfer(entry)];
  }
}
