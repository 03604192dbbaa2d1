import { HttpStatus, Injectable } from '@nestjs/common';
import { Phases, Resumable } from 'payonce';
import type { Payment } from '../payments/payment.entity';
import { CardGateway, isSavedFailure, type RefundVerdict } from '../providers/card-gateway';
import { notFound, Refusal } from '../refusal';
import { Settings } from '../settings';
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
    private readonly settings: Settings,
  ) {}

  @Resumable('refund')
  async refund(accountId: string, dto: CreateRefundDto): Promise<Refund> {
    const { refund, payment } = await this.phases.transaction('refund_created', () =>
      this.store.open(accountId, dto),
    );
    const verdict = await this.phases.call('refund', ({ key }) => this.send(refund, payment, key), {
      timeoutMs: this.settings.callTimeoutMs,
    });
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

  private async send(refund: Refund, payment: Payment, key: string): Promise<RefundVerdict> {
    try {
      return await this.gateway.refund(refund, payment, key);
    } catch (error) {
      const verdict = isSavedFailure(error) && (await this.store.verdictOn(refund));
      if (verdict) return verdict;
      throw error;
    }
  }
}
