// A plain handler in a process that dies or freezes where its request says.
import { createRequire } from 'node:module';
import { Body, Controller, Module, Post } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { TypeOrmModule } from '@nestjs/typeorm';
import { HttpInstrumentation } from '@opentelemetry/instrumentation-http';
import { UndiciInstrumentation } from '@opentelemetry/instrumentation-undici';
import { NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import axios from 'axios';
import { IdempotencyModule, Idempotent, Inbox } from 'payonce';
import { DataSource } from 'typeorm';

/** What the handler does, and where it waits to be killed or frozen. */
export interface Order {
  id: string;
  effect: 'write' | 'fetch' | 'axios';
  stop?: 'before' | 'after';
}

const { DATABASE_URL, GATEWAY, INSTRUMENTED } = process.env;
const woken = new Promise((resolve) => process.once('SIGCONT', resolve));

@Controller()
class Payments {
  constructor(
    private readonly dataSource: DataSource,
    private readonly inbox: Inbox,
  ) {}

  @Post('pay')
  @Idempotent({ fingerprint: () => null })
  pay(@Body() order: Order): Promise<string> {
    return this.carryOut(order);
  }

  @Post('event')
  receive(@Body() order: Order): Promise<unknown> {
    return this.inbox.once({ consumer: 'books', id: order.id }, () => this.carryOut(order));
  }

  private async carryOut({ id, effect, stop }: Order): Promise<string> {
    const reach = async (place: Order['stop']): Promise<void> => {
      if (place !== stop) return;
      console.log(`stopped ${id}`);
      await woken;
    };
    await reach('before');
    if (effect === 'fetch') await fetch(`${GATEWAY}/${id}`, { method: 'POST' });
    else if (effect === 'axios') await axios.post(`${GATEWAY}/${id}`, {}, { proxy: false });
    else await this.dataSource.query('INSERT INTO effects (key) VALUES ($1)', [id]);
    await reach('after');
    return 'paid';
  }
}

@Module({
  imports: [
    TypeOrmModule.forRoot({ type: 'postgres', url: DATABASE_URL, poolSize: 20 }),
    IdempotencyModule.forRoot({ scope: () => 'account' }),
  ],
  controllers: [Payments],
})
class WorkerModule {}

/** nock stands in front of every request, and lets those to loopback through. */
async function instrument(): Promise<void> {
  const provider = new NodeTracerProvider();
  provider.register();
  new HttpInstrumentation().setTracerProvider(provider);
  new UndiciInstrumentation().setTracerProvider(provider);
  // OpenTelemetry patches a module when it is next required.
  createRequire(__filename)('http');
  const { default: nock } = await import('nock');
  nock.disableNetConnect();
  nock.enableNetConnect('127.0.0.1');
}

async function main(): Promise<void> {
  if (INSTRUMENTED) await instrument();
  const app = await NestFactory.create(WorkerModule, { logger: ['error'] });
  await app.listen(0, '127.0.0.1');
  console.log(await app.getUrl());
}

void main();
