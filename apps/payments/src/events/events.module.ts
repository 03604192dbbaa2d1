import { type DynamicModule, Module } from '@nestjs/common';
import { type ClientProxy, ClientsModule } from '@nestjs/microservices';
import { OutboxModule } from 'payonce';
import type { Settings } from '../settings';
import { CreditConsumer } from '../wallets/credit.consumer';
import { CreditSubscriber } from '../wallets/credit.subscriber';
import { WalletsModule } from '../wallets/wallets.module';
import { brokerOf } from './broker';

const BROKER = Symbol('Broker');

/** Carries `payment.captured` from the outbox to the wallets: over a broker, or else directly. */
@Module({ imports: [WalletsModule] })
export class EventsModule {
  static forRoot(settings: Settings): DynamicModule {
    const timings = { leaseMs: settings.leaseMs, intervalMs: settings.pollMs };
    const broker = brokerOf(settings);
    if (!broker) {
      const outbox = OutboxModule.forRoot(timings);
      return { module: EventsModule, imports: [outbox], providers: [CreditSubscriber] };
    }
    const outbox = OutboxModule.forRootAsync({
      imports: [ClientsModule.register([{ name: BROKER, ...broker.producer }])],
      inject: [BROKER],
      useFactory: (client: ClientProxy) => ({ ...timings, publish: client }),
    });
    return { module: EventsModule, imports: [outbox], controllers: [CreditConsumer] };
  }
}
