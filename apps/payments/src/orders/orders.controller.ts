import { Body, Controller, Get, Param, ParseUUIDPipe, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { AccountId } from '../accounts/account-id.decorator';
import { CreateOrderDto, OrderStatusDto } from './order.dto';
import { Order } from './order.entity';
import { OrdersService } from './orders.service';

/** Creating an order needs no key: it moves no money, and a spare one expires. */
@Controller('orders')
export class OrdersController {
  constructor(private readonly orders: OrdersService) {}

  @Post()
  @ApiCreatedResponse({ type: Order })
  create(@AccountId() accountId: string, @Body() dto: CreateOrderDto): Promise<Order> {
    return this.orders.create(accountId, dto);
  }

  @Get(':id')
  @ApiOkResponse({ type: OrderStatusDto })
  status(
    @AccountId() accountId: string,
    @Param('id', ParseUUIDPipe) id: string,
  ): Promise<OrderStatusDto> {
    return this.orders.status(accountId, id);
  }
}
