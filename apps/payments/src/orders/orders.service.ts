import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { randomUUID } from 'node:crypto';
import { Repository } from 'typeorm';
import { Payment } from '../payments/payment.entity';
import { notFound } from '../refusal';
import type { CreateOrderDto, OrderStatusDto } from './order.dto';
import { Order } from './order.entity';

/** Creates orders and reports on them. */
@Injectable()
export class OrdersService {
  constructor(@InjectRepository(Order) private readonly orders: Repository<Order>) {}

  async create(accountId: string, { amount, currency }: CreateOrderDto): Promise<Order> {
    const order = this.orders.create({
      id: randomUUID(),
      accountId,
      amount,
      currency,
      status: 'open',
      idempotencyKey: randomUUID(),
    });
    await this.orders.insert(order);
    return order;
  }

  /** One snapshot of the primary: clients decide by it whether to pay again. */
  status(accountId: string, id: string): Promise<OrderStatusDto> {
    return this.orders.manager.transaction('REPEATABLE READ', async (manager) => {
      const order = (await manager.findOneBy(Order, { id, accountId })) ?? notFound('order');
      const payments = await manager.find(Payment, {
        where: { orderId: id },
        order: { createdAt: 'DESC' },
      });
      const live = payments.find(({ status }) => status !== 'declined');
      return { ...order, payment: live ?? payments.at(0) ?? null };
    });
  }
}
