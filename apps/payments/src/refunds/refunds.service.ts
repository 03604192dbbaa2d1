import { HttpStatus, Injectable } from '@nestjs/common';
import { type CallContext, Phases, Resumable } from 'payonce';
import type { Payment } from '../payments/payment.entity';
import { CardGateway, type RefundVerdict } from '../providers/card-gateway';
import { notFound, Refusal } from '../refusal';
import { CreateRefundDto } from './create-refund.dto';
import type { Refund } from './refund.entity';
import { RefundsStore } from './refunds.store';

/** Refunds payments. */
@Injectable()
export class RefundsService {
  constructor(
    private readonly phases: Phases,
    private readonly store: RefundsStore,
    private readonly gateway: CardGateway,
  ) {}

  @Resumable('refund')
  async refund(accountId: string, dto: CreateRefundDto): Promise<Refund> {
    const { refund, payment } = await this.phases.transaction('refund_created', () =>
      this.store.open(accountId, dto),
    );
    const verdict = await this.phases.call(
      'refund',
      (call) => this.send(refund, payment, call),
      this.gateway.callOptions(
        refund,
        async () =>
          (await this.store.verdictOn(refund)) ?? this.gateway.findRefund(refund, payment),
      ),
    );
    const settled = await this.phases.transaction('refund_settled', () =>
      this.store.settle(refund, verdict),
    );
    if (settled.status !== 'failed') return settled;
    const message = 'The gateway did not make the refund.';
    throw new Refusal(HttpStatus.PAYMENT_REQUIRED, 'refund_failed', message, { refund: settled });
  }

  async get(accountId: string, id: string): Promise<Refund> {
    return (await this.store.find({ id, accountId })) ?? notFound('refund');
  }

  private async send(refund: Refund, payment: Payment, call: CallContext): Promise<RefundVerdict> {
    try {
      return await this.gateway.refund(refund, payment, call);
    } catch (error) {
      // A repeat may never get a verdict, as when Stripe replays a saved 500. A webhook brings it.
      const verdict = call.isRepeat && (await this.store.verdictOn(refund));
      if (verdict) return verdict;
      throw error;
    }
  }
}
