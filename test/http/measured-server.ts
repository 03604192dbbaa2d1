// An application in a process of its own, which reports the memory and the time that it has used.
import { Controller, Get, Post, Query, StreamableFile } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter, type NestExpressApplication } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Readable } from 'node:stream';
import { IdempotencyModule, Idempotent } from 'payonce';

const { DATABASE_URL, PLATFORM } = process.env;
const BODY_LIMIT = 8 * 2 ** 20;
const PIECE = Buffer.alloc(2 ** 16, 'x');

@Controller()
@Idempotent()
class MeasuredController {
  @Get('usage')
  usage(): { peakMiB: number; cpuSeconds: number } {
    const { maxRSS, userCPUTime } = process.resourceUsage();
    return { peakMiB: maxRSS / 1024, cpuSeconds: userCPUTime / 1e6 };
  }

  @Post('answer')
  answer(@Query('mib') mib = '0'): StreamableFile {
    const pieces = Array<Buffer>(Number(mib) * 16).fill(PIECE);
    return new StreamableFile(Readable.from(pieces, { objectMode: false }));
  }
}

async function main(): Promise<void> {
  const imports = [
    TypeOrmModule.forRoot({ type: 'postgres', url: DATABASE_URL }),
    IdempotencyModule.forRoot({ scope: () => 'account' }),
  ];
  const onFastify = PLATFORM === 'fastify';
  const app = await NestFactory.create<NestExpressApplication>(
    { module: class AppModule {}, imports, controllers: [MeasuredController] },
    onFastify ? new FastifyAdapter({ bodyLimit: BODY_LIMIT }) : new ExpressAdapter(),
    { logger: ['error'] },
  );
  if (!onFastify) app.useBodyParser('json', { limit: BODY_LIMIT });
  await app.listen(0, '127.0.0.1');
  console.log(await app.getUrl());
}

void main();
