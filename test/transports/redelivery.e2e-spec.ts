import {
  applyDecorators,
  Controller,
  type ExceptionFilter,
  type NestInterceptor,
  Post,
  UseFilters,
  UseInterceptors,
} from '@nestjs/common';
import {
  ClientProxyFactory,
  Ctx,
  EventPattern,
  type KafkaContext,
  MessagePattern,
  Payload,
  RpcException,
  Transport,
} from '@nestjs/microservices';
import { type Channel, connect } from 'amqplib';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Deduplicated, Idempotent } from 'payonce';
import { EMPTY, finalize, lastValueFrom, of, tap, throwError } from 'rxjs';
import { DataSource } from 'typeorm';
import { consumerOf, transportOf } from '../events/transports';
import { startApp } from '../support/app';
import { createDatabase, type TestDatabase } from '../support/database';
import { freePort } from '../support/free-port';
import { HAS_KAFKA, Kafka } from '../support/kafka';
import { HAS_RABBITMQ, RABBITMQ_START_MS, RabbitMq } from '../support/rabbitmq';
import { ROOT } from '../support/server-process';
import { TcpProxy } from '../support/tcp-proxy';
import { tryToStart } from '../support/try-to-start';
import { until } from '../support/until';

const DECORATORS = {
  Deduplicated: (consumer: string) => Deduplicated({ consumer, id: (event) => event.id }),
  Idempotent: (name: string) => Idempotent({ scope: () => name, key: (event: any) => event.id }),
};
type Kind = keyof typeof DECORATORS;
const KINDS = Object.keys(DECORATORS) as Kind[];

/** The options of a server and of its client, on a queue or topic of their own. */
interface Route {
  name: string;
  server: any;
  client: any;
}

interface Script {
  kind: Kind;
  /** Runs in the handler, before it writes its row. */
  work?: (id: string, context: any) => unknown;
  pattern?: typeof MessagePattern;
  transport?: Transport;
  interceptors?: NestInterceptor[];
  filters?: ExceptionFilter[];
  databaseUrl?: string;
}

const [FIRST, LAST] = ['event-0001', 'event-last'];
let database: TestDatabase;
let observer: DataSource;
let stack: AsyncDisposableStack;

beforeAll(async () => {
  database = await createDatabase();
  observer = await new DataSource(database.options).initialize();
  await observer.query('CREATE TABLE effects (n serial, route text, id text)');
});
afterAll(async () => {
  await observer.destroy();
  await database.close();
});
beforeEach(() => void (stack = new AsyncDisposableStack()));
afterEach(() => stack.disposeAsync());

/** Starts an instance whose handler writes a row for each event. */
async function consume({ name, server, client: sender }: Route, script: Script) {
  const { kind, work, pattern = EventPattern, interceptors = [], filters = [] } = script;
  /** When each delivery passed the guards. */
  const deliveries: number[] = [];
  const counting: NestInterceptor = {
    intercept: (_, next) => (deliveries.push(performance.now()), next.handle()),
  };

  @Controller()
  @UseInterceptors(counting, ...interceptors)
  class Consumer {
    constructor(readonly dataSource: DataSource) {}

    @applyDecorators(pattern(name, script.transport), DECORATORS[kind](name))
    @UseFilters(...filters)
    async handle(@Payload() { id }: { id: string }, @Ctx() context: unknown) {
      await work?.(id, context);
      await this.dataSource.query('INSERT INTO effects (route, id) VALUES ($1, $2)', [name, id]);
      return id;
    }
  }

  const errors: string[] = [];
  const ignore = () => undefined;
  const app = await startApp({
    database,
    typeorm: script.databaseUrl ? { url: script.databaseUrl } : {},
    controllers: [Consumer],
    nest: { logger: { log: ignore, warn: ignore, error: (text) => errors.push(String(text)) } },
    configure: (nest) => nest.connectMicroservice(server),
  });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= app.close());
  stack.defer(close);
  await app.nest.startAllMicroservices();

  const client = stack.adopt(ClientProxyFactory.create(sender), (it) => it.close());
  const emit = async (...ids: string[]) => {
    for (const id of ids) {
      const data = sender.transport === Transport.KAFKA ? { key: 'one', value: { id } } : { id };
      await lastValueFrom(client.emit(name, data));
    }
  };
  const effects = async (): Promise<string[]> => {
    const rows = await observer.query('SELECT id FROM effects WHERE route = $1 ORDER BY n', [name]);
    return rows.map(({ id }: { id: string }) => id);
  };
  const handled = (id: string) => until(async () => (await effects()).includes(id), 45_000);
  return { client, close, deliveries, effects, emit, errors, handled };
}

function failing(times: number, error: unknown = new Error('Failed')) {
  return () => (times-- > 0 ? Promise.reject(error) : undefined);
}

/** Leaves the key of `FIRST` with a dead instance for this long. */
async function leaveKeyWithDeadInstance(route: Route, seconds: number) {
  const dead = await consume(route, { kind: 'Idempotent', work: failing(Infinity) });
  await dead.emit(FIRST);
  await until(() => dead.errors.length > 0);
  await dead.close();
  const [, count] = await observer.query(
    `UPDATE idempotency_keys SET owner = gen_random_uuid(), lease_until = now() + $2 * interval '1 s'
     WHERE scope = $1`,
    [route.name, seconds],
  );
  expect(count).toBe(1);
}

function keepsItsPromises(newRoute: () => Route) {
  it.each(KINDS)('redelivers an event that a @%s @MessagePattern handler fails', async (kind) => {
    const filters = [{ catch: () => of(null) }];
    const script = { kind, pattern: MessagePattern, work: failing(1), filters };
    const app = await consume(newRoute(), script);
    await app.emit(FIRST, LAST);
    await app.handled(LAST);
    expect(await app.effects()).toEqual([FIRST, LAST]);
  });

  it.each(KINDS)('gives outer interceptors no value for a duplicate under @%s', async (kind) => {
    const seen = { receipts: 0, awaited: 0, ends: 0, filtered: [] as unknown[] };
    const awaiting: NestInterceptor = {
      intercept: async (_, next) => of(await lastValueFrom(next.handle()), seen.awaited++),
    };
    const tapping: NestInterceptor = {
      intercept: (_, next) =>
        next.handle().pipe(
          tap(() => seen.receipts++),
          finalize(() => seen.ends++),
        ),
    };
    const filters = [{ catch: (error: unknown) => of(seen.filtered.push(error)) }];
    const app = await consume(newRoute(), { kind, interceptors: [awaiting, tapping], filters });
    await app.emit(FIRST, FIRST, LAST);
    await until(() => seen.ends === 3 && seen.awaited >= 2);
    expect(seen).toEqual({ receipts: 2, awaited: 2, ends: 3, filtered: [] });
    expect([await app.effects(), app.errors]).toEqual([[FIRST, LAST], []]);
  });

  it.each(KINDS)('holds an event of @%s while the store is down', async (kind) => {
    const proxy = stack.adopt(await TcpProxy.start(database.url), (it) => it.close());
    const app = await consume(newRoute(), { kind, databaseUrl: proxy.url });
    proxy.refuse();
    await app.emit(FIRST);
    await until(() => app.deliveries.length > 0);
    await sleep(3000);
    proxy.restore();
    await app.handled(FIRST);
    expect([await app.effects(), app.deliveries.length]).toEqual([[FIRST], 1]);
  });

  it('shuts down at once while it holds an event, and leaves it to the next instance', async () => {
    const route = newRoute();
    await leaveKeyWithDeadInstance(route, 600);
    const holding = await consume(route, { kind: 'Idempotent' });
    await until(() => holding.deliveries.length > 0);
    const closingAt = performance.now();
    await holding.close();
    expect(performance.now() - closingAt).toBeLessThan(5000);
    expect(holding.deliveries).toHaveLength(1);

    await observer.query('UPDATE idempotency_keys SET lease_until = now() WHERE scope = $1', [
      route.name,
    ]);
    const next = await consume(route, { kind: 'Idempotent' });
    await next.handled(FIRST);
  });
}

(HAS_RABBITMQ ? describe : describe.skip)('RabbitMQ', () => {
  let rabbitmq: RabbitMq;
  let channel: Channel;
  const suite = new AsyncDisposableStack();
  beforeAll(async () => {
    rabbitmq = suite.adopt(await RabbitMq.create(), (it) => it.destroy());
    channel = await suite.adopt(await connect(rabbitmq.url), (it) => it.close()).createChannel();
  }, RABBITMQ_START_MS);
  afterAll(() => suite.disposeAsync());

  function routeWith(queueArguments: object = {}, own: object = { noAck: false }): Route {
    const name = randomUUID();
    const queueOptions = { durable: true, arguments: queueArguments };
    const options = { urls: [rabbitmq.url], queue: name, queueOptions, prefetchCount: 1 };
    const transport = Transport.RMQ;
    const server = { transport, options: { ...options, ...own } };
    return { name, server, client: { transport, options } };
  }
  const quorum = (limit = 20) => routeWith({ 'x-queue-type': 'quorum', 'x-delivery-limit': limit });

  async function deadLetterOf({ name }: Route): Promise<unknown> {
    await channel.assertQueue(`${name}.dead-letters`);
    const message = await until(() => channel.get(`${name}.dead-letters`, { noAck: true }));
    return JSON.parse(message.content.toString()).data;
  }

  keepsItsPromises(quorum);

  it.each(
    KINDS.flatMap((kind) => [[kind, EventPattern] as const, [kind, MessagePattern] as const]),
  )("refuses @%s with Nest's default noAck (%#)", async (kind, pattern) => {
    await expect(consume(routeWith({}, {}), { kind, pattern })).rejects.toThrow(
      /Consumer.handle listens on the RabbitMQ queue .* Set "noAck: false"/,
    );
  });

  it('allows noAck where the handler is bound to another transport', async () => {
    const route = routeWith({}, {});
    await consume(route, { kind: 'Idempotent', transport: Transport.KAFKA });
    expect(await until(async () => (await channel.checkQueue(route.name)).consumerCount)).toBe(1);
  });

  it('holds an event through the 30 s of a dead lease, under a limit of 20 deliveries', async () => {
    const route = quorum();
    await leaveKeyWithDeadInstance(route, 30);
    const app = await consume(route, { kind: 'Idempotent' });
    await app.handled(FIRST);
    expect([await app.effects(), app.deliveries.length]).toEqual([[FIRST], 1]);
  });

  it.each([
    ['classic', () => routeWith()],
    ['quorum', () => quorum()],
  ])('doubles the wait after each failure on a %s queue', async (_, newRoute) => {
    const app = await consume(newRoute(), { kind: 'Deduplicated', work: failing(2) });
    await app.emit(FIRST);
    await app.handled(FIRST);
    const [first, second, third] = app.deliveries;
    expect(second - first).toBeGreaterThan(990);
    expect(third - second).toBeGreaterThan(1990);
  });

  it("returns a held event within half of its queue's consumer timeout", async () => {
    const route = routeWith({ 'x-consumer-timeout': 2000 });
    await leaveKeyWithDeadInstance(route, 600);
    const { deliveries } = await consume(route, { kind: 'Idempotent' });
    await until(() => deliveries.length === 2);
    expect(deliveries[1] - deliveries[0]).toBeLessThan(2000);
  });

  it('keeps a rejected event where the queue has no dead-letter exchange', async () => {
    const route = routeWith();
    const work = failing(1, new RpcException({ statusCode: 402 }));
    const app = await consume(route, { kind: 'Idempotent', work });
    await app.emit(FIRST, LAST);
    await app.handled(LAST);
    expect([await app.effects(), await deadLetterOf(route)]).toEqual([[LAST], { id: FIRST }]);
  });

  it('puts a rejected event back if it cannot be kept', async () => {
    const route = routeWith();
    await channel.assertQueue(`${route.name}.dead-letters`, { durable: false });
    const work = failing(1, new RpcException({ statusCode: 402 }));
    const app = await consume(route, { kind: 'Idempotent', work });
    await app.emit(FIRST);
    await until(() => app.deliveries.length === 2);
    await channel.deleteQueue(`${route.name}.dead-letters`);
    expect(await deadLetterOf(route)).toEqual({ id: FIRST });
  });

  it('keeps an event that has reached the delivery limit', async () => {
    const route = quorum(1);
    const work = (id: string) => id === FIRST && Promise.reject(new Error('Failed'));
    const app = await consume(route, { kind: 'Deduplicated', work });
    await app.emit(FIRST, LAST);
    await app.handled(LAST);
    expect(await deadLetterOf(route)).toEqual({ id: FIRST });
  });

  it.each(KINDS)('leaves a failed request of @%s to its sender', async (kind) => {
    const route = routeWith();
    const app = await consume(route, { kind, pattern: MessagePattern, work: failing(1) });
    const send = (id: string) =>
      lastValueFrom(app.client.send(route.name, { id }), { defaultValue: undefined });
    await expect(send(FIRST)).rejects.toBeDefined();
    expect(await send(LAST)).toBe(LAST);
    await send(LAST);
    expect(await app.effects()).toEqual([LAST]);
  });

  it("leaves a handler's own EmptyError to the application's filters", async () => {
    const names: string[] = [];
    const filters = [
      { catch: (error: Error) => (names.push(error.name), throwError(() => error)) },
    ];
    const work = () => names.length === 0 && lastValueFrom(EMPTY);
    const app = await consume(routeWith(), { kind: 'Deduplicated', work, filters });
    await app.emit(FIRST);
    await app.handled(FIRST);
    expect(names).toEqual(['EmptyError']);
  });
});

(HAS_KAFKA ? describe : describe.skip)('Kafka', () => {
  let kafka: Kafka;
  beforeAll(async () => (kafka = await Kafka.create()));
  afterAll(() => kafka.destroy());

  function newRoute(): Route {
    const channel = { brokers: kafka.brokers, name: randomUUID() };
    return { name: channel.name, server: consumerOf(channel), client: transportOf(channel) };
  }

  keepsItsPromises(newRoute);

  it('refuses a consumer group that has not said where it begins', async () => {
    const route = newRoute();
    delete route.server.options.subscribe;
    await expect(consume(route, { kind: 'Deduplicated' })).rejects.toThrow(/fromBeginning: true/);
  });

  // The session lasts 6 s here and 30 s by default, so this stands for a handler of 60 s.
  it('keeps its place in the group while a handler runs for two sessions', async () => {
    const group = { heartbeats: 0, joins: 0 };
    const work = async (id: string, context: KafkaContext) => {
      if (id !== FIRST) return;
      const consumer = context.getConsumer();
      consumer.on(consumer.events.HEARTBEAT, () => group.heartbeats++);
      consumer.on(consumer.events.GROUP_JOIN, () => group.joins++);
      await sleep(Number(process.env.SLOW_HANDLER_MS ?? 12_000));
    };
    const app = await consume(newRoute(), { kind: 'Idempotent', work });
    await app.emit(FIRST, LAST);
    await until(async () => (await app.effects()).length === 2, 100_000);
    expect(group.heartbeats).toBeGreaterThan(8);
    expect([group.joins, app.deliveries.length]).toEqual([0, 2]);
  }, 120_000);

  /** Commits the offset after that of the context's message. */
  const commit = (context: KafkaContext) =>
    context.getConsumer().commitOffsets([
      {
        topic: context.getTopic(),
        partition: context.getPartition(),
        offset: String(Number(context.getMessage().offset) + 1),
      },
    ]);

  it('lets an exception filter move past a failing event by committing its offset', async () => {
    const filters: ExceptionFilter[] = [{ catch: (_, host) => commit(host.getArgByIndex(1)) }];
    const app = await consume(newRoute(), { kind: 'Deduplicated', work: failing(1), filters });
    await app.emit(FIRST, LAST);
    await app.handled(LAST);
    expect(await app.effects()).toEqual([LAST]);
  });

  it('redelivers an event whose handler commits its offset and then fails', async () => {
    const fail = failing(1);
    const work = (_: string, context: KafkaContext) => commit(context).then(fail);
    const app = await consume(newRoute(), { kind: 'Deduplicated', work });
    await app.emit(FIRST, LAST);
    await app.handled(LAST);
    expect(await app.effects()).toEqual([FIRST, LAST]);
  });
});

it.each(KINDS)('refuses @%s on an event over TCP, which never comes back', async (kind) => {
  const tcp = { transport: Transport.TCP, options: { host: '127.0.0.1', port: await freePort() } };
  await expect(consume({ name: 'paid', server: tcp, client: tcp }, { kind })).rejects.toThrow(
    'Consumer.handle takes events from a ServerTCP',
  );
});

describe('two @Deduplicated handlers with one consumer', () => {
  it.each([
    ['routes', Post('paid'), Post('refunded')],
    ['event handlers', EventPattern('paid'), EventPattern('refunded')],
    ['a route and an event handler', Post('paid'), EventPattern('refunded')],
  ])('are refused at start-up: %s', async (_, Paid, Refunded) => {
    @Controller()
    class Books {
      @Paid @DECORATORS.Deduplicated('wallet') paid() {}
      @Refunded @DECORATORS.Deduplicated('wallet') refunded() {}
    }
    await expect(tryToStart(observer, { controllers: [Books] })).rejects.toThrow(
      'Books.paid and Books.refunded share the consumer "wallet"',
    );
  });

  it("both know the old ids after the manual's rename", async () => {
    const runs: string[] = [];
    @Controller()
    class Books {
      @Post('paid') @DECORATORS.Deduplicated('wallet') paid() {
        runs.push('paid');
      }
      @Post('refunded') @DECORATORS.Deduplicated('wallet-refunds') refunded() {
        runs.push('refunded');
      }
    }
    const app = stack.adopt(await startApp({ database, controllers: [Books] }), (it) => it.close());
    await observer.query(
      `INSERT INTO idempotency_inbox (consumer, scope, id, expires_at)
       VALUES ('wallet', '', 'old', now() + interval '1 day')`,
    );
    const manual = readFileSync(join(ROOT, 'docs/events.md'), 'utf8');
    await observer.query(/INSERT INTO public.idempotency_inbox[^;]+/.exec(manual)![0]);
    for (const id of ['old', 'new']) {
      for (const path of ['/paid', '/refunded']) await app.post(path, undefined, { id });
    }
    expect(runs).toEqual(['paid', 'refunded']);
  });
});
