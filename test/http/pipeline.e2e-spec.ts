import fastifyCompress from '@fastify/compress';
import { HttpException, StreamableFile } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import compression from 'compression';
import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { finalize, map } from 'rxjs';
import { PLATFORMS } from '../support/app';
import { until } from '../support/until';
import { expectReplay, useSuite } from './suite';

const TEXT = 'compressible '.repeat(1000);
const GZIP = { headers: { 'accept-encoding': 'gzip' } };

describe.each(PLATFORMS)('compression, CORS and an envelope on %s', (platform) => {
  const finished: string[] = [];
  const logged: unknown[] = [];
  const { intent } = useSuite({
    platform,
    nest: { logger: { log() {}, warn: (m) => logged.push(m), error: (m) => logged.push(m) } },
    async configure(app) {
      app.enableCors({ origin: true, exposedHeaders: ['X-Total'] });
      if (platform === 'express') app.use(compression());
      else await (app as NestFastifyApplication).register(fastifyCompress);
      app.useGlobalInterceptors({
        intercept(context, next) {
          const [request, response] = context.getArgs();
          response.header('X-Served-As', randomUUID());
          const wrap = (data) =>
            data instanceof StreamableFile ? data : { data, id: randomUUID() };
          const finish = () => finished.push(request.headers['x-intent']);
          return next.handle().pipe(map(wrap), finalize(finish));
        },
      });
    },
  });

  it('replays the first envelope, wrapped once', async () => {
    const replay = await expectReplay(intent());
    expect(replay.json).toEqual({ data: { run: 1 }, id: expect.any(String) });
  });

  it.each([
    ['JSON', '/returns', () => TEXT],
    ['a stream', '/returns', () => new StreamableFile(Readable.from([TEXT]), { type: 'text/csv' })],
    ['what @Res() sends', '/sends', ({ response }) => void response.send({ TEXT })],
    ['a decline', '/returns', () => Promise.reject(new HttpException(TEXT, 402))],
  ])('compresses %s for each client as it asks', async (_, path, behaviour) => {
    const order = intent(path, behaviour);
    const zipped = await expectReplay(order, GZIP);
    const plain = await order.send({ headers: { 'accept-encoding': 'identity' } });
    expect(zipped.headers['content-encoding']).toBe('gzip');
    expect(plain.headers['content-encoding']).toBeUndefined();
    expect(plain.text).toBe(zipped.text);
    expect(plain.text).toContain(TEXT);
    expect((await order.rows())[0].answer!.includes(TEXT)).toBe(true);
  });

  it('compresses an answer above the limit, whole', async () => {
    const parts = Array(400).fill(TEXT);
    const file = () => new StreamableFile(Readable.from(parts), { type: 'text/csv' });
    const reply = await intent('/returns', file).send(GZIP);
    expect([reply.headers['content-encoding'], reply.text.length]).toEqual(['gzip', 5_200_000]);
  });

  it('sets CORS, and what was set before the claim, afresh for each retry', async () => {
    const order = intent();
    const first = await order.send({ headers: { origin: 'https://a.example' } });
    const second = await order.send({ headers: { origin: 'https://b.example' } });
    expect(second.headers['access-control-allow-origin']).toBe('https://b.example');
    expect(second.headers['x-served-as']).not.toBe(first.headers['x-served-as']);
    expect(second.replayed).toBe(true);
  });

  it('lets another origin read its headers beside the application’s own', async () => {
    const [order, headers] = [intent(), { origin: 'https://a.example' }];
    for (const key of [order.key, order.key, null]) {
      const reply = await order.send({ key, headers });
      expect(reply.headers['access-control-expose-headers']).toBe(
        'X-Total, Idempotent-Replayed, Retry-After',
      );
    }
  });

  it('lets outer interceptors finish on a replay, and logs nothing', async () => {
    const order = intent();
    await expectReplay(order);
    await until(() => finished.filter((key) => key === order.key).length === 2);
    expect(logged).toEqual([]);
  });
});
