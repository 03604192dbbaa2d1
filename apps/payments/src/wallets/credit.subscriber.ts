import { Injectable } from '@nestjs/common';
import { OnOutboxMessage, type OutboxMessage } from 'payonce';
import { PAYMENT_CAPTURED, type PaymentCaptured } from '../payments/payment-captured';
import { WalletsStore } from './wallets.store';

/** Credits a wallet once for each captured payment, straight from the outbox. */
@Injectable()
export class CreditSubscriber {
  constructor(private readonly wallets: WalletsStore) {}

  @OnOutboxMessage(PAYMENT_CAPTURED, { consumer: 'wallets' })
  async credit({ payload }: OutboxMessage<PaymentCaptured>): Promise<void> {
    await this.wallets.credit('payment', payload);
  }
}
