import {
  type ClientProxy,
  ClientProxyFactory,
  RmqRecordBuilder,
  RpcException,
  Transport,
} from '@nestjs/microservices';
import { type Channel, type ChannelModel, connect } from 'amqplib';
import { randomUUID } from 'node:crypto';
import { lastValueFrom } from 'rxjs';
import { createDatabase, type TestDatabase } from '../support/database';
import { HAS_RABBITMQ, RABBITMQ_START_MS, RabbitMq } from '../support/rabbitmq';
import { until } from '../support/until';
import { type ChargesApp, holdNextCharge, script, startCharges } from './charges';

const CHARGE = { account: 'a', amount: 5 };

(HAS_RABBITMQ ? describe : describe.skip)('over RabbitMQ', () => {
  let rabbitmq: RabbitMq;
  let connection: ChannelModel;
  let channel: Channel;
  let database: TestDatabase;
  let app: ChargesApp;
  let client: ClientProxy;
  let queue: string;

  const keyed = (data: object, key = 'intent-0001') =>
    new RmqRecordBuilder(data).setOptions({ headers: { 'idempotency-key': key } }).build();
  const send = (pattern: string, data: unknown) => lastValueFrom(client.send(pattern, data));
  const emit = (data: unknown, pattern = 'ordered') => lastValueFrom(client.emit(pattern, data));
  const count = async (name: string) => (await channel.checkQueue(name)).messageCount;

  async function start(options: { noAck: false; prefetchCount?: number }) {
    queue = randomUUID();
    await channel.assertQueue(`${queue}.dead`);
    const queueOptions = { deadLetterExchange: '', deadLetterRoutingKey: `${queue}.dead` };
    const shared = { urls: [rabbitmq.url], queue, queueOptions };
    app = await startCharges(database, {
      transport: Transport.RMQ,
      options: { ...shared, ...options },
    });
    client = ClientProxyFactory.create({ transport: Transport.RMQ, options: shared });
    await app.reset();
  }

  /** With a prefetch of one, this is answered only once all before it have been acknowledged or rejected. */
  const drained = () => send('charge', { account: 'none' }).catch(({ code }) => code);

  beforeAll(async () => {
    [rabbitmq, database] = await Promise.all([RabbitMq.create(), createDatabase()]);
    connection = await connect(rabbitmq.url);
    channel = await connection.createChannel();
  }, RABBITMQ_START_MS);
  afterAll(async () => {
    await connection.close();
    await Promise.all([rabbitmq.destroy(), database.close()]);
  });
  afterEach(async () => {
    await client.close();
    await app.close();
  });

  it('runs a message once for its header', async () => {
    await start({ noAck: false, prefetchCount: 1 });
    expect(await send('charge', keyed(CHARGE))).toEqual(await send('charge', keyed(CHARGE)));
    await expect(send('charge', keyed({ ...CHARGE, amount: 6 }))).rejects.toMatchObject({
      code: 'idempotency_key_reused',
    });
    expect(await app.charges()).toEqual([5]);
  });

  it.each(['ordered', 'ordered-and-acked'])('acknowledges each %s event once', async (pattern) => {
    await start({ noAck: false, prefetchCount: 1 });
    await emit(keyed(CHARGE), pattern);
    await emit(keyed(CHARGE), pattern);
    expect(await drained()).toBe('idempotency_key_missing');
    expect([await app.charges(), app.seen.replays]).toEqual([[5], 1]);
    expect(await count(`${queue}.dead`)).toBe(0);
  });

  it('runs an event whose key was in use, once the first attempt has failed', async () => {
    await start({ noAck: false });
    const held = holdNextCharge();
    await emit(keyed(CHARGE));
    await held.entered;
    await emit(keyed(CHARGE));
    // From the same queue, so the duplicate has been read by the time this is refused.
    await expect(send('charge', keyed(CHARGE))).rejects.toBeDefined();
    expect(await app.charges()).toEqual([]);

    held.fail();
    await until(() => app.seen.replays === 1);
    expect(await app.charges()).toEqual([5]);
  });

  it('gets an event back whose call was unknown, and resumes it', async () => {
    await start({ noAck: false });
    const keys: string[] = [];
    script.gateway = (key) => keys.push(key) === 1 && Promise.reject(new Error('timeout'));
    await emit(keyed(CHARGE));
    await until(() => keys.length === 2);
    expect([keys[1], await app.charges()]).toEqual([keys[0], [5]]);
  });

  it('leaves an event that no retry can help to the dead-letter exchange', async () => {
    await start({ noAck: false });
    script.beforeCharge = () => Promise.reject(new RpcException({ statusCode: 402 }));
    await emit(keyed(CHARGE));
    await emit(CHARGE);
    await emit(keyed({ amount: 5 }));
    await until(async () => (await count(`${queue}.dead`)) === 3);
    expect(await app.charges()).toEqual([]);
  });
});
