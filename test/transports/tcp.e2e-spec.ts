import { Controller } from '@nestjs/common';
import {
  type ClientProxy,
  ClientProxyFactory,
  EventPattern,
  RpcException,
  Transport,
} from '@nestjs/microservices';
import { Idempotent } from 'payonce';
import { lastValueFrom, toArray } from 'rxjs';
import { createDatabase, type TestDatabase } from '../support/database';
import { freePort } from '../support/free-port';
import { until } from '../support/until';
import { type ChargesApp, holdNextCharge, script, startCharges } from './charges';
import { tryToStart } from '../support/try-to-start';

const CHARGE = { account: 'a', amount: 5, idempotencyKey: 'intent-0001' };

let database: TestDatabase;
let app: ChargesApp;
let client: ClientProxy;

const send = (pattern: string, data: unknown) => lastValueFrom(client.send(pattern, data));
const failure = (pattern: string, data: unknown) => send(pattern, data).catch((error) => error);
const emit = (data: object) => lastValueFrom(client.emit('pay', data));

beforeAll(async () => {
  database = await createDatabase();
  const options = { host: '127.0.0.1', port: await freePort() };
  app = await startCharges(database, { transport: Transport.TCP, options });
  client = ClientProxyFactory.create({ transport: Transport.TCP, options });
});
afterAll(async () => {
  await client.close();
  await app.close();
  await database.close();
});
beforeEach(() => app.reset());

describe('a message over TCP', () => {
  it('runs once, and its retry gets the same reply', async () => {
    expect(await send('charge', CHARGE)).toEqual(await send('charge', CHARGE));
    await send('charge', { ...CHARGE, account: 'b' });
    expect(await app.charges()).toEqual([5, 5]);
  });

  it('replays every reply of an observable', async () => {
    const replies = () => lastValueFrom(client.send('steps', CHARGE).pipe(toArray()));
    const first = await replies();
    expect(first).toEqual(['accepted', { id: expect.any(Number) }]);
    expect(await replies()).toEqual(first);
  });

  it('never replays a field that the serializer hid, even from an answer of 0.1.0', async () => {
    const replies = () => lastValueFrom(client.send('assess', CHARGE).pipe(toArray()));
    const hidden = [{ state: 'pending' }, { state: 'passed' }];
    expect([await replies(), await replies()]).toEqual([hidden, hidden]);

    const value = '[{"$":"class","name":"Assessment","v":{"state":"old","riskNote":"secret"}}]';
    await app.dataSource.query('UPDATE idempotency_keys SET answer = $1', [
      Buffer.from(`\x01\x01{"value":${value}}`),
    ]);
    expect(await replies()).toEqual([{ state: 'old' }]);
    expect(await app.charges()).toEqual([5]);
  });

  it('gets each refusal with its code', async () => {
    expect(await failure('charge', { account: 'a' })).toMatchObject({
      statusCode: 400,
      code: 'idempotency_key_missing',
    });
    expect((await failure('charge', { ...CHARGE, idempotencyKey: 12345678 })).code).toBe(
      'idempotency_key_invalid',
    );
    const held = holdNextCharge();
    const first = failure('charge', CHARGE);
    await held.entered;
    expect(await failure('charge', CHARGE)).toMatchObject({
      code: 'idempotency_key_in_use',
      retryAfterSeconds: 1,
    });
    held.fail();
    await first;
    expect((await failure('charge', { ...CHARGE, amount: 6 })).code).toBe('idempotency_key_reused');
    expect((await failure('refund', CHARGE)).code).toBe('idempotency_key_reused');
    expect(await app.charges()).toEqual([]);
  });

  it('replays a final RpcException, and runs again after one without a status', async () => {
    script.beforeCharge = () => Promise.reject(new RpcException('busy'));
    expect(await failure('charge', CHARGE)).toEqual({ status: 'error', message: 'busy' });
    const declined = { statusCode: 402, reason: 'declined' };
    script.beforeCharge = () => Promise.reject(new RpcException(declined));
    expect(await failure('charge', CHARGE)).toEqual(declined);
    script.beforeCharge = () => undefined;
    expect(await failure('charge', CHARGE)).toEqual(declined);
    expect(await app.charges()).toEqual([]);
  });

  it('resumes its phases after an unknown call', async () => {
    const keys: string[] = [];
    script.gateway = (key) => keys.push(key) === 1 && Promise.reject(new Error('timeout'));
    expect((await failure('pay', CHARGE)).code).toBe('idempotency_outcome_unknown');
    await send('pay', CHARGE);
    expect(keys).toEqual([keys[0], keys[0]]);
    expect(await app.charges()).toEqual([5]);
  });
});

describe('an event that is emitted to a @MessagePattern handler over TCP', () => {
  it('takes effect once', async () => {
    await Promise.all([emit(CHARGE), emit(CHARGE), emit(CHARGE)]);
    await until(() => app.seen.replays === 2);
    expect(await app.charges()).toEqual([5]);
  });

  it('waits while its key is in use, and runs when the first attempt fails', async () => {
    const held = holdNextCharge();
    await emit(CHARGE);
    await held.entered;
    await emit(CHARGE);
    // On the same connection, so the duplicate has been read by the time this is refused.
    await failure('charge', CHARGE);
    held.fail();
    await until(async () => (await app.charges()).length > 0);
    await emit(CHARGE);
    await until(() => app.seen.replays === 1);
    expect(await app.charges()).toEqual([5]);
  });

  it('cannot have two handlers under one scope, of which only one would run', async () => {
    @Controller()
    @Idempotent()
    class Rivals {
      @EventPattern('paid') mail() {}
      @EventPattern('paid') ship() {}
    }
    await expect(tryToStart(app.dataSource, { controllers: [Rivals] })).rejects.toThrow(
      'Rivals.mail and Rivals.ship handle the event "paid" under one scope',
    );
  });
});
