import { HttpStatus, Injectable, Logger } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { randomUUID } from 'node:crypto';
import { Outbox } from 'payonce';
import { type FindOptionsWhere, Not, Repository } from 'typeorm';
import { Order } from '../orders/order.entity';
import type { ChargeVerdict } from '../providers/card-gateway';
import { notFound, Refusal } from '../refusal';
import type { CreatePaymentDto } from './create-payment.dto';
import { PAYMENT_CAPTURED, type PaymentCaptured } from './payment-captured';
import { Payment } from './payment.entity';

/** A payment's changes of state. Its repositories join the caller's transaction. */
@Injectable()
export class PaymentsStore {
  private readonly logger = new Logger(PaymentsStore.name);

  constructor(
    @InjectRepository(Payment) private readonly payments: Repository<Payment>,
    @InjectRepository(Order) private readonly orders: Repository<Order>,
    private readonly outbox: Outbox,
  ) {}

  find(where: FindOptionsWhere<Payment>): Promise<Payment | null> {
    return this.payments.findOneBy(where);
  }

  /** The verdict that a webhook has brought, if one has. */
  async verdictOn({ id }: Payment): Promise<ChargeVerdict | undefined> {
    const { status, gatewayId, declineCode } = await this.payments.findOneByOrFail({ id });
    if (status !== 'captured' && status !== 'declined') return undefined;
    return { status, gatewayId, declineCode };
  }

  /** Gives the order a pending payment, unless it has a live one. */
  async open(
    accountId: string,
    dto: CreatePaymentDto,
  ): Promise<{ payment: Payment; isNew: boolean }> {
    const order = (await this.lockOrder({ id: dto.orderId, accountId })) ?? notFound('order');
    const { id: orderId, amount, currency } = order;
    if (order.status === 'expired') {
      throw new Refusal(HttpStatus.PAYMENT_REQUIRED, 'order_expired', 'The order has expired.');
    }
    if (dto.amount !== amount) {
      const message = `The order is for ${amount}, not ${dto.amount}.`;
      throw new Refusal(HttpStatus.UNPROCESSABLE_ENTITY, 'amount_mismatch', message);
    }

    // The index `one_live_payment_per_order` decides, whichever key the request came with.
    const id = randomUUID();
    await this.payments
      .createQueryBuilder()
      .insert()
      .values({ id, accountId, orderId, amount, currency, status: 'pending' })
      .orIgnore()
      .updateEntity(false)
      .execute();
    const payment = await this.payments.findOneByOrFail({ orderId, status: Not('declined') });
    const isNew = payment.id === id;
    if (isNew) await this.orders.update(orderId, { status: 'paying' });
    return { payment, isNew };
  }

  /** Safe outside a transaction: it can be repeated, and it never replaces a verdict. */
  async markUnknown({ id }: Payment): Promise<void> {
    await this.payments.update({ id, status: 'pending' }, { status: 'unknown' });
  }

  /** Records the verdict. The response and the webhook both bring it, and the first one counts. */
  async settle({ id, orderId }: Payment, verdict: ChargeVerdict): Promise<Payment> {
    await this.lockOrder({ id: orderId });
    const payment = await this.payments.findOneByOrFail({ id });
    if (payment.status === 'captured' || payment.status === 'declined') {
      if (verdict.status === 'captured' && verdict.gatewayId !== payment.gatewayId) {
        this.logger.error(`Payment ${id} is settled, but was charged as ${verdict.gatewayId} too.`);
      }
      return payment;
    }

    await this.payments.update(id, verdict);
    if (verdict.status === 'captured') {
      await this.orders.update(orderId, { status: 'paid' });
      await this.announceCapture(payment);
    } else {
      // The old key now replays the decline, so another card needs another key.
      await this.orders.update(orderId, { status: 'open', idempotencyKey: randomUUID() });
    }
    return this.payments.merge(payment, verdict);
  }

  /** Whoever opens or settles a payment holds its order's lock. */
  private lockOrder(where: FindOptionsWhere<Order>): Promise<Order | null> {
    return this.orders.findOne({ where, lock: { mode: 'pessimistic_write' } });
  }

  private async announceCapture({ id, accountId, amount, currency }: Payment): Promise<void> {
    const payload: PaymentCaptured = { id, accountId, amount, currency };
    await this.outbox.add({ topic: PAYMENT_CAPTURED, payload });
  }
}
