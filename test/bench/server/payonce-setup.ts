import { Body, Controller, Param, ParseIntPipe, Post } from '@nestjs/common';
import type { IncomingMessage } from 'node:http';
import { IdempotencyModule, type IdempotencyOptions, Idempotent } from 'payonce';
import { Checkout } from './checkout';
import { extraRoutes } from './extra-routes';
import { Payments } from './payments';
import type { Order, Receipt } from './receipt';
import type { ContenderSetup } from './serve';
import { sharedRoutes } from './shared-routes';

@Controller()
class PayOnceRoutes {
  constructor(
    private readonly payments: Payments,
    private readonly checkout: Checkout,
  ) {}

  @Post('transactional')
  @Idempotent({ transactional: true })
  transactional(@Body() order: Order): Promise<Receipt> {
    return this.payments.book(order);
  }

  @Post('phases')
  @Idempotent()
  phases(@Body() order: Order): Promise<Receipt> {
    return this.checkout.pay(order);
  }

  @Post('transactions/:count')
  @Idempotent()
  transactions(
    @Body() order: Order,
    @Param('count', ParseIntPipe) count: number,
  ): Promise<Receipt> {
    return this.checkout.transactions(order, count);
  }

  @Post('calls/:count')
  @Idempotent()
  calls(@Body() order: Order, @Param('count', ParseIntPipe) count: number): Promise<Receipt> {
    return this.checkout.calls(order, count);
  }
}

const options: IdempotencyOptions = {
  scope: (request: IncomingMessage) => request.headers['x-account'] as string,
  ...(JSON.parse(process.env.PAYONCE_OPTIONS ?? '{}') as Partial<IdempotencyOptions>),
};

/** The application with PayOnce. Its options are the defaults, but for those in `PAYONCE_OPTIONS`. */
export const PAYONCE = {
  imports: [IdempotencyModule.forRoot(options)],
  controllers: [sharedRoutes(Idempotent), PayOnceRoutes, ...extraRoutes(Idempotent)],
  providers: [Checkout],
  ownConnections: 2,
} satisfies ContenderSetup;
