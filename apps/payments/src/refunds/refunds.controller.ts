import { Body, Controller, Get, Param, ParseUUIDPipe, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiPaymentRequiredResponse } from '@nestjs/swagger';
import { Idempotent } from 'payonce';
import { AccountId } from '../accounts/account-id.decorator';
import { CreateRefundDto } from './create-refund.dto';
import { Refund } from './refund.entity';
import { RefundsService } from './refunds.service';

/** Two equal refunds may both be meant, so only the key tells a retry from a second one. */
@Controller('refunds')
export class RefundsController {
  constructor(private readonly refunds: RefundsService) {}

  @Post()
  @Idempotent()
  @ApiCreatedResponse({ type: Refund })
  @ApiPaymentRequiredResponse({ description: '`refund_exceeds_charge` or `refund_failed`' })
  create(@AccountId() accountId: string, @Body() dto: CreateRefundDto): Promise<Refund> {
    return this.refunds.refund(accountId, dto);
  }

  @Get(':id')
  @ApiOkResponse({ type: Refund })
  get(@AccountId() accountId: string, @Param('id', ParseUUIDPipe) id: string): Promise<Refund> {
    return this.refunds.get(accountId, id);
  }
}
