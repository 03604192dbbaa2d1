import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Order } from '../orders/order.entity';
import { ProvidersModule } from '../providers/providers.module';
import { Payment } from './payment.entity';
import { PaymentsController } from './payments.controller';
import { PaymentsService } from './payments.service';
import { PaymentsStore } from './payments.store';

/** Money in. */
@Module({
  imports: [TypeOrmModule.forFeature([Payment, Order]), ProvidersModule],
  controllers: [PaymentsController],
  providers: [PaymentsService, PaymentsStore],
  exports: [PaymentsStore],
})
export class PaymentsModule {}
