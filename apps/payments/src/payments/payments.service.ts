import { HttpStatus, Injectable } from '@nestjs/common';
import { type CallContext, Phases, Resumable } from 'payonce';
import { CardGateway, type ChargeVerdict } from '../providers/card-gateway';
import { notFound, Refusal } from '../refusal';
import { CreatePaymentDto } from './create-payment.dto';
import type { Payment } from './payment.entity';
import { PaymentsStore } from './payments.store';

/** Takes payments. */
@Injectable()
export class PaymentsService {
  constructor(
    private readonly phases: Phases,
    private readonly store: PaymentsStore,
    private readonly gateway: CardGateway,
  ) {}

  /** Commit as pending, charge, commit the verdict. After a crash it resumes where it was. */
  @Resumable('pay')
  async pay(accountId: string, dto: CreatePaymentDto): Promise<Payment> {
    const { payment, isNew } = await this.phases.transaction('payment_created', () =>
      this.store.open(accountId, dto),
    );
    if (!isNew) return payment;

    const verdict = await this.phases.call(
      'charge',
      (call) => this.charge(payment, dto.card, call),
      this.gateway.callOptions(
        payment,
        async () => (await this.store.verdictOn(payment)) ?? this.gateway.findCharge(payment),
      ),
    );
    const settled = await this.phases.transaction('payment_settled', () =>
      this.store.settle(payment, verdict),
    );
    if (settled.status === 'captured') return settled;
    const message = "The card was declined. Pay with another, under the order's new key.";
    throw new Refusal(HttpStatus.PAYMENT_REQUIRED, 'card_declined', message, { payment: settled });
  }

  async get(accountId: string, id: string): Promise<Payment> {
    return (await this.store.find({ id, accountId })) ?? notFound('payment');
  }

  private async charge(payment: Payment, card: string, call: CallContext): Promise<ChargeVerdict> {
    try {
      return await this.gateway.charge(payment, card, call);
    } catch (error) {
      // A repeat may never get a verdict, as when Stripe replays a saved 500. A webhook brings it.
      const verdict = call.isRepeat && (await this.store.verdictOn(payment));
      if (verdict) return verdict;
      await this.store.markUnknown(payment);
      throw error;
    }
  }
}
