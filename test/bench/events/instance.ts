import { type INestApplicationContext, Module, type Provider } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { TypeOrmModule } from '@nestjs/typeorm';
import { IdempotencyModule, OutboxModule, type OutboxOptions } from 'payonce';

/** An application without a server, which closes on disposal. */
export type Instance = Pick<INestApplicationContext, 'get'> & AsyncDisposable;

/** Starts an application with an outbox, and otherwise default options. */
export async function startInstance(
  url: string,
  outbox: OutboxOptions,
  providers: Provider[] = [],
): Promise<Instance> {
  @Module({
    imports: [
      TypeOrmModule.forRoot({ type: 'postgres', url }),
      IdempotencyModule.forRoot({ scope: () => 'bench' }),
      OutboxModule.forRoot(outbox),
    ],
    providers,
  })
  class BenchModule {}
  const app = await NestFactory.createApplicationContext(BenchModule, { logger: false });
  return { get: app.get.bind(app), [Symbol.asyncDispose]: () => app.close() };
}
