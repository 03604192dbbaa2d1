import { Body, Controller, Get, Param, ParseUUIDPipe, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiPaymentRequiredResponse } from '@nestjs/swagger';
import { Idempotent } from 'payonce';
import { AccountId } from '../accounts/account-id.decorator';
import { CreatePayoutDto } from './create-payout.dto';
import { Payout } from './payout.entity';
import { PayoutsService } from './payouts.service';

/** Pays a wallet out to a bank account. */
@Controller('payouts')
export class PayoutsController {
  constructor(private readonly payouts: PayoutsService) {}

  @Post()
  @Idempotent()
  @ApiCreatedResponse({ type: Payout })
  @ApiPaymentRequiredResponse({ description: '`insufficient_funds` or `payout_failed`' })
  create(@AccountId() accountId: string, @Body() dto: CreatePayoutDto): Promise<Payout> {
    return this.payouts.payOut(accountId, dto);
  }

  @Get()
  @ApiOkResponse({ type: [Payout], description: 'The latest hundred' })
  latest(@AccountId() accountId: string): Promise<Payout[]> {
    return this.payouts.latest(accountId);
  }

  @Get(':id')
  @ApiOkResponse({ type: Payout })
  get(@AccountId() accountId: string, @Param('id', ParseUUIDPipe) id: string): Promise<Payout> {
    return this.payouts.get(accountId, id);
  }
}
