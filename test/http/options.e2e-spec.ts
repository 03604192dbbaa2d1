import {
  Controller,
  Delete,
  Get,
  Head,
  Options,
  Patch,
  Post,
  Req,
  Scope,
  UseInterceptors,
} from '@nestjs/common';
import { IdempotencyInterceptor, Idempotent } from 'payonce';
import { PLATFORMS } from '../support/app';
import { until } from '../support/until';
import { Gate, perform } from './intent';
import { expectReplay, refusal, useSuite } from './suite';

/** Adds a route with these decorators to a controller. */
function route(controller, name: string, ...decorators: MethodDecorator[]) {
  const descriptor = { value: (request) => perform(request) };
  Object.defineProperty(controller.prototype, name, descriptor);
  Req()(controller.prototype, name, 0);
  for (const decorate of decorators) decorate(controller.prototype, name, descriptor);
}

@Controller()
class Single {}
for (const [name, options] of Object.entries({
  optional: { required: false },
  paypal: { header: 'PayPal-Request-Id' },
  'in-body': { key: (request) => request.body?.reference },
  picked: { fingerprint: async (request) => request.body.amount },
  waits: { waitMs: 30_000 },
  'waits-briefly': { waitMs: 50 },
  brief: { retentionMs: 300 },
})) {
  route(Single, name, Post([name, `${name}/:id`]), Idempotent(options));
}
route(Single, 'bare', Post('bare'));
route(Single, 'interceptor', Post('interceptor'), UseInterceptors(IdempotencyInterceptor));

@Controller('whole')
@Idempotent({ scope: () => 'controller', header: 'X-Key' })
class Whole {}
for (const [name, Method] of Object.entries({ Get, Options, Post, Patch, Delete })) {
  route(Whole, name, Method());
}
route(Whole, 'head', Head('head'));
route(Whole, 'own', Post('own'), Idempotent({ scope: () => 'handler' }));

@Controller({ path: 'per-request', scope: Scope.REQUEST })
class PerRequest {}
route(PerRequest, 'post', Post(), Idempotent());

class Base {}
route(Base, 'post', Post());

@Controller('covered')
@Idempotent()
class Covered extends Base {}

@Controller('uncovered')
class Uncovered extends Base {}

describe.each(PLATFORMS)('options on %s', (platform) => {
  const suite = useSuite({
    platform,
    idempotency: { minKeyLength: 12 },
    controllers: [Single, Whole, PerRequest, Covered, Uncovered],
  });
  const { intent } = suite;

  describe('where the decorator stands', () => {
    it.each(['POST', 'PATCH', 'DELETE'])('covers %s on a controller', async (method) => {
      const order = intent('/whole');
      await expectReplay(order, { method, headers: { 'x-key': order.key } });
    });

    it.each([
      ['GET', '/whole'],
      ['HEAD', '/whole/head'],
      ['OPTIONS', '/whole'],
      ['POST', '/bare'],
      ['POST', '/uncovered'],
    ])('leaves %s %s alone', async (method, path) => {
      const order = intent(path);
      await order.send({ method, key: null });
      await order.send({ method, headers: { 'x-key': order.key } });
      expect([order.runs, await order.rows()]).toEqual([2, []]);
    });

    it.each([
      ['an inherited route', '/covered'],
      ['a request-scoped controller', '/per-request'],
      ['a route with the bare interceptor', '/interceptor'],
    ])('covers %s', (_, path) => expectReplay(intent(path)));

    it.each([
      ['/returns', 'account', {}],
      ['/whole', 'controller', { key: null }],
      ['/whole/own', 'handler', { key: null }],
    ])('lets handler beat controller beat module at %s', async (path, scope, variation) => {
      const order = intent(path);
      await expectReplay(order, { ...variation, headers: { 'x-key': order.key } });
      expect(await order.rows()).toMatchObject([{ scope }]);
    });
  });

  it('required: false runs each request without a key, and still honours and checks a key', async () => {
    const order = intent('/optional');
    expect(await order.send({ key: null })).toMatchObject({ json: { run: 1 } });
    expect(await order.send({ key: null })).toMatchObject({ json: { run: 2 } });
    expect(await order.send({ key: 'short' })).toMatchObject(refusal(400, 'key_invalid'));
    await expectReplay(intent('/optional'));
  });

  it('header names the only header that counts', async () => {
    const order = intent('/paypal');
    const missing = await order.send();
    expect(missing).toMatchObject(refusal(400, 'key_missing'));
    expect(missing.json!.message).toContain('the PayPal-Request-Id header');
    await expectReplay(order, { headers: { 'paypal-request-id': order.key } });
  });

  it('key reads it from the body, under the same rules', async () => {
    const order = intent('/in-body');
    expect(await order.send({ json: {} })).toMatchObject(refusal(400, 'key_missing'));
    for (const reference of [123456789012, [order.key], 'short', `${order.key}\0`]) {
      expect(await order.send({ json: { reference } })).toMatchObject(refusal(400, 'key_invalid'));
    }
    await expectReplay(order, { key: null, json: { reference: order.key } });
  });

  it('minKeyLength is the shortest key', async () => {
    expect(await intent().send({ key: 'k'.repeat(11) })).toMatchObject(refusal(400, 'key_invalid'));
    await expectReplay(intent(), { key: 'k'.repeat(12) });
  });

  it('fingerprint replaces query and body, but not the path', async () => {
    const order = intent('/picked');
    await order.send({ json: { amount: 1, sentAt: 1 } });
    const later = { path: '/picked?try=2', json: { amount: 1, sentAt: 2 } };
    expect(await order.send(later)).toMatchObject({ replayed: true });
    for (const other of [{ json: { amount: 2 } }, { path: '/picked/2', json: { amount: 1 } }]) {
      expect(await order.send(other)).toMatchObject(refusal(422, 'key_reused'));
    }
  });

  it('waitMs gives concurrent duplicates the answer', async () => {
    const gate = new Gate();
    const order = intent('/waits', () => gate.opened.then(() => ({ id: 1 })));
    const first = order.send();
    await order.started();
    const duplicates = Promise.all([order.send(), order.send()]);
    // Another request is refused at once, and has come in behind the duplicates.
    expect(await order.send({ json: { other: 1 } })).toMatchObject(refusal(422, 'key_reused'));
    gate.open();
    const replay = { replayed: true, text: (await first).text };
    expect(await duplicates).toMatchObject([replay, replay]);
    expect(order.runs).toBe(1);
  });

  it('waitMs ends in 409', async () => {
    const gate = new Gate();
    const order = intent('/waits-briefly', () => gate.opened);
    const first = order.send();
    await order.started();
    const askedAt = performance.now();
    const duplicate = await order.send();
    const waitedMs = performance.now() - askedAt;
    gate.open();
    await first;
    expect(duplicate).toMatchObject(refusal(409, 'key_in_use'));
    expect(waitedMs).toBeGreaterThanOrEqual(50);
  });

  it('retentionMs lets the key start a new operation afterwards', async () => {
    const order = intent('/brief');
    await order.send();
    const other = { json: { other: 1 } };
    await until(async () => (await order.send(other)).status === 201);
    expect(order.runs).toBe(2);
  });

  it('keeps an answer for 72 hours by default', async () => {
    const order = intent();
    await order.send();
    const rows = await suite.app.dataSource.query(
      `SELECT round(extract(epoch FROM expires_at - now()) / 3600)::int AS hours
       FROM idempotency_keys WHERE key = $1`,
      [order.key],
    );
    expect(rows).toEqual([{ hours: 72 }]);
  });
});
