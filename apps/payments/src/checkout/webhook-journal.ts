import { Injectable } from '@nestjs/common';
import type { RequestHandler } from 'express';
import { randomUUID } from 'node:crypto';
import type Stripe from 'stripe';
import { Recent, type TimelineItem } from './recent';

/** Notes each webhook about a charge that the service accepts, the duplicates too. */
@Injectable()
export class WebhookJournal {
  private readonly recent = new Recent<TimelineItem>();

  readonly observe: RequestHandler = (request, response, next) => {
    response.once('finish', () => {
      // Until the signature has been accepted, the body may be anything.
      if (response.statusCode < 300) this.note(request.body as Stripe.Event);
    });
    next();
  };

  of(orderId: string): TimelineItem[] {
    return this.recent.about(orderId);
  }

  private note({ id: eventId, type, data }: Stripe.Event): void {
    const orderId = (data.object as Partial<Stripe.PaymentIntent>).metadata?.orderId;
    if (!orderId || !type.startsWith('payment_intent.')) return;
    const item = { id: randomUUID(), at: Date.now(), title: 'Webhook delivered', detail: eventId };
    this.recent.add(orderId, item);
  }
}
