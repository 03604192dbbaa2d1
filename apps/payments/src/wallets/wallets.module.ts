import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Wallet } from './wallet.entity';
import { WalletsController } from './wallets.controller';
import { WalletsStore } from './wallets.store';

/** What each account has taken in and not yet paid out. */
@Module({
  imports: [TypeOrmModule.forFeature([Wallet])],
  controllers: [WalletsController],
  providers: [WalletsStore],
  exports: [WalletsStore],
})
export class WalletsModule {}
