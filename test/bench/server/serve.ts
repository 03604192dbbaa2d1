import { type INestApplication, Module, type ModuleMetadata } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Payment, Payments } from './payments';
import { ProbeController } from './probe.controller';

/** Every contender gets as many connections as TypeORM's default pool and PayOnce's make together. */
const CONNECTIONS = 12;
const BODY_LIMIT = 8 * 1024 * 1024;

/** What a contender adds to the application. */
export interface ContenderSetup extends ModuleMetadata {
  /** How many database connections it opens outside the application's pool. */
  ownConnections?: number;
  /** Runs before the application listens. */
  configure?: (app: INestApplication) => unknown;
}

@Module({})
class ContenderModule {}

/** Serves on `PLATFORM` with the database at `DATABASE_URL`, and prints the address. */
export async function serve(setup: ContenderSetup): Promise<void> {
  const { imports = [], controllers = [], providers = [], ownConnections = 0, configure } = setup;
  const typeorm = TypeOrmModule.forRoot({
    type: 'postgres',
    url: process.env.DATABASE_URL,
    entities: [Payment],
    synchronize: true,
    poolSize: CONNECTIONS - ownConnections,
    // A pool that closed its connections while the others had their turn would start cold.
    extra: { idleTimeoutMillis: 0 },
  });
  const adapter =
    process.env.PLATFORM === 'fastify'
      ? new FastifyAdapter({ bodyLimit: BODY_LIMIT })
      : new ExpressAdapter().useBodyParser('json', false, { limit: BODY_LIMIT });
  const root = {
    module: ContenderModule,
    imports: [typeorm, ...imports],
    controllers: [...controllers, ProbeController],
    providers: [...providers, Payments],
  };
  const app = await NestFactory.create(root, adapter, { logger: ['error', 'warn'] });
  await configure?.(app);
  await app.listen(0, '127.0.0.1');
  console.log(await app.getUrl());
}
