import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ProvidersModule } from '../providers/providers.module';
import { WalletsModule } from '../wallets/wallets.module';
import { Payout } from './payout.entity';
import { PayoutsController } from './payouts.controller';
import { PayoutsService } from './payouts.service';
import { PayoutsStore } from './payouts.store';

/** Money out. */
@Module({
  imports: [TypeOrmModule.forFeature([Payout]), ProvidersModule, WalletsModule],
  controllers: [PayoutsController],
  providers: [PayoutsService, PayoutsStore],
  exports: [PayoutsStore],
})
export class PayoutsModule {}
