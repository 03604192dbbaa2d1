import multipart from '@fastify/multipart';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { once } from 'node:events';
import { connect } from 'node:http2';
import { json } from 'node:stream/consumers';
import type { Intent } from './intent';
import { useSuite } from './suite';

describe('HTTP/2 on Fastify, where a body needs no length', () => {
  const suite = useSuite({
    adapter: new FastifyAdapter({ http2: true }),
    configure: (app) => (app as NestFastifyApplication).register(multipart),
  });

  async function send({ key }: Intent, type?: string, body?: string) {
    const session = connect(suite.app.url);
    const head = { ':method': 'POST', ':path': '/returns', 'content-type': type };
    const request = session.request({ ...head, 'idempotency-key': key, 'x-intent': key }).end(body);
    const [headers] = await once(request, 'response');
    const answer = await json(request);
    session.destroy();
    return { status: headers[':status'], replayed: 'idempotent-replayed' in headers, answer };
  }

  it.each([
    ['no body', []],
    ['JSON', ['application/json', '{"amount":1}']],
  ])('replays a request with %s', async (_, request) => {
    const order = suite.intent();
    const first = { status: 201, replayed: false, answer: { run: 1 } };
    expect(await send(order, ...request)).toEqual(first);
    expect(await send(order, ...request)).toEqual({ ...first, replayed: true });
    expect(await send(order, 'application/json', '{"amount":2}')).toMatchObject({ status: 422 });
  });

  it('refuses an upload that no parser has read', async () => {
    const order = suite.intent();
    const form = '--b\r\nContent-Disposition: form-data; name="amount"\r\n\r\n1\r\n--b--\r\n';
    const reply = await send(order, 'multipart/form-data; boundary=b', form);
    expect([reply.status, order.runs]).toEqual([415, 0]);
  });
});
