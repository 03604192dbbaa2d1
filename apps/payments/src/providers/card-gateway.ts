import { Injectable } from '@nestjs/common';
import type { CallContext, CallOptions } from 'payonce';
import Stripe from 'stripe';
import type { MoneyRecord } from '../database/money-record';
import type { Payment } from '../payments/payment.entity';
import type { Refund } from '../refunds/refund.entity';
import { Settings } from '../settings';
import { NoVerdictError } from './no-verdict';

/** The gateway's final word on a charge. */
export type ChargeVerdict = Pick<Payment, 'gatewayId' | 'declineCode'> & {
  status: 'captured' | 'declined';
};

/** The gateway's word on a refund. A webhook follows if that changes. */
export type RefundVerdict = Pick<Refund, 'status' | 'gatewayId'>;

/** The SDK's timeout comes this long before the call's, which leaves time to act on it. */
const GRACE_MS = 2000;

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
      // The SDK takes no AbortSignal. It has its own deadline, and the key disarms a late request.
      timeout: settings.callTimeoutMs,
      // Repeating a call is left to PayOnce. The default HTTP client would repeat some regardless.
      maxNetworkRetries: 0,
      httpClient: Stripe.createFetchHttpClient(),
    });
  }

  /**
   * The options of a call that charges or refunds `subject`. While Stripe is sure to know the key,
   * an unknown call is just repeated, which is quick. Later, `find` is asked before any repeat.
   */
  callOptions<Verdict>(
    subject: MoneyRecord,
    find: () => Promise<Verdict | undefined>,
  ): CallOptions<Verdict> {
    const { callTimeoutMs, gatewayKeyLifetimeMs, gatewaySettleMs } = this.settings;
    const timeoutMs = callTimeoutMs + GRACE_MS;
    // Half, so that this machine's clock may be hours off. The library holds the real limit.
    if (Date.now() - subject.createdAt.getTime() < gatewayKeyLifetimeMs / 2) {
      return { timeoutMs, keyLifetimeMs: Math.ceil(gatewayKeyLifetimeMs * 0.9) };
    }
    return {
      timeoutMs,
      settleMs: gatewaySettleMs,
      inquire: async () => {
        const result = await find();
        return result ? { status: 'found', result } : { status: 'not_found' };
      },
    };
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
      const intent = error.payment_intent as Stripe.PaymentIntent | undefined;
      if (intent && intent.status !== 'requires_payment_method') return chargeVerdict(intent);
      return {
        status: 'declined',
        gatewayId: intent?.id ?? null,
        declineCode: declineCodeOf(error),
      };
    }
  }

  /** What became of the payment's charge, if Stripe's search has it yet. */
  async findCharge({ id }: Payment): Promise<ChargeVerdict | undefined> {
    const query = `metadata['reference']:'${id}'`;
    const { data } = await this.stripe.paymentIntents.search({ query });
    const verdicts = data.map(chargeVerdict);
    return verdicts.find(({ status }) => status === 'captured') ?? verdicts.at(0);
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

  /** What became of the refund. Stripe cannot search refunds, so this reads the payment's. */
  async findRefund({ id }: Refund, payment: Payment): Promise<RefundVerdict | undefined> {
    const refunds = this.stripe.refunds.list({ payment_intent: payment.gatewayId!, limit: 100 });
    for await (const refund of refunds) {
      if (refund.metadata?.reference === id) return refundVerdict(refund);
    }
    return undefined;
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
  // An intent that is still under way may carry the error of an earlier try.
  if (status === 'canceled' || (status === 'requires_payment_method' && error)) {
    return { status: 'declined', gatewayId, declineCode: declineCodeOf(error ?? {}) };
  }
  throw new NoVerdictError(intent);
}

/** Reads a Refund, from a response or a webhook. It throws on a status that it does not know. */
export function refundVerdict(refund: Stripe.Refund): RefundVerdict {
  const { id: gatewayId, status } = refund;
  if (status === 'succeeded') return { status, gatewayId };
  if (status === 'pending' || status === 'requires_action') return { status: 'pending', gatewayId };
  if (status === 'failed' || status === 'canceled') return { status: 'failed', gatewayId };
  throw new NoVerdictError(refund);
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
