import type { Entry } from '../ledger/entry';

/** A charge as Stripe's PaymentIntent. */
export function toPaymentIntent(charge: Entry): object {
  const succeeded = charge.status === 'succeeded';
  return {
    ...sharedFields(charge),
    object: 'payment_intent',
    status: succeeded ? 'succeeded' : 'requires_payment_method',
    amount_received: succeeded ? charge.amount : 0,
    last_payment_error: succeeded ? null : toCardError(charge),
  };
}

/** Why a charge was declined, as Stripe says it. */
export function toCardError(charge: Entry): object {
  return {
    type: 'card_error',
    code: 'card_declined',
    decline_code: charge.declineCode,
    message: 'Your card was declined.',
  };
}

/** A refund as Stripe's Refund. */
export function toRefund(refund: Entry): object {
  const { status, chargeId } = refund;
  return { ...sharedFields(refund), object: 'refund', status, payment_intent: chargeId };
}

function sharedFields(entry: Entry): object {
  const { id, amount, currency, reference, orderId, note } = entry;
  const created = Math.floor(Date.parse(entry.createdAt) / 1000);
  return { id, amount, currency, created, metadata: { reference, orderId, note } };
}
