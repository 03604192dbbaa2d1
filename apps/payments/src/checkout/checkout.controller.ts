import {
  Body,
  Controller,
  Get,
  HttpCode,
  HttpStatus,
  Param,
  ParseUUIDPipe,
  Put,
  Query,
} from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { AccountId } from '../accounts/account-id.decorator';
import { OrdersService } from '../orders/orders.service';
import { TIP_PREFIX } from '../tips/tip.dto';
import { Switchboard } from './switchboard';
import { SwitchesDto, TimelineQuery } from './checkout.dto';
import { Timeline, type TimelineView } from './timeline';

/** What the page needs besides the API. As there, an account reaches only its own charges. */
@ApiExcludeController()
@Controller('checkout')
export class CheckoutController {
  constructor(
    private readonly orders: OrdersService,
    private readonly switchboard: Switchboard,
    private readonly timeline: Timeline,
  ) {}

  @Put('orders/:id/switches')
  @HttpCode(HttpStatus.NO_CONTENT)
  async setSwitches(
    @AccountId() accountId: string,
    @Param('id', ParseUUIDPipe) id: string,
    @Body() { on }: SwitchesDto,
  ): Promise<void> {
    const order = await this.orders.status(accountId, id);
    await this.switchboard.set(order.id, on);
  }

  @Put('tips/switches')
  @HttpCode(HttpStatus.NO_CONTENT)
  setTipSwitches(@AccountId() accountId: string, @Body() { on }: SwitchesDto): Promise<void> {
    return this.switchboard.set(TIP_PREFIX + accountId, on);
  }

  @Get('orders/:id/timeline')
  async view(
    @AccountId() accountId: string,
    @Param('id', ParseUUIDPipe) id: string,
    @Query() { key }: TimelineQuery,
  ): Promise<TimelineView> {
    return this.timeline.of(await this.orders.status(accountId, id), key);
  }
}
