import {
  ClassSerializerInterceptor,
  Controller,
  Header,
  HttpCode,
  Post,
  Redirect,
  Req,
  StreamableFile,
} from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { Exclude } from 'class-transformer';
import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Idempotent } from 'payonce';
import { of } from 'rxjs';
import { PLATFORMS } from '../support/app';
import { perform } from './intent';
import { expectReplay, refusal, useSuite } from './suite';

const LIMIT = 4 * 1024 * 1024;

class Card {
  last4 = '4242';
  @Exclude()
  number = '4242424242424242';
}

@Controller()
@Idempotent()
class AnswersController {
  @Post('no-content')
  @HttpCode(204)
  noContent(@Req() request) {
    perform(request);
  }

  @Post('redirect')
  @Redirect('/fallback', 303)
  redirect(@Req() request) {
    return perform(request);
  }

  @Post('csv')
  @Header('Content-Type', 'text/csv')
  csv(@Req() request) {
    return perform(request);
  }

  @Post('small')
  @Idempotent({ maxAnswerBytes: 1000 })
  small(@Req() request) {
    return perform(request);
  }
}

async function* slowly(...parts: (Buffer | string | Error)[]) {
  for (const part of parts) {
    await nextTurn();
    if (part instanceof Error) throw part;
    yield part;
  }
}
const streamOf = (...parts) => Readable.from(slowly(...parts), { objectMode: false });
const fileOf = (...parts) => new StreamableFile(streamOf(...parts), { type: 'application/pdf' });
const piecesOf = (bytes: Buffer, size: number) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    bytes.subarray(i * size, (i + 1) * size),
  );

describe.each(PLATFORMS)('answers on %s', (platform) => {
  const { intent } = useSuite({
    platform,
    controllers: [AnswersController],
    providers: [{ provide: APP_INTERCEPTOR, useClass: ClassSerializerInterceptor }],
  });

  describe('returned', () => {
    it.each(
      [0, false, null, undefined, '', 'text', [], { text: 'nul \0, € and 😀' }].map((v) => [v]),
    )('replays %j', async (value) => {
      const replay = await expectReplay(intent('/returns', () => value));
      expect(replay.status).toBe(201);
    });

    it('replays the last value of an observable', async () => {
      const replay = await expectReplay(intent('/returns', () => of({ n: 1 }, { n: 2 })));
      expect(replay.json).toEqual({ n: 2 });
    });

    it('replays 204', async () => {
      expect(await expectReplay(intent('/no-content'))).toMatchObject({ status: 204, text: '' });
    });

    it('replays a redirect to where the handler sent it', async () => {
      const replay = await expectReplay(intent('/redirect', () => ({ url: '/receipts/1' })));
      expect(replay).toMatchObject({ status: 303, headers: { location: '/receipts/1' } });
    });

    it('replays text under the route’s own Content-Type', async () => {
      const replay = await expectReplay(intent('/csv', () => 'a,b\n1,2\n'));
      expect(replay.headers['content-type']).toMatch(/^text\/csv/);
    });

    it('keeps an excluded field out of the replay and out of the row', async () => {
      const order = intent('/returns', () => new Card());
      expect((await expectReplay(order)).json).toEqual({ last4: '4242' });
      const [{ answer }] = await order.rows();
      expect(answer!.includes('last4')).toBe(true);
      expect(answer!.includes(new Card().number)).toBe(false);
    });
  });

  describe('headers', () => {
    it('replays Location, ETag and lists, but no cookie and no request id', async () => {
      const order = intent('/passthrough', ({ response }) => {
        response.status(202).header('Location', '/payments/1').header('ETag', '"v1"');
        response.header('Link', ['</a>', '</b>']).header('X-Request-Id', 'first');
        response.header('Set-Cookie', 'session=secret');
        return { id: 1 };
      });
      const [first, second] = [await order.send(), await order.send()];
      const kept = { location: '/payments/1', etag: '"v1"', link: '</a>, </b>' };
      expect(first.headers).toMatchObject({ ...kept, 'set-cookie': 'session=secret' });
      expect(second).toMatchObject({ status: 202, replayed: true, headers: kept });
      expect(second.headers).not.toHaveProperty('set-cookie');
      expect(second.headers).not.toHaveProperty('x-request-id');
      expect((await order.rows())[0].answer!.includes('secret')).toBe(false);
    });
  });

  describe('sent through @Res()', () => {
    const nodeOf = (response) => response.raw ?? response;
    const bytes = randomBytes(300);

    it('replays JSON', async () => {
      const order = intent('/sends', ({ response }) => void response.status(200).send({ id: 1 }));
      expect(await expectReplay(order)).toMatchObject({ status: 200, json: { id: 1 } });
    });

    it('replays bytes', async () => {
      const order = intent('/sends', ({ response }) => void response.send(bytes));
      expect((await expectReplay(order)).bytes).toEqual(bytes);
    });

    it('replays a redirect', async () => {
      const order = intent('/sends', ({ response }) => void response.status(302).redirect('/a'));
      expect(await expectReplay(order)).toMatchObject({ status: 302, headers: { location: '/a' } });
    });

    it('replays what was sent before the handler threw', async () => {
      const order = intent('/sends', ({ response }) => {
        response.send({ id: 1 });
        throw new Error('The receipt was not mailed.');
      });
      expect(await expectReplay(order)).toMatchObject({ status: 201, json: { id: 1 } });
    });

    it('replays what a handler sends although it asked for passthrough', async () => {
      const order = intent('/passthrough', ({ response }) => void response.send({ id: 1 }));
      expect(await expectReplay(order)).toMatchObject({ status: 201, json: { id: 1 } });
    });

    it.each(['/sends', '/passthrough'])('replays writes to Node’s response in %s', async (path) => {
      const order = intent(path, async ({ response }) => {
        const raw = nodeOf(response).writeHead(200, { 'Content-Type': 'text/x-log', 'X-Id': '1' });
        raw.flushHeaders();
        await new Promise((resolve) => raw.write('61', 'hex', resolve));
        raw.write(new Uint8Array([98]));
        await new Promise((resolve) => raw.end('c', resolve));
      });
      const replay = await expectReplay(order);
      expect(replay).toMatchObject({ status: 200, text: 'abc', headers: { 'x-id': '1' } });
    });

    it('replays a response that the handler begins, and ends after it has returned', async () => {
      const order = intent('/sends', ({ response }) => {
        streamOf('a', 'b', 'c').pipe(nodeOf(response).writeHead(200, ['Content-Type', 'text/x']));
      });
      expect(await expectReplay(order)).toMatchObject({ status: 200, text: 'abc' });
    });

    it('does not save the half that was written before the handler threw', async () => {
      const order = intent('/sends', ({ run, response }) => {
        nodeOf(response).write('half');
        if (run === 1) throw new Error('The rest is missing.');
        nodeOf(response).end(' and half');
      });
      expect(await order.send()).toMatchObject({ status: 500, json: { statusCode: 500 } });
      expect(await order.send()).toMatchObject({ status: 201, text: 'half and half' });
    });

    if (platform === 'fastify') {
      it('replays a web Response', async () => {
        const web = () => new Response('abc', { status: 202, headers: { 'x-id': '1' } });
        const replay = await expectReplay(intent('/sends', (c) => void c.response.send(web())));
        expect(replay).toMatchObject({ status: 202, text: 'abc', headers: { 'x-id': '1' } });
      });
    } else {
      it('replays a file', async () => {
        const order = intent('/sends', ({ response }) => response.sendFile(__filename));
        expect((await expectReplay(order)).text).toContain('replays a file');
      });
    }
  });

  describe('streams', () => {
    it('replays a stream byte for byte', async () => {
      const bytes = randomBytes(300_000);
      const order = intent('/returns', () => fileOf(...piecesOf(bytes, 20_000)));
      const replay = await expectReplay(order);
      expect(replay.bytes.equals(bytes)).toBe(true);
      expect(replay.headers['content-type']).toBe('application/pdf');
    });

    it('replays an empty stream', () => expectReplay(intent('/returns', () => fileOf())));

    it.each([[[]], [['half']]])('answers 410 after a stream that broke after %j', async (parts) => {
      const order = intent('/returns', () => fileOf(...parts, new Error('The disk failed.')));
      const first = await order.send();
      expect(first.status).toBeGreaterThanOrEqual(400);
      expect(first.text).not.toContain('half');
      expect(await order.retry()).toMatchObject(refusal(410, 'answer_not_kept'));
      expect(order.runs).toBe(1);
    });

    it('answers 410 after a stream that broke past the limit', async () => {
      const order = intent('/small', () =>
        fileOf(randomBytes(2000), new Error('The disk failed.')),
      );
      await order.send().catch(() => undefined);
      expect(await order.retry()).toMatchObject(refusal(410, 'answer_not_kept'));
      expect(order.runs).toBe(1);
    });
  });

  describe.each([
    ['a value', '/returns', LIMIT, (text) => text],
    ['a stream', '/returns', LIMIT, (text) => fileOf(...piecesOf(Buffer.from(text), 65_536))],
    ['a value under maxAnswerBytes', '/small', 1000, (text) => text],
    ['a stream under maxAnswerBytes', '/small', 1000, (text) => fileOf(...text.match(/.{1,99}/g))],
  ])('the size of %s', (_, path, limit, answerOf) => {
    const textOf = (length: number) => randomBytes(length).toString('hex').slice(0, length);

    it('is kept at the limit', async () => {
      const replay = await expectReplay(intent(path, () => answerOf(textOf(limit))));
      expect(replay.bytes.length).toBe(limit);
    });

    it.each([1, limit])('is sent whole %i bytes past it, and the retry gets 410', async (more) => {
      const text = textOf(limit + more);
      const order = intent(path, () => answerOf(text));
      const first = await order.send();
      expect([first.status, first.text === text]).toEqual([201, true]);
      expect(await order.send()).toMatchObject(refusal(410, 'answer_not_kept'));
      expect(await order.send({ json: { other: 1 } })).toMatchObject(refusal(422, 'key_reused'));
      expect(order.runs).toBe(1);
    });
  });
});
