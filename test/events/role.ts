// One of the three processes that the kill test runs: ROLE is producer, relay or consumer.
import { Controller, type INestApplicationContext, Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ClientProxyFactory, EventPattern, Payload } from '@nestjs/microservices';
import { TypeOrmModule } from '@nestjs/typeorm';
import {
  Deduplicated,
  IdempotencyModule,
  Outbox,
  type OutboxMessage,
  OutboxModule,
  type OutboxOptions,
} from 'payonce';
import { DataSource } from 'typeorm';
import { type Channel, consumerOf, transportOf } from './transports';

const WRITERS = 4;
const channel = JSON.parse(process.env.CHANNEL!) as Channel;

@Controller()
class Consumer {
  constructor(private readonly dataSource: DataSource) {}

  @EventPattern(channel.name)
  @Deduplicated({ consumer: 'ledger', id: (message: OutboxMessage) => message.id })
  async book(@Payload() { key, payload }: OutboxMessage<number>): Promise<void> {
    await this.dataSource.query('INSERT INTO bookings (key, turn) VALUES ($1, $2)', [key, payload]);
  }
}

function moduleWith(outbox: OutboxOptions, controllers: Type[] = []): Type {
  @Module({
    imports: [
      TypeOrmModule.forRoot({ type: 'postgres', url: process.env.DATABASE_URL }),
      IdempotencyModule.forRoot({ scope: () => 'test' }),
      OutboxModule.forRoot(outbox),
    ],
    controllers,
  })
  class RoleModule {}
  return RoleModule;
}

/** Counts each account down to nothing, with one message for each step. */
async function produce(app: INestApplicationContext): Promise<void> {
  const step = (): Promise<boolean> =>
    app.get(DataSource).transaction(async (manager) => {
      const [[account]] = await manager.query<[{ key: string; turn: number }[]]>(
        `UPDATE accounts SET turn = turn + 1 WHERE turn < turns AND key = (
          SELECT key FROM accounts WHERE turn < turns ORDER BY random() LIMIT 1 FOR UPDATE SKIP LOCKED)
        RETURNING key, turn`,
      );
      if (!account) return false;
      await app.get(Outbox).add({ topic: channel.name, key: account.key, payload: account.turn });
      return true;
    });
  const write = async (): Promise<void> => {
    while (await step());
  };
  await Promise.all(Array.from({ length: WRITERS }, write));
}

async function main(role?: string): Promise<void> {
  const quiet = { logger: ['error' as const] };
  if (role === 'consumer') {
    const options = { ...consumerOf(channel), ...quiet };
    const consumer = moduleWith({}, [Consumer]);
    await (await NestFactory.createMicroservice<object>(consumer, options)).listen();
  } else if (role === 'relay') {
    const publish = ClientProxyFactory.create(transportOf(channel));
    await NestFactory.createApplicationContext(moduleWith({ publish, leaseMs: 1500 }), quiet);
  } else {
    void produce(await NestFactory.createApplicationContext(moduleWith({ relay: false }), quiet));
  }
  console.log('ready');
  // The relay's timers keep no process alive, and the test ends this one.
  setTimeout(() => process.exit(1), 900_000);
}

void main(process.env.ROLE);
