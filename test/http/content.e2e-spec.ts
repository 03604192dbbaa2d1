import { Controller, Post, Req } from '@nestjs/common';
import { Idempotent } from 'payonce';
import { PLATFORMS } from '../support/app';
import { perform } from './intent';
import { refusal, useSuite } from './suite';

@Controller()
class ImportsController {
  @Post('imports')
  @Idempotent({ required: false })
  add(@Req() request) {
    return perform(request);
  }
}

const CSV = { body: 'a,b', headers: { 'content-type': 'text/csv' } };

describe.each(PLATFORMS)('on %s', (platform) => {
  const { intent } = useSuite({
    platform,
    controllers: [ImportsController],
    configure(app) {
      const server = app.getHttpAdapter().getInstance();
      if (platform === 'fastify') server.addContentTypeParser('text/csv', (_, __, done) => done());
      app.useGlobalInterceptors({
        intercept(context, next) {
          const [request, response] = context.getArgs();
          response.header('Content-Language', request.headers['accept-language']);
          return next.handle();
        },
      });
    },
  });

  it('a body that no parser has read runs without a key, and is refused with one', async () => {
    const order = intent('/imports');
    expect(await order.send({ ...CSV, key: null })).toMatchObject({ status: 201 });
    expect(await order.send(CSV)).toMatchObject(refusal(415, 'body_unreadable'));
    expect(order.runs).toBe(1);
  });

  it.each(['de', 'en'])('a replay has the language of its body, %s', async (language) => {
    const order = intent('/passthrough', ({ response }) => {
      response.header('Content-Language', language);
    });
    await order.send({ headers: { 'accept-language': 'de' } });
    const replay = await order.send({ headers: { 'accept-language': 'fr' } });
    expect(replay).toMatchObject({ replayed: true, headers: { 'content-language': language } });
  });
});
