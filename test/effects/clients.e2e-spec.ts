import { BadRequestException, HttpException } from '@nestjs/common';
import axios from 'axios';
import { randomUUID } from 'node:crypto';
import http from 'node:http';
import http2 from 'node:http2';
import { text } from 'node:stream/consumers';
import { type CallContext, IdempotencyAdmin, IdempotencyEvents } from 'payonce';
import Stripe from 'stripe';
import { failureOf, SCOPE, useRig } from '../phases/rig';
import { freePort } from '../support/free-port';
import { type Gateway, useGateway } from './gateway';

const MINUTE = 60_000;
const UNKNOWN = 'idempotency_outcome_unknown';

const rig = useRig();
const [gateway, rival, http2Gateway] = [useGateway(), useGateway(), useGateway(2)];
const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
const sessions = new Map<string, http2.ClientHttp2Session>();
afterAll(() => {
  agent.destroy();
  for (const session of sessions.values()) session.destroy();
});

type Send = (origin: string, order: string, key?: string) => Promise<unknown>;

const headersFor = (key?: string): Record<string, string> =>
  key ? { 'Idempotency-Key': key } : {};

const byFetch: Send = async (origin, order, key) =>
  (await fetch(`${origin}/${order}`, { method: 'POST', headers: headersFor(key) })).text();

const byAxios: Send = (origin, order, key) =>
  axios.post(
    `${origin}/${order}`,
    {},
    { headers: headersFor(key), httpAgent: agent, proxy: false },
  );

const byGot: Send = async (origin, order, key) =>
  (await import('got')).default.post(`${origin}/${order}`, { headers: headersFor(key) }).text();

// Without a key, the SDK makes one up.
const byStripe: Send = (origin, order, idempotencyKey) => {
  const { hostname: host, port } = new URL(origin);
  const stripe = new Stripe('sk_test_none', { host, port, protocol: 'http', maxNetworkRetries: 0 });
  return stripe.paymentIntents.update(order, {}, idempotencyKey ? { idempotencyKey } : undefined);
};

const byHttp2: Send = (origin, order, key) => {
  if (!sessions.has(origin)) sessions.set(origin, http2.connect(origin).on('error', jest.fn()));
  const headers = { ':method': 'POST', ':path': `/${order}`, ...headersFor(key) };
  return text(sessions.get(origin)!.request(headers).end());
};

const fail = (): Promise<never> => Promise.reject(new Error('Broken'));
const listed = () => rig.get(IdempotencyAdmin).find({ scope: SCOPE, key: rig.key });

describe.each<[string, Send, () => Gateway]>([
  ['fetch', byFetch, gateway],
  ['axios', byAxios, gateway],
  ['got', byGot, gateway],
  ["Stripe's SDK", byStripe, gateway],
  ['HTTP/2', byHttp2, http2Gateway],
])('a handler that charges through %s', (_name, send, provider) => {
  const charge = (key?: string) => send(provider().origin, rig.key, key);

  it('is interrupted if it then fails, and listed with the method and origin', async () => {
    await failureOf(rig.run(() => charge().then(fail)));

    expect((await failureOf(rig.run(charge))).code).toBe(UNKNOWN);
    expect(provider().charges(rig.key)).toBe(1);
    const effect = `POST ${provider().origin}`;
    expect(await listed()).toMatchObject({ state: 'interrupted', effect });
  });

  it('runs again if the request carries its key', async () => {
    await failureOf(rig.run(() => charge(`account:${rig.key}`).then(fail)));

    expect(await rig.run(() => charge(`account:${rig.key}`).then(() => 'paid'))).toBe('paid');
    expect(provider().charges(rig.key)).toBe(1);
  });

  it('sends nothing once it has been taken over', async () => {
    await failureOf(rig.run(() => rig.steal().then(() => charge())));
    expect(provider().charges(rig.key)).toBe(0);
  });

  it('is not marked by a provider that refuses connections', async () => {
    const down = `http://127.0.0.1:${await freePort()}`;
    const invalid = () => Promise.reject(new BadRequestException());
    await failureOf(rig.run(() => send(down, rig.key).catch(invalid)));
    expect(await rig.operation()).toBeUndefined();

    await failureOf(rig.run(() => send(down, rig.key)));
    await rig.run(() => charge().then(() => 'paid'));
    expect(provider().charges(rig.key)).toBe(1);
  });

  it('is not marked by others that share its connections', async () => {
    const keys = Array.from({ length: 12 }, () => randomUUID());
    const states = keys.map(async (key, index) => {
      const work = () => send(provider().origin, key, index % 2 ? key : undefined).then(fail);
      await failureOf(rig.run(work, { key }));
      return (await rig.operation(key))?.state;
    });
    expect(await Promise.all(states)).toEqual(
      keys.map((_, at) => (at % 2 ? 'open' : 'interrupted')),
    );
  });
});

describe('a request outside a call', () => {
  const keyed = (to = gateway(), key = rig.key) => to.charge(rig.key, key);

  it('is no effect if it is a GET, a HEAD or an OPTIONS', async () => {
    const read = (method: string) => fetch(gateway().origin, { method }).then((got) => got.text());
    await failureOf(rig.run(() => Promise.all(['GET', 'HEAD', 'OPTIONS'].map(read)).then(fail)));
    expect(await rig.run(() => 'paid')).toBe('paid');
  });

  it('is not sent again when its reply is lost', async () => {
    gateway().repliesToLose = 1;
    await failureOf(rig.run(() => gateway().charge(rig.key)));
    expect((await failureOf(rig.run(() => gateway().charge(rig.key)))).code).toBe(UNKNOWN);
    expect(gateway().charges(rig.key)).toBe(1);
  });

  it("is not keyed if the operation's key is only part of a word in its header", async () => {
    await failureOf(rig.run(() => keyed(gateway(), 'A7B').then(fail), { key: '7' }));
    expect(await rig.operation('7')).toMatchObject({ state: 'interrupted' });
  });

  it('is repeated with its key for 25 minutes', async () => {
    await failureOf(rig.run(() => keyed().then(fail)));
    await rig.age(24 * MINUTE);
    expect((await failureOf(rig.run(() => keyed().then(fail)))).reason).toBe('Broken');
    await rig.age(MINUTE);
    expect((await failureOf(rig.run(keyed))).reason).toContain('may have forgotten the key');
    expect(await rig.operation()).toMatchObject({ state: 'interrupted' });
  });

  it.each([
    ['goes to another provider', () => keyed(rival())],
    ['has another key', () => keyed(gateway(), `${rig.key}-2`)],
  ])('is stopped if its repeat %s, though the handler catches that', async (_name, repeat) => {
    await failureOf(rig.run(() => keyed().then(fail)));

    expect((await failureOf(rig.run(() => repeat().catch(() => 'paid')))).code).toBe(UNKNOWN);
    expect(gateway().charges(rig.key) + rival().charges(rig.key)).toBe(1);
  });

  it('may follow the repeat of an earlier one', async () => {
    await failureOf(rig.run(() => keyed().then(fail)));
    await rig.run(() => Promise.all([keyed(rival()), keyed()]));
    expect([gateway().charges(rig.key), rival().charges(rig.key)]).toEqual([1, 1]);
  });

  it('is sent again with "repeatable: true"', async () => {
    const charge = () => gateway().charge(rig.key);
    await failureOf(rig.run(() => charge().then(fail), { repeatable: true }));
    await rig.run(charge, { repeatable: true });
    expect(gateway().charges(rig.key)).toBe(2);
  });
});

describe('a call', () => {
  const call = (work: (context: CallContext) => unknown, options = {}) =>
    rig.run(() => rig.phases.call('send', work, options));
  const withoutKey: [string, (context: CallContext) => unknown][] = [
    ['takes no argument', () => gateway().charge(rig.key)],
    ['reads only its signal', ({ signal }) => signal.aborted || gateway().charge(rig.key)],
  ];

  it.each(withoutKey)('that %s is sent once, and parks if its reply is lost', async (_, work) => {
    gateway().repliesToLose = 1;
    for (let attempt = 0; attempt < 4; attempt++) {
      expect((await failureOf(call(work))).code).toBe(UNKNOWN);
    }
    expect(gateway().charges(rig.key)).toBe(1);
    expect(await rig.operation()).toMatchObject({ state: 'parked' });
  });

  it.each(withoutKey)('that %s is not sent again after a takeover', async (_, work) => {
    const taken = async () => {
      await rig.phases.call('send', work);
      await rig.steal();
    };
    await failureOf(rig.run(taken));

    expect((await failureOf(call(work))).reason).toContain('was sent without its key');
    expect(gateway().charges(rig.key)).toBe(1);
  });

  it('that ignores its key is not run again, even if what it does cannot be seen', async () => {
    const transfer = jest.fn(fail);
    for (let attempt = 0; attempt < 3; attempt++) await failureOf(call(() => transfer()));
    expect(transfer).toHaveBeenCalledTimes(1);
  });

  it('that ignores its key is sent again with "repeatable: true"', async () => {
    gateway().repliesToLose = 1;
    await failureOf(call(withoutKey[0][1], { repeatable: true }));
    await call(withoutKey[0][1], { repeatable: true });
    expect(gateway().charges(rig.key)).toBe(2);
  });

  it.each<[string, (context: CallContext) => unknown]>([
    ['at once', ({ key }) => gateway().charge(rig.key, key)],
    [
      'after a lookup',
      (context) => rig.effects().then(() => gateway().charge(rig.key, context.key)),
    ],
    [
      'after a request for a token',
      (context) =>
        rival()
          .charge('token')
          .then(() => gateway().charge(rig.key, context.key)),
    ],
  ])('that reads its key %s is sent again, and charges once', async (_name, work) => {
    gateway().repliesToLose = 2;
    await failureOf(call(work));
    await failureOf(call(work));
    await call(work);
    expect(gateway().charges(rig.key)).toBe(1);
  });

  it('whose provider has changed is stopped and parks, whatever it makes of that', async () => {
    gateway().repliesToLose = 1;
    await failureOf(call(({ key }) => gateway().charge(rig.key, key)));

    const switched = ({ key }: CallContext) =>
      rival()
        .charge(rig.key, key)
        .catch(() => ({ declined: true }));
    expect((await failureOf(call(switched))).reason).toContain(`to ${rival().origin} was stopped`);
    expect([gateway().charges(rig.key), rival().charges(rig.key)]).toEqual([1, 0]);
    expect(await rig.operation()).toMatchObject({ state: 'parked' });
  });

  it('is not parked by a listener that reports its unknown outcome in a POST', async () => {
    const reported = Promise.withResolvers<unknown>();
    const stop = rig
      .get(IdempotencyEvents)
      .on('callUnknown', () => reported.resolve(rival().charge(`report of ${rig.key}`)));
    const charge = () => rig.phases.call('send', ({ key }) => gateway().charge(rig.key, key));
    gateway().repliesToLose = 1;
    await failureOf(rig.run(() => charge().finally(() => reported.promise)));
    stop();

    await rig.run(charge);
    expect(gateway().charges(rig.key)).toBe(1);
  });

  it('leaves no mark once its answer is saved', async () => {
    const marks = () =>
      rig.dataSource.query('SELECT kind FROM idempotency_marks WHERE key = $1', [rig.key]);
    const meanwhile = await call(({ key }) => gateway().charge(rig.key, key).then(marks));

    expect(meanwhile).toEqual([{ kind: 'keyed' }]);
    expect(await marks()).toEqual([]);
  });

  it('may go to another provider if the first refused the connection', async () => {
    const down = `http://127.0.0.1:${await freePort()}`;
    await failureOf(call(({ key }) => byFetch(down, rig.key, key)));
    await call(({ key }) => rival().charge(rig.key, key));
    expect(rival().charges(rig.key)).toBe(1);
  });

  it('leaves a later 409 to be retried, since its request is no effect', async () => {
    const pay = (then: () => unknown) =>
      rig.run(async () => {
        await rig.phases.call('send', ({ key }) => gateway().charge(rig.key, key));
        await rig.step('booked');
        return then();
      });
    await failureOf(pay(() => Promise.reject(new HttpException('Busy', 409))));
    expect(await pay(() => 'paid')).toBe('paid');
    expect(gateway().charges(rig.key)).toBe(1);
  });
});
