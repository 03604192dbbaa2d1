import { HttpStatus, Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { randomUUID } from 'node:crypto';
import { type FindOptionsWhere, Repository } from 'typeorm';
import { Payment } from '../payments/payment.entity';
import type { RefundVerdict } from '../providers/card-gateway';
import { notFound, Refusal } from '../refusal';
import { WalletsStore } from '../wallets/wallets.store';
import type { CreateRefundDto } from './create-refund.dto';
import { Refund } from './refund.entity';

/** News that would lead anywhere else is old. A refund can still fail days after it succeeded. */
const NEXT: Record<Refund['status'], Refund['status'][]> = {
  pending: ['pending', 'succeeded', 'failed'],
  succeeded: ['failed'],
  failed: [],
};

const lock = { mode: 'pessimistic_write' } as const;

/** A refund's changes of state. Its repositories join the caller's transaction. */
@Injectable()
export class RefundsStore {
  constructor(
    @InjectRepository(Refund) private readonly refunds: Repository<Refund>,
    @InjectRepository(Payment) private readonly payments: Repository<Payment>,
    private readonly wallets: WalletsStore,
  ) {}

  find(where: FindOptionsWhere<Refund>): Promise<Refund | null> {
    return this.refunds.findOneBy(where);
  }

  /** The verdict that a webhook has brought, if one has. */
  async verdictOn({ id }: Refund): Promise<RefundVerdict | undefined> {
    const { status, gatewayId } = await this.refunds.findOneByOrFail({ id });
    return gatewayId ? { status, gatewayId } : undefined;
  }

  /** Sets the amount aside before the gateway hears of it, so that no other refund can have it. */
  async open(
    accountId: string,
    dto: CreateRefundDto,
  ): Promise<{ refund: Refund; payment: Payment }> {
    const { paymentId, amount, note = null } = dto;
    const where = { id: paymentId, accountId };
    const payment = (await this.payments.findOne({ where, lock })) ?? notFound('payment');
    const left = payment.status === 'captured' ? payment.amount - payment.refunded : 0;
    if (amount > left) {
      const message = `The payment is ${payment.status}, with ${left} left to refund.`;
      throw new Refusal(HttpStatus.PAYMENT_REQUIRED, 'refund_exceeds_charge', message);
    }

    const refund = this.refunds.create({
      id: randomUUID(),
      accountId,
      paymentId: payment.id,
      amount,
      currency: payment.currency,
      status: 'pending',
      note,
    });
    await this.refunds.insert(refund);
    await this.payments.increment(where, 'refunded', amount);
    // The customer is owed it even if the money has been paid out. The wallet then has a debt.
    await this.wallets.debit('refund', refund);
    return { refund, payment };
  }

  /** Records the gateway's word, from its response or a webhook. A failure frees the amount. */
  async settle({ id }: Refund, verdict: RefundVerdict): Promise<Refund> {
    const refund = await this.refunds.findOneOrFail({ where: { id }, lock });
    if (!NEXT[refund.status].includes(verdict.status)) return refund;

    await this.refunds.update(id, verdict);
    if (verdict.status === 'failed') {
      await this.payments.decrement({ id: refund.paymentId }, 'refunded', refund.amount);
      await this.wallets.credit('refund_failed', refund);
    }
    return this.refunds.merge(refund, verdict);
  }
}
