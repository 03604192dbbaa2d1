import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Payment } from '../payments/payment.entity';
import { ProvidersModule } from '../providers/providers.module';
import { WalletsModule } from '../wallets/wallets.module';
import { Refund } from './refund.entity';
import { RefundsController } from './refunds.controller';
import { RefundsService } from './refunds.service';
import { RefundsStore } from './refunds.store';

/** Money back to the card. */
@Module({
  imports: [TypeOrmModule.forFeature([Refund, Payment]), ProvidersModule, WalletsModule],
  controllers: [RefundsController],
  providers: [RefundsService, RefundsStore],
  exports: [RefundsStore],
})
export class RefundsModule {}
