// A process whose handler kills it on one message.
import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { TypeOrmModule } from '@nestjs/typeorm';
import { IdempotencyModule, OnOutboxMessage, type OutboxMessage, OutboxModule } from 'payonce';
import { DataSource } from 'typeorm';

@Injectable()
class Handler {
  constructor(private readonly dataSource: DataSource) {}

  @OnOutboxMessage('paid', { consumer: 'wallet' })
  async credit({ payload }: OutboxMessage<string>): Promise<void> {
    await this.dataSource.query('INSERT INTO effects (name) VALUES ($1)', [payload]);
    if (payload === 'fatal') process.kill(process.pid, 'SIGKILL');
  }
}

const QUICK = { intervalMs: 20, leaseMs: 500, minDelayMs: 5, maxDelayMs: 20 };

@Module({
  imports: [
    TypeOrmModule.forRoot({ type: 'postgres', url: process.env.DATABASE_URL }),
    IdempotencyModule.forRoot({ scope: () => 'test' }),
    OutboxModule.forRoot({ ...QUICK, maxAttempts: 1 }),
  ],
  providers: [Handler],
})
class FatalModule {}

console.log('ready');
void NestFactory.createApplicationContext(FatalModule, { logger: false });
// The relay's timers keep no process alive, and the test ends this one.
setTimeout(() => process.exit(1), 120_000);
