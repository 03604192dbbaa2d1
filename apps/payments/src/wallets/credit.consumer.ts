import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { Deduplicated, type OutboxMessage } from 'payonce';
import { PAYMENT_CAPTURED, type PaymentCaptured } from '../payments/payment-captured';
import { WalletsStore } from './wallets.store';

/** Credits a wallet once for each captured payment, from a broker that may deliver it again. */
@Controller()
export class CreditConsumer {
  constructor(private readonly wallets: WalletsStore) {}

  @EventPattern(PAYMENT_CAPTURED)
  @Deduplicated({ consumer: 'wallets', id: (message: OutboxMessage) => message.id })
  async credit({ payload }: OutboxMessage<PaymentCaptured>): Promise<void> {
    await this.wallets.credit('payment', payload);
  }
}
