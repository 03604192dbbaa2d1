import { Controller, Get } from '@nestjs/common';
import { MessagePattern, Payload, Transport } from '@nestjs/microservices';
import { freePort } from '../../support/free-port';
import { CHOSEN } from './chosen';
import { Payments } from './payments';
import type { Order, Receipt } from './receipt';
import { serve } from './serve';

let port: number;

@Controller()
class PayListener {
  constructor(private readonly payments: Payments) {}

  @Get('port')
  port(): number {
    return port;
  }

  @MessagePattern('pay')
  @CHOSEN.Protected({ scope: ({ account }: { account: string }) => account })
  pay(@Payload() { order, bytes }: { order: Order; bytes: number }): Receipt {
    return this.payments.receipt(order, bytes);
  }
}

void serve({
  ...CHOSEN,
  controllers: [PayListener],
  async configure(app) {
    port = await freePort();
    const options = { host: '127.0.0.1', port };
    app.connectMicroservice({ transport: Transport.TCP, options }, { inheritAppConfig: true });
    await app.init();
    await app.startAllMicroservices();
  },
});
