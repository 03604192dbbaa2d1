import { Controller, type INestApplication } from '@nestjs/common';
import { ClientProxyFactory, Ctx, EventPattern, Payload, Transport } from '@nestjs/microservices';
import { connect } from 'amqplib';
import { randomUUID } from 'node:crypto';
import { Deduplicated, IdempotencyEvents, type OutboxMessage, OutboxModule } from 'payonce';
import { filter, firstValueFrom, lastValueFrom } from 'rxjs';
import { DataSource } from 'typeorm';
import { publisherFor } from '../../libs/idempotency/src/outbox/client-internals';
import { HAS_KAFKA, Kafka } from '../support/kafka';
import { HAS_RABBITMQ, RABBITMQ_START_MS, RabbitMq } from '../support/rabbitmq';
import { tryToStart } from '../support/try-to-start';
import { until } from '../support/until';
import { useEventsApps } from './fixture';
import { type Channel, consumerOf, transportOf } from './transports';

const { start } = useEventsApps();

type Step = (consumer: string, message: OutboxMessage<any>, context: any) => unknown;

const clients: { close(): unknown }[] = [];
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

function clientOf(channel: Channel) {
  const client = ClientProxyFactory.create(transportOf(channel));
  clients.push(client);
  return client;
}

/** An application that consumes a channel with one handler for each consumer. */
async function consume(channel: Channel, step: Step = () => undefined, consumers = ['wallet']) {
  const controllers = consumers.map((consumer) => {
    @Controller()
    class Consumer {
      constructor(private readonly dataSource: DataSource) {}

      @EventPattern(channel.name)
      @Deduplicated({ consumer, id: (message) => message.id })
      async handle(@Payload() message: OutboxMessage, @Ctx() context: unknown) {
        const name = `${consumer} ${message.payload}`;
        await this.dataSource.query('INSERT INTO effects (name) VALUES ($1)', [name]);
        await step(consumer, message, context);
      }
    }
    return Consumer;
  });
  const configure = (nest: INestApplication) => nest.connectMicroservice(consumerOf(channel));
  const app = await start({ relay: false }, { controllers, configure });
  const duplicates: boolean[] = [];
  app.nest.get(IdempotencyEvents).on('eventReceived', (event) => duplicates.push(event.duplicate));
  await app.nest.startAllMicroservices();
  return { ...app, duplicates };
}

/** Sends events as they are, with the same id for the same payload. */
async function emit(channel: Channel, ...payloads: unknown[]) {
  const { publish } = publisherFor(clientOf(channel));
  for (const payload of payloads) {
    await publish({ id: payload, topic: channel.name, key: 'a', payload } as any);
  }
}

function failing(times: number, how: Step = () => Promise.reject(new Error('Failed'))): Step {
  return (consumer, message, context) =>
    consumer === 'wallet' && times-- > 0 && how(consumer, message, context);
}

/** An application with one client that has sent a message, and one that has yet to connect. */
async function beforeOutage(known: Channel, unknown: Channel) {
  const connected = clientOf(known);
  const publishers = {
    [known.name]: publisherFor(connected).publish,
    [unknown.name]: publisherFor(clientOf(unknown)).publish,
    elsewhere: () => undefined,
  };
  const publish = (one: OutboxMessage) => publishers[one.topic](one);
  const app = await start({ publish, maxAttempts: 1, maxDelayMs: 200 });
  await app.add({ topic: known.name, payload: 1 });
  await app.drained();

  const bothHaveFailed = (times: number) =>
    until(async () => (await app.count('outbox', `attempts >= ${times} OR strikes > 0`)) === 2);
  const failWithoutDeadLetters = async () => {
    await app.add({ topic: known.name, payload: 2 }, { topic: unknown.name, payload: 3 });
    await bothHaveFailed(1);
    // Its confirmation must not pass for a sign that the broker is back.
    await app.add({ topic: 'elsewhere', payload: 4 });
    await bothHaveFailed(4);
    expect((await app.deadLetters.list()).items).toEqual([]);
  };
  return { app, connected, failWithoutDeadLetters };
}

function keepsItsPromises(newChannel: () => Channel, failures: number) {
  it('drops a duplicate, and redelivers in order after a throw', async () => {
    const channel = newChannel();
    await emit(channel, 1, 1, 2);
    const app = await consume(channel, failing(failures));
    await until(() => app.duplicates.length === 3, 50_000);
    expect(app.duplicates).toEqual([false, true, false]);
    expect(await app.effects()).toEqual(['wallet 1', 'wallet 2']);
  });

  it('brings the whole message from the outbox to the consumer', async () => {
    const channel = newChannel();
    const sender = await start({ publish: clientOf(channel) });
    const sent = { topic: channel.name, key: 'a', headers: { trace: 't' } };
    const payload = { value: 1, amounts: [2n ** 70n], at: new Date(0) };
    const [id] = await sender.add({ ...sent, payload });
    await sender.drained();
    await sender.close();
    let got: unknown;
    await consume(channel, (_consumer, message) => (got = message));
    expect(await until(() => got)).toEqual({
      ...sent,
      id,
      payload: { value: 1, amounts: ['1180591620717411303424'], at: '1970-01-01T00:00:00.000Z' },
      createdAt: expect.any(String),
    });
  });
}

(HAS_RABBITMQ ? describe : describe.skip)('RabbitMQ', () => {
  let rabbitmq: RabbitMq;
  beforeAll(async () => (rabbitmq = await RabbitMq.create()), RABBITMQ_START_MS);
  afterAll(() => rabbitmq.destroy());
  const newChannel = () => ({ url: rabbitmq.url, name: randomUUID() });

  async function waiting({ name }: Channel) {
    const connection = await connect(rabbitmq.url);
    const { messageCount } = await (await connection.createChannel()).checkQueue(name);
    await connection.close();
    return messageCount;
  }

  keepsItsPromises(newChannel, 1);

  it.each<[string, Step]>([
    [
      'acknowledges it and then fails',
      (_consumer, _message, context) => {
        context.getChannelRef().ack(context.getMessage());
        throw new Error('Failed');
      },
    ],
    ['puts it back', (_c, _m, context) => context.getChannelRef().nack(context.getMessage())],
  ])('redelivers a message whose handler %s', async (_, how) => {
    const channel = newChannel();
    await emit(channel, 1, 2);
    const app = await consume(channel, failing(1, how));
    await until(() => app.duplicates.length === 2);
    expect(await app.effects()).toEqual(['wallet 1', 'wallet 2']);
  });

  it('lets a handler reject a message for good, and keeps nothing of it', async () => {
    const channel = newChannel();
    await emit(channel, 1, 2);
    const reject: Step = (_c, _m, ctx) => ctx.getChannelRef().reject(ctx.getMessage(), false);
    const app = await consume(channel, failing(1, reject));
    await until(() => app.duplicates.length === 1);
    expect([await app.effects(), await app.count('inbox')]).toEqual([['wallet 2'], 1]);
  });

  it('acknowledges a message only when all its handlers have committed', async () => {
    const channel = newChannel();
    await emit(channel, 1);
    const app = await consume(channel, failing(1), ['books', 'wallet']);
    await until(() => app.duplicates.length === 3);
    expect(await app.effects()).toEqual(['books 1', 'wallet 1']);
  });

  it('leaves a message without an id in its queue', async () => {
    const channel = newChannel();
    await lastValueFrom(clientOf(channel).emit(channel.name, { payload: 1 }));
    const app = await consume(channel);
    await until(async () => (await waiting(channel)) === 0);
    expect(await app.effects()).toEqual([]);
    await app.close();
    await until(async () => (await waiting(channel)) === 1);
  });

  it.each([
    ['noAssert', { noAssert: true }],
    ['wildcards', { wildcards: true }],
    ['a fanout exchange', { exchangeType: 'fanout' }],
    [
      'a serializer',
      { noAssert: true, serializer: { serialize: ({ data }: any) => ({ ...data }) } },
    ],
  ])('keeps a message until a queue takes it, with %s', async (_, own: any) => {
    const channel = newChannel();
    const options = { ...transportOf(channel).options, ...own };
    const publish = ClientProxyFactory.create({ transport: Transport.RMQ, options });
    clients.push(publish);
    const app = await start({ publish, maxAttempts: 1 });
    const errors = new Set<string>();
    app.nest.get(IdempotencyEvents).on('messageFailed', ({ error }) => errors.add(error));
    await app.add({ topic: 'paid', payload: 1 }, { topic: 'paid', payload: 2 });
    await until(async () => (await app.count('outbox', 'attempts >= 3')) === 2);
    expect([...errors]).toEqual([expect.stringContaining('RabbitMQ has no queue for it')]);

    const connection = await connect(rabbitmq.url);
    const setup = await connection.createChannel();
    await setup.assertQueue(channel.name);
    if (!own.noAssert) await setup.bindQueue(channel.name, channel.name, '#');
    await connection.close();
    await app.drained();
    expect(await waiting(channel)).toBe(2);
  });

  it(
    'loses nothing and makes no dead letter when the broker crashes, or is down at the start',
    async () => {
      const [known, unknown] = [newChannel(), newChannel()];
      const { app, connected, failWithoutDeadLetters } = await beforeOutage(known, unknown);
      await rabbitmq.kill();
      await firstValueFrom(connected.status.pipe(filter((status) => status === 'disconnected')));
      await failWithoutDeadLetters();
      await rabbitmq.start();
      await app.drained();
      expect([await waiting(known), await waiting(unknown)]).toEqual([2, 1]);
    },
    RABBITMQ_START_MS,
  );
});

(HAS_KAFKA ? describe : describe.skip)('Kafka', () => {
  let kafka: Kafka;
  beforeAll(async () => (kafka = await Kafka.create()));
  afterAll(() => kafka.destroy());

  // More failures than kafkajs retries before it restarts its consumer.
  keepsItsPromises(() => ({ brokers: kafka.brokers, name: randomUUID() }), 7);

  (process.env.KAFKA_BROKERS ? it.skip : it)(
    'makes no dead letter while the mock is down',
    async () => {
      const mock = await Kafka.create();
      const newChannel = () => ({ brokers: mock.brokers, name: randomUUID() });
      const outage = await beforeOutage(newChannel(), newChannel()).finally(() => mock.destroy());
      await outage.failWithoutDeadLetters();
    },
  );
});

describe('a client that would lose messages', () => {
  it.each([
    [{ transport: Transport.RMQ, options: {} }, /"persistent: true"/],
    [
      { transport: Transport.RMQ, options: { persistent: true, queueOptions: { durable: false } } },
      /"queueOptions.durable"/,
    ],
    [
      {
        transport: Transport.RMQ,
        options: { persistent: true, queueOptions: { autoDelete: true } },
      },
      /"queueOptions.autoDelete"/,
    ],
    [
      {
        transport: Transport.RMQ,
        options: { persistent: true, queueOptions: { exclusive: true } },
      },
      /"queueOptions.exclusive"/,
    ],
    [{ transport: Transport.KAFKA, options: { send: { acks: 0 } } }, /"send.acks"/],
    [{ transport: Transport.KAFKA, options: { send: { acks: 1 } } }, /"send.acks"/],
    [{ transport: Transport.TCP }, /neither for RabbitMQ nor for Kafka.*give "publish" a function/],
  ])('is refused at start-up: %j', async (options: any, problem) => {
    const publish = ClientProxyFactory.create(options);
    const outbox = OutboxModule.forRoot({ publish });
    const { dataSource } = await start();
    await expect(tryToStart(dataSource, { imports: [outbox] })).rejects.toThrow(problem);
  });
});
