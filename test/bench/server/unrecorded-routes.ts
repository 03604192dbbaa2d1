import { Body, Controller, Post, type Type } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Payments } from './payments';
import type { Order, Receipt } from './receipt';

/** The routes with transactions, for contenders that can record nothing inside one. */
export function unrecordedRoutes(Protected: () => MethodDecorator): Type {
  @Controller()
  class UnrecordedRoutes {
    constructor(
      private readonly payments: Payments,
      private readonly dataSource: DataSource,
    ) {}

    @Post('transactional')
    @Protected()
    transactional(@Body() order: Order): Promise<Receipt> {
      return this.dataSource.transaction((manager) => this.payments.book(order, manager));
    }

    @Post('phases')
    @Protected()
    async phases(@Body() order: Order): Promise<Receipt> {
      const id = await this.dataSource.transaction((manager) => this.payments.open(manager, order));
      const chargeId = await this.payments.charge(order.reference);
      await this.dataSource.transaction((manager) => this.payments.settle(manager, id, chargeId));
      return this.payments.receipt(order);
    }
  }
  return UnrecordedRoutes;
}
