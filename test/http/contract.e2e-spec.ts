import { Body, Controller, Post, Put, Req, UseGuards } from '@nestjs/common';
import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { json } from 'node:stream/consumers';
import { Idempotent, Phases } from 'payonce';
import { PLATFORMS } from '../support/app';
import { Gate, perform } from './intent';
import { expectReplay, refusal, useSuite } from './suite';

const errors: string[] = [];
const logger = { log() {}, warn() {}, error: (message: unknown) => errors.push(String(message)) };

@Controller()
@Idempotent()
class ContractController {
  @Put('returns')
  put(@Req() request) {
    return perform(request);
  }

  @Post('guarded')
  @UseGuards({ canActivate: (context) => !context.getArgByIndex(0).headers['x-revoked'] })
  guarded(@Req() request) {
    return perform(request);
  }

  @Post('piped')
  piped(
    @Req() request,
    @Body({ transform: (body) => Object.assign(body, { at: Math.random() }) }) body,
  ) {
    perform(request);
    return body;
  }

  @Post('scoped')
  @Idempotent({ scope: async (request) => request.body.scope })
  scoped(@Req() request) {
    return perform(request);
  }
}

describe.each(PLATFORMS)('the HTTP contract on %s', (platform) => {
  const suite = useSuite({
    platform,
    controllers: [ContractController],
    nest: { logger },
    configure(app) {
      // Fastify itself refuses a type that it has no parser for.
      const server = app.getHttpAdapter().getInstance();
      server.addContentTypeParser?.('application/xml', (_request, _body, done) => done(null));
    },
  });
  const { intent } = suite;
  const countKeys = () => suite.app.dataSource.query('SELECT count(*) FROM idempotency_keys');

  async function expectRefused(variation, expected, path?: string) {
    const order = intent(path);
    const before = await countKeys();
    const reply = await order.send(variation);
    expect(reply).toMatchObject(expected);
    expect(order.runs).toBe(0);
    expect(await countKeys()).toEqual(before);
    return reply;
  }

  describe('keys', () => {
    it('refuses a request without a key, in the shape of Nest’s errors', async () => {
      const reply = await expectRefused({ key: null }, { status: 400 });
      expect(reply.json).toEqual({
        statusCode: 400,
        error: 'Bad Request',
        message: expect.stringContaining('the Idempotency-Key header'),
        code: 'idempotency_key_missing',
      });
    });

    it.each([
      ['is empty', ''],
      ['has 7 characters', 'k'.repeat(7)],
      ['has 7 characters inside its quotes', `"${'k'.repeat(7)}"`],
      ['has 256 characters', 'k'.repeat(256)],
      ['has 4 KB', 'k'.repeat(4096)],
      ['is not ASCII', 'schlüssel-1'],
      ['holds a tab', 'left\tright'],
      ['lacks its closing quote', '"unfinished-key'],
    ])('refuses a key that %s', (_, key) => expectRefused({ key }, refusal(400, 'key_invalid')));

    it.each([
      ['8 characters', 'k'.repeat(8)],
      ['255 characters', 'k'.repeat(255)],
      ['255 escaped characters', `"${'\\"'.repeat(255)}"`],
      ['what means something in SQL or an array', `a'); --{"b",NULL}\\ $1 %`],
    ])('accepts a key of %s', (_, key) => expectReplay(intent(), { key }));

    it('refuses a key that is sent twice', async () => {
      const order = intent();
      const headers = { 'x-intent': order.key, 'idempotency-key': [order.key, order.key] };
      const request = httpRequest(`${suite.app.url}/returns`, { method: 'POST', headers }).end();
      const [response] = await once(request, 'response');
      expect(await json(response)).toMatchObject({ code: 'idempotency_key_invalid' });
      expect(order.runs).toBe(0);
    });

    it('takes a quoted key and a bare one for the same, and two cases for two', async () => {
      const order = intent();
      await order.send({ key: 'order-abc' });
      expect(await order.send({ key: '"order-abc"' })).toMatchObject({ replayed: true });
      expect(await order.send({ key: 'ORDER-ABC' })).toMatchObject({ json: { run: 2 } });
    });
  });

  describe('scopes', () => {
    it('keeps two accounts with one key and one body apart', async () => {
      const order = intent();
      const as = (account) => order.send({ json: { a: 1 }, headers: { 'x-account': account } });
      const replies = [await as('ann'), await as('bob'), await as('ann'), await as('bob')];
      expect(replies.map(({ json }) => json!.run)).toEqual([1, 2, 1, 2]);
    });

    it.each([
      ['is undefined', undefined],
      ['is null', null],
      ['is empty', ''],
      ['is of type object', { id: 1 }],
      ['is of type boolean', true],
      ['is not an exact whole number', 2 ** 53],
      ['has over 255 characters', 's'.repeat(256)],
      ['is not valid text', 'a\0b'],
      ['is not valid text', '\ud800'],
    ])('refuses a scope that %s, and logs the cause', async (cause, scope) => {
      errors.length = 0;
      await expectRefused({ json: { scope } }, refusal(500, 'scope_invalid'), '/scoped');
      expect(errors).toEqual([expect.stringContaining(`"scope" of an operation ${cause}`)]);
    });

    it.each([
      ['the number 0', 0],
      ['255 characters of three bytes', '€'.repeat(255)],
      ['the word NULL', 'NULL'],
    ])('accepts a scope of %s', async (_, scope) => {
      const order = intent('/scoped');
      await expectReplay(order, { json: { scope } });
      expect(await order.rows()).toMatchObject([{ scope: String(scope) }]);
    });

    it('authorises a replay like any request', async () => {
      const order = intent('/guarded');
      await order.send();
      const reply = await order.send({ headers: { 'x-revoked': 'yes' } });
      expect(reply).toMatchObject({ status: 403, replayed: false });
      expect(await order.send()).toMatchObject({ status: 201, replayed: true });
    });
  });

  describe('fingerprints', () => {
    const text = (body: string, type = 'application/json') => ({
      body,
      headers: { 'content-type': type },
    });
    const form = (body: string) => text(body, 'application/x-www-form-urlencoded');
    const nested = (depth: number) => text('['.repeat(depth) + ']'.repeat(depth));

    it.each([
      [
        'JSON in another order and spelling',
        text('{"a":1,"b":{"c":2,"d":3}}'),
        text('{ "b": { "d": 3, "c": 2 }, "\\u0061": 1.0 }'),
      ],
      ['a form in another order', form('a=1&b=x+y'), form('b=x%20y&a=1')],
      ['a query in another order', { path: '/returns?a=1&b=2' }, { path: '/returns?b=2&a=1' }],
      ['no body at all', {}, {}],
      ['other headers', { headers: { 'user-agent': 'a' } }, { headers: { 'user-agent': 'b' } }],
      ['a body that is nested 200 deep', nested(200), nested(200)],
    ])('replays %s', async (_, first, second) => {
      const order = intent();
      await order.send(first);
      expect(await order.send(second)).toMatchObject({ replayed: true, json: { run: 1 } });
    });

    it.each([
      ['amount', { json: { amount: 1 } }, { json: { amount: 2 } }],
      ['type of value', { json: { amount: 1 } }, { json: { amount: '1' } }],
      ['order in a list', { json: [1, 2] }, { json: [2, 1] }],
      ['path', { path: '/returns/1' }, { path: '/returns/2' }],
      ['query', { path: '/returns?account=A' }, { path: '/returns?account=B' }],
      ['order of one parameter', { path: '/returns?a=1&a=2' }, { path: '/returns?a=2&a=1' }],
      ['byte in the query', { path: '/returns?a=%E4' }, { path: '/returns?a=%F6' }],
      ['method', {}, { method: 'PUT' }],
    ])('refuses the key with another %s, and keeps the answer', async (_, first, second) => {
      const order = intent();
      await order.send(first);
      expect(await order.send(second)).toMatchObject(refusal(422, 'key_reused'));
      expect(await order.send(first)).toMatchObject({ replayed: true });
      expect(order.runs).toBe(1);
    });

    it('replays although a pipe changes the body', () =>
      expectReplay(intent('/piped'), { json: { amount: 1 } }));

    it('refuses a body that no parser has read', () =>
      expectRefused(text('<pay/>', 'application/xml'), refusal(415, 'body_unreadable')));

    it.each([201, 40_000])('refuses a body that is nested %i deep', async (depth) => {
      const reply = await expectRefused(nested(depth), refusal(415, 'body_unreadable'));
      expect(reply.json!.message).toContain('nested more than 200 deep');
    });
  });

  describe('an existing key', () => {
    it('answers 409 while the lease lives, but 422 to another request', async () => {
      const gate = new Gate();
      const order = intent('/returns', () => gate.opened);
      const first = order.send();
      await order.started();
      const [same, other] = [await order.send(), await order.send({ json: { other: true } })];
      gate.open();
      expect(same).toMatchObject(refusal(409, 'key_in_use'));
      expect(same.headers['retry-after']).toBe('1');
      expect(other).toMatchObject(refusal(422, 'key_reused'));
      expect(other.headers['retry-after']).toBeUndefined();
      expect(await first).toMatchObject({ status: 201 });
      expect(order.runs).toBe(1);
    });

    it('runs once for twenty requests at once', async () => {
      const order = intent();
      const replies = await Promise.all(Array.from({ length: 20 }, () => order.send()));
      const firsts = replies.filter(({ status, replayed }) => status !== 409 && !replayed);
      expect(firsts).toMatchObject([{ status: 201 }]);
      expect(order.runs).toBe(1);
    });

    it('has saved the answer by the time the client sees it', async () => {
      const order = intent();
      await order.start();
      expect(await order.rows()).toMatchObject([{ state: 'completed' }]);
    });

    it('takes over the key of a dead instance only once its lease has lapsed', async () => {
      const order = intent();
      await order.send();
      const leaveLease = (left: string) =>
        suite.app.dataSource.query(
          `UPDATE idempotency_keys SET state = 'open', answer = NULL, lease_until = now() + $2
           WHERE key = $1`,
          [order.key, left],
        );
      await leaveLease('1 hour');
      expect(await order.send()).toMatchObject(refusal(409, 'key_in_use'));
      await leaveLease('-1 second');
      expect(await order.send({ json: { other: true } })).toMatchObject(refusal(422, 'key_reused'));
      expect(await order.send()).toMatchObject({ replayed: false, json: { run: 2 } });
      expect(await order.send()).toMatchObject({ replayed: true, json: { run: 2 } });
    });
  });

  it('answers 503 when a call was sent and has no verdict, whatever the handler returns', async () => {
    const charge = () => Promise.reject(new Error('socket hang up'));
    const order = intent('/returns', () =>
      suite.app.nest
        .get(Phases)
        .call('charge', charge)
        .catch(() => ({ status: 'failed' })),
    );
    const reply = await order.send();
    expect(reply).toMatchObject(refusal(503, 'outcome_unknown'));
    expect(reply.headers['retry-after']).toBe('1');
  });

  it('answers 503, and runs nothing, while the store fails', async () => {
    const { dataSource } = suite.app;
    const order = intent();
    await dataSource.query('ALTER TABLE idempotency_keys RENAME TO away');
    const reply = await order.send();
    await dataSource.query('ALTER TABLE away RENAME TO idempotency_keys');
    expect(reply).toMatchObject(refusal(503, 'store_unavailable'));
    expect(reply.headers['retry-after']).toBe('1');
    expect(reply.text).not.toContain('idempotency_keys');
    expect(await order.send()).toMatchObject({ status: 201, json: { run: 1 } });
  });

  it('gives RFC 9457 to a request that accepts it', async () => {
    const headers = { accept: 'application/json, application/problem+json' };
    const reply = await intent().send({ key: null, headers });
    expect(reply.headers['content-type']).toMatch(/^application\/problem\+json/);
    expect(reply.json).toEqual({
      type: 'about:blank',
      title: 'Bad Request',
      status: 400,
      detail: expect.stringContaining('needs an idempotency key'),
      code: 'idempotency_key_missing',
      error: 'Bad Request',
    });
  });
});
