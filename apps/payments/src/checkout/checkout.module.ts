import { type MiddlewareConsumer, Module, type NestModule } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { SandboxControl } from '../../../sandbox/src/control/sandbox-control';
import { Order } from '../orders/order.entity';
import { OrdersService } from '../orders/orders.service';
import { Settings } from '../settings';
import { CheckoutController } from './checkout.controller';
import { KeyJournal } from './key-journal';
import { PageController } from './page.controller';
import { Switchboard } from './switchboard';
import { Timeline } from './timeline';
import { WebhookJournal } from './webhook-journal';

/** The checkout page and its fault switches. Import it only with the sandbox. */
@Module({
  imports: [TypeOrmModule.forFeature([Order])],
  controllers: [PageController, CheckoutController],
  providers: [
    {
      provide: SandboxControl,
      inject: [Settings],
      useFactory: ({ sandboxUrl }: Settings) => new SandboxControl(sandboxUrl!),
    },
    OrdersService,
    Switchboard,
    Timeline,
    KeyJournal,
    WebhookJournal,
  ],
})
export class CheckoutModule implements NestModule {
  constructor(private readonly webhooks: WebhookJournal) {}

  configure(consumer: MiddlewareConsumer): void {
    consumer.apply(this.webhooks.observe).forRoutes('webhooks');
  }
}
