import type { Faults } from '../faults/faults';
import type { Entry } from '../ledger/entry';
import type { Ledger } from '../ledger/ledger';
import { Refusal } from '../reply';
import { type ChargeParams, metadataOf, type RefundParams } from './params';

/** Stripe's test cards, each with the reason why it is declined, if it is. */
const CARDS = new Map([
  ['pm_card_visa', undefined],
  ['pm_card_mastercard', undefined],
  ['pm_card_chargeDeclined', 'generic_decline'],
  ['pm_card_chargeDeclinedInsufficientFunds', 'insufficient_funds'],
]);

/** Charges cards and refunds charges, as often as it is asked to. */
export class Gateway {
  constructor(
    private readonly ledger: Ledger,
    private readonly faults: Faults,
  ) {}

  charge(params: ChargeParams, idempotencyKey?: string): Entry {
    const { amount, currency, payment_method: card } = params;
    if (!CARDS.has(card)) {
      throw new Refusal(400, 'resource_missing', `No such PaymentMethod: '${card}'`);
    }
    const target = { type: 'charge', ...metadataOf(params) } as const;
    const declineCode = this.faults.strike('decline', target) ? 'do_not_honor' : CARDS.get(card);
    return this.ledger.add({
      ...target,
      status: declineCode ? 'declined' : 'succeeded',
      amount,
      currency: currency.toLowerCase(),
      card,
      declineCode,
      idempotencyKey,
    });
  }

  refund(params: RefundParams, idempotencyKey?: string): Entry {
    const { amount } = params;
    const charge = this.ledger.get(params.payment_intent);
    if (amount > this.refundable(charge)) {
      throw new Refusal(400, 'amount_too_large', 'The refund is more than is left of the charge.');
    }
    const target = { type: 'refund', ...metadataOf(params) } as const;
    return this.ledger.add({
      ...target,
      status: this.faults.strike('decline', target) ? 'failed' : 'succeeded',
      amount,
      currency: charge.currency,
      chargeId: charge.id,
      idempotencyKey,
    });
  }

  /** Charges an order's card again behind the service's back, for reconciliation to find. */
  plantDoubleCharge(orderId: string): Entry {
    const [first] = this.ledger.find({ orderId, type: 'charge', status: 'succeeded' });
    if (!first) throw new Refusal(404, 'resource_missing', `Order '${orderId}' has no charge.`);
    return this.ledger.add({ ...first, idempotencyKey: undefined });
  }

  private refundable(charge: Entry): number {
    if (charge.type !== 'charge' || charge.status !== 'succeeded') return 0;
    const refunds = [...this.ledger.find({ chargeId: charge.id, status: 'succeeded' })];
    return refunds.reduce((left, refund) => left - refund.amount, charge.amount);
  }
}
