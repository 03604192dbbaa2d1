import { Injectable, Logger } from '@nestjs/common';
import { isUUID } from 'class-validator';
import { Inbox } from 'payonce';
import type Stripe from 'stripe';
import { PaymentsStore } from '../payments/payments.store';
import { PayoutsStore } from '../payouts/payouts.store';
import { type Transfer, transferVerdict } from '../providers/bank';
import { chargeVerdict, refundVerdict } from '../providers/card-gateway';
import { NoVerdictError } from '../providers/no-verdict';
import { RefundsStore } from '../refunds/refunds.store';

/** An event of the gateway's, or of the bank's, which uses the same envelope. */
export type ProviderEvent = Stripe.Event | (Envelope<Transfer> & { type: 'bank_transfer.updated' });

interface Envelope<News> {
  id: string;
  data: { object: News };
}

interface Store<Subject, Verdict> {
  find(where: { id: string }): Promise<Subject | null>;
  settle(subject: Subject, verdict: Verdict): Promise<Subject>;
}

/** Applies the providers' news. The inbox drops duplicates, and the stores drop what is out of date. */
@Injectable()
export class WebhooksService {
  private readonly logger = new Logger(WebhooksService.name);

  constructor(
    private readonly inbox: Inbox,
    private readonly payments: PaymentsStore,
    private readonly refunds: RefundsStore,
    private readonly payouts: PayoutsStore,
  ) {}

  async receive(event: ProviderEvent): Promise<void> {
    switch (event.type) {
      case 'payment_intent.succeeded':
      case 'payment_intent.payment_failed':
        return this.apply(event, referenceOf(event), this.payments, chargeVerdict);
      case 'refund.created':
      case 'refund.updated':
      case 'refund.failed':
        return this.apply(event, referenceOf(event), this.refunds, refundVerdict);
      case 'bank_transfer.updated':
        return this.apply(event, event.data.object.reference, this.payouts, transferVerdict);
    }
  }

  private async apply<News extends { id: string; status: string | null }, Subject, Verdict>(
    event: Envelope<News>,
    reference: string | undefined,
    store: Store<Subject, Verdict>,
    verdictOf: (news: News) => Verdict,
  ): Promise<void> {
    // Other systems may share the provider's account. Their events are accepted and ignored.
    if (!reference || !isUUID(reference)) return;
    const news = event.data.object;
    // One change can come under two event ids, so the change itself is an id as well.
    const id = [event.id, `${news.id}:${news.status}`];
    try {
      await this.inbox.once({ consumer: 'webhooks', id }, async () => {
        const subject = await store.find({ id: reference });
        if (subject) await store.settle(subject, verdictOf(news));
      });
    } catch (error) {
      if (!(error instanceof NoVerdictError)) throw error;
      // Another delivery would say the same, so the event is accepted.
      this.logger.warn(`The event ${event.id} changes nothing. ${error.message}`);
    }
  }
}

function referenceOf(event: Envelope<Stripe.PaymentIntent | Stripe.Refund>): string | undefined {
  return event.data.object.metadata?.reference;
}
