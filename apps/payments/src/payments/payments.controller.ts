import { Body, Controller, Get, HttpStatus, Param, ParseUUIDPipe, Post, Res } from '@nestjs/common';
import {
  ApiAcceptedResponse,
  ApiCreatedResponse,
  ApiOkResponse,
  ApiPaymentRequiredResponse,
} from '@nestjs/swagger';
import type { Response } from 'express';
import { Idempotent } from 'payonce';
import { AccountId } from '../accounts/account-id.decorator';
import { CreatePaymentDto } from './create-payment.dto';
import { Payment } from './payment.entity';
import { PaymentsService } from './payments.service';

/** Pays orders by card. */
@Controller('payments')
export class PaymentsController {
  constructor(private readonly payments: PaymentsService) {}

  @Post()
  @Idempotent()
  @ApiCreatedResponse({ type: Payment, description: 'The order is paid' })
  @ApiAcceptedResponse({ type: Payment, description: 'It is being paid under another key' })
  @ApiPaymentRequiredResponse({ description: '`card_declined` or `order_expired`' })
  async create(
    @AccountId() accountId: string,
    @Body() dto: CreatePaymentDto,
    @Res({ passthrough: true }) response: Response,
  ): Promise<Payment> {
    const payment = await this.payments.pay(accountId, dto);
    if (payment.status !== 'captured') response.status(HttpStatus.ACCEPTED);
    return payment;
  }

  @Get(':id')
  @ApiOkResponse({ type: Payment })
  get(@AccountId() accountId: string, @Param('id', ParseUUIDPipe) id: string): Promise<Payment> {
    return this.payments.get(accountId, id);
  }
}
