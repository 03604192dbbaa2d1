import { Injectable } from '@nestjs/common';
import type { CallContext } from 'payonce';
import Stripe from 'stripe';
import type { Payment } from '../payments/payment.entity';
import type { Refund } from '../refunds/refund.entity';
import { Settings } from '../settings';

/** The gateway's final word on a charge. */
export type ChargeVerdict = Pick<Payment, 'gatewayId' | 'declineCode'> & {
  status: 'captured' | 'declined';
};

/** The gateway's word on a refund. A webhook follows if that changes. */
export type RefundVerdict = Pick<Refund, 'status' | 'gatewayId'>;

/** Stripe, through its own SDK. A method returns a verdict, or throws if the outcome is unknown. */
@Injectable()
export class CardGateway {
  private readonly stripe: Stripe;

  constructor(private readonly settings: Settings) {
    const { stripeUrl, stripeSecretKey } = settings.providers;
    const secure = stripeUrl.protocol === 'https:';
    this.stripe = new Stripe(stripeSecretKey, {
      protocol: secure ? 'https' : 'http',
      host: stripeUrl.hostname,
      port: stripeUrl.port || (secure ? 443 : 80),
      // The SDK takes no AbortSignal. It gets the same deadline, and the key disarms a late request.
      timeout: settings.callTimeoutMs,
      // Repeating a call is left to PayOnce. The default HTTP client would repeat some regardless.
      maxNetworkRetries: 0,
      httpClient: Stripe.createFetchHttpClient(),
    });
  }

  async charge(payment: Payment, card: string, call: CallContext): Promise<ChargeVerdict> {
    const params: Stripe.PaymentIntentCreateParams = {
      amount: payment.amount,
      currency: payment.currency,
      payment_method: card,
      payment_method_types: ['card'],
      confirm: true,
      error_on_requires_action: true,
      metadata: { reference: payment.id, orderId: payment.orderId },
    };
    try {
      const intent = await this.stripe.paymentIntents.create(params, { idempotencyKey: call.key });
      return chargeVerdict(intent);
    } catch (error) {
      if (!isRefusal(error, call)) throw error;
      const gatewayId = (error.payment_intent as Stripe.PaymentIntent | undefined)?.id ?? null;
      return { status: 'declined', gatewayId, declineCode: declineCodeOf(error) };
    }
  }

  async refund(refund: Refund, payment: Payment, call: CallContext): Promise<RefundVerdict> {
    const params: Stripe.RefundCreateParams = {
      payment_intent: payment.gatewayId!,
      amount: refund.amount,
      metadata: { reference: refund.id, orderId: payment.orderId, note: refund.note },
    };
    try {
      return refundVerdict(await this.stripe.refunds.create(params, { idempotencyKey: call.key }));
    } catch (error) {
      if (!isRefusal(error, call)) throw error;
      return { status: 'failed', gatewayId: null };
    }
  }

  /** The event in a webhook's body. It throws unless the signature is right and recent. */
  verify(body: Buffer, signature: string): Stripe.Event {
    const { webhookSecret } = this.settings.providers;
    return this.stripe.webhooks.constructEvent(body, signature, webhookSecret);
  }
}

/** Reads a PaymentIntent, from a response or a webhook. It throws if that has no verdict yet. */
export function chargeVerdict(intent: Stripe.PaymentIntent): ChargeVerdict {
  const { id: gatewayId, status, last_payment_error: error } = intent;
  if (status === 'succeeded') return { status: 'captured', gatewayId, declineCode: null };
  if (error) return { status: 'declined', gatewayId, declineCode: declineCodeOf(error) };
  throw new Error(`The gateway has no verdict on ${gatewayId}, which is "${status}".`);
}

/** Reads a Refund, from a response or a webhook. */
export function refundVerdict({ id: gatewayId, status }: Stripe.Refund): RefundVerdict {
  if (status === 'succeeded') return { status, gatewayId };
  return { status: status === 'failed' || status === 'canceled' ? 'failed' : 'pending', gatewayId };
}

/** Only these prove that no money moved. A 409, a 429, a 5xx or a key mismatch proves nothing. */
function isRefusal(
  error: unknown,
  { isRepeat }: CallContext,
): error is InstanceType<typeof Stripe.errors.StripeError> {
  if (error instanceof Stripe.errors.StripeCardError) return true;
  if (!(error instanceof Stripe.errors.StripeInvalidRequestError)) return false;
  // Stripe checks parameters before keys, so a fresh 400 says nothing about an earlier send.
  const isAboutFirstSend = !isRepeat || error.headers?.['idempotent-replayed'] === 'true';
  return error.statusCode === 400 && isAboutFirstSend;
}

function declineCodeOf(error: { decline_code?: string; code?: string }): string {
  return error.decline_code || error.code || 'refused';
}
