import { Body, Controller, Injectable, Module, Post } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { TypeOrmModule } from '@nestjs/typeorm';
import { setTimeout as sleep } from 'node:timers/promises';
import { IdempotencyModule, type IdempotencyOptions, Idempotent, Phases, Resumable } from 'payonce';
import { DataSource } from 'typeorm';

/** A payment for the worker, and what its process does to itself on the way. */
export interface Order {
  id: string;
  /** Every worker dies in this order's call. */
  poison?: boolean;
}

/** Where a worker with `STOP_AT` stops. */
export type Stop = 'in created' | 'after created' | 'in charge' | 'in settled' | 'at the end';

const { DATABASE_URL, NAME, OPTIONS = '{}', STOP_AT, STOP_BY } = process.env;
const released = Promise.withResolvers<void>();
process.on('SIGTERM', () => void sleep(500).then(released.resolve));

/** Freezes the process, or holds the attempt until a while after shutdown has begun. */
async function reach(stop: Stop): Promise<void> {
  if (stop !== STOP_AT) return;
  console.log('stopped');
  if (STOP_BY === 'freezing') process.kill(process.pid, 'SIGSTOP');
  else await released.promise;
}

@Injectable()
class Payments {
  constructor(
    private readonly phases: Phases,
    private readonly dataSource: DataSource,
  ) {}

  @Resumable('pay')
  async pay({ id, poison }: Order): Promise<object> {
    await this.phases.transaction('created', () => this.write(id, 'created'));
    await reach('after created');
    await this.phases.call('charge', async ({ key }) => {
      await this.write(id, 'charge');
      if (poison) process.kill(process.pid, 'SIGKILL');
      return key;
    });
    await this.phases.transaction('settled', () => this.write(id, 'settled'));
    await reach('at the end');
    return { answeredBy: NAME };
  }

  private async write(id: string, phase: 'created' | 'charge' | 'settled'): Promise<void> {
    const values = [id, `${phase} by ${NAME}`];
    await this.dataSource.query('INSERT INTO effects (key, what) VALUES ($1, $2)', values);
    await reach(`in ${phase}`);
  }
}

@Controller()
class PaymentsController {
  constructor(private readonly payments: Payments) {}

  @Post()
  @Idempotent()
  pay(@Body() order: Order): Promise<object> {
    return this.payments.pay(order);
  }
}

@Module({
  imports: [
    TypeOrmModule.forRoot({ type: 'postgres', url: DATABASE_URL }),
    IdempotencyModule.forRoot({
      ...(JSON.parse(OPTIONS) as Partial<IdempotencyOptions>),
      scope: () => 'account',
    }),
  ],
  controllers: [PaymentsController],
  providers: [Payments],
})
class WorkerModule {}

async function main(): Promise<void> {
  const app = await NestFactory.create(WorkerModule, { logger: ['warn', 'error'] });
  await app.enableShutdownHooks([], { useProcessExit: true }).listen(0, '127.0.0.1');
  console.log(await app.getUrl());
}

void main();
