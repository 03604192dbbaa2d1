import { Controller, Get } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { AccountId } from '../accounts/account-id.decorator';
import { Wallet } from './wallet.entity';
import { WalletsStore } from './wallets.store';

/** Shows an account its balances. */
@Controller('wallets')
export class WalletsController {
  constructor(private readonly wallets: WalletsStore) {}

  @Get()
  @ApiOkResponse({ type: [Wallet] })
  list(@AccountId() accountId: string): Promise<Wallet[]> {
    return this.wallets.of(accountId);
  }
}
