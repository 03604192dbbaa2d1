import { Controller, Get } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { AccountId } from '../accounts/account-id.decorator';
import { WalletDto } from './wallet.dto';
import { WalletsStore } from './wallets.store';

/** Shows an account its balances and debts. */
@Controller('wallets')
export class WalletsController {
  constructor(private readonly wallets: WalletsStore) {}

  @Get()
  @ApiOkResponse({ type: [WalletDto] })
  async list(@AccountId() accountId: string): Promise<WalletDto[]> {
    return (await this.wallets.of(accountId)).map(({ currency, balance }) => ({
      accountId,
      currency,
      balance: Math.max(balance, 0),
      debt: Math.max(-balance, 0),
    }));
  }
}
