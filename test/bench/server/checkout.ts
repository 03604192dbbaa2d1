import { Injectable } from '@nestjs/common';
import { Phases, Resumable } from 'payonce';
import { Payments } from './payments';
import type { Order, Receipt } from './receipt';

/** PayOnce's operations with phases. */
@Injectable()
export class Checkout {
  constructor(
    private readonly payments: Payments,
    private readonly phases: Phases,
  ) {}

  @Resumable('pay')
  async pay(order: Order): Promise<Receipt> {
    const { payments, phases } = this;
    const id = await phases.transaction('opened', (manager) => payments.open(manager, order));
    const chargeId = await phases.call('charge', ({ key }) => payments.charge(key));
    await phases.transaction('settled', (manager) => payments.settle(manager, id, chargeId));
    return payments.receipt(order);
  }

  @Resumable('transactions')
  async transactions(order: Order, count: number): Promise<Receipt> {
    for (let step = 0; step < count; step++) await this.phases.transaction(`${step}`, () => step);
    return this.payments.receipt(order);
  }

  @Resumable('calls')
  async calls(order: Order, count: number): Promise<Receipt> {
    for (let step = 0; step < count; step++) {
      await this.phases.call(`${step}`, ({ key }) => this.payments.charge(key));
    }
    return this.payments.receipt(order);
  }
}
