import { ApolloDriver } from '@nestjs/apollo';
import { Body, Controller, HttpException, Injectable, Post } from '@nestjs/common';
import { Args, GraphQLModule, Mutation, Query, Resolver } from '@nestjs/graphql';
import {
  type ClientProxy,
  ClientProxyFactory,
  MessagePattern,
  Transport,
} from '@nestjs/microservices';
import { randomUUID } from 'node:crypto';
import {
  Deduplicated,
  IdempotencyAdmin,
  Idempotent,
  OnOutboxMessage,
  Outbox,
  type OutboxMessage,
  OutboxModule,
} from 'payonce';
import { lastValueFrom } from 'rxjs';
import { asBystander, Rig } from '../phases/rig';
import { createDatabase, HAS_SERVER, type TestDatabase } from '../support/database';
import { freePort } from '../support/free-port';
import { until } from '../support/until';
import { useGateway } from './gateway';

/** What every handler does. It gets its operation's key. */
let script: (key: string) => Promise<unknown>;
const play = (key: string): Promise<string> => script(key).then(() => 'paid');

interface Order {
  idempotencyKey: string;
}

@Controller()
class Routes {
  @Post('pay')
  @Idempotent()
  pay(@Body() order: Order) {
    return play(order.idempotencyKey);
  }

  @Post('repeatable')
  @Idempotent({ repeatable: true })
  repeatable(@Body() order: Order) {
    return play(order.idempotencyKey);
  }

  @Post('unrepeatable')
  @Idempotent({ repeatable: false })
  unrepeatable(@Body() order: Order) {
    return play(order.idempotencyKey);
  }

  @Post('webhook')
  @Deduplicated({ consumer: 'webhook', id: (order: Order) => order.idempotencyKey })
  webhook(@Body() order: Order) {
    return play(order.idempotencyKey);
  }
}

@Controller()
class Messages {
  @MessagePattern('pay')
  @Idempotent({ scope: () => 'account' })
  pay(order: Order) {
    return play(order.idempotencyKey);
  }

  @MessagePattern('event')
  @Deduplicated({ consumer: 'events', id: (order: Order) => order.idempotencyKey })
  event(order: Order) {
    return play(order.idempotencyKey);
  }
}

@Resolver()
class Mutations {
  @Query(() => String)
  ping() {
    return 'pong';
  }

  @Mutation(() => String)
  @Idempotent()
  pay(@Args('order', { type: () => String }) key: string) {
    return play(key);
  }
}

@Injectable()
class Consumers {
  @OnOutboxMessage('in a transaction', { consumer: 'one' })
  inTransaction({ id }: OutboxMessage) {
    return play(id);
  }

  @OnOutboxMessage('as an operation', { consumer: 'other', transactional: false })
  asOperation({ id }: OutboxMessage) {
    return play(id);
  }
}

/** An application, and a client for its messages. */
class Instance extends Rig {
  client!: ClientProxy;

  async listen(database: TestDatabase, platform: 'express' | 'fastify'): Promise<void> {
    const options = { host: '127.0.0.1', port: await freePort() };
    const graphql = GraphQLModule.forRoot({ driver: ApolloDriver, autoSchemaFile: true });
    const outbox = OutboxModule.forRoot({ minDelayMs: 1, maxDelayMs: 1, maxAttempts: 3 });
    await this.start(database, {
      platform,
      controllers: [Routes, Messages],
      providers: [platform === 'express' ? Mutations : Consumers],
      imports: [platform === 'express' ? graphql : outbox],
      configure: (nest) => nest.connectMicroservice({ transport: Transport.TCP, options }),
    });
    await this.app.nest.startAllMicroservices();
    this.client = ClientProxyFactory.create({ transport: Transport.TCP, options });
  }

  async post(path: string, key: string, body: object = { idempotencyKey: key }): Promise<string> {
    return (await this.app.post(path, key, body)).text();
  }

  send(pattern: string, idempotencyKey: string): Promise<string> {
    return lastValueFrom(this.client.send<string>(pattern, { idempotencyKey })).catch(
      JSON.stringify,
    );
  }
}

type Effect = 'no effect' | 'a keyed request' | 'a request' | 'a write';
type Result = 'saved' | 'freed' | 'runs again' | 'interrupted';
/** Sends an order, and resolves to the reply as text. */
type Entry = (key: string, to?: Instance) => Promise<string>;

const UNKNOWN = 'idempotency_outcome_unknown';

/** With no effect, with only keyed requests, and with any other effect. */
const TABLE: [statuses: number[], ...results: Result[]][] = [
  [[402, 403, 404], 'saved', 'saved', 'saved'],
  [[400, 401, 413, 415, 422], 'freed', 'saved', 'saved'],
  [[408, 409, 425, 429], 'runs again', 'runs again', 'saved'],
  [[500, 503], 'runs again', 'runs again', 'interrupted'],
];
const COLUMNS: [Effect, number][] = [
  ['no effect', 0],
  ['a keyed request', 1],
  ['a request', 2],
  ['a write', 2],
];

(HAS_SERVER ? describe : describe.skip)('the table of effects', () => {
  const gateway = useGateway();
  const [express, other, fastify] = [new Instance(), new Instance(), new Instance()];
  let database: TestDatabase;
  let runs: number;

  beforeAll(async () => {
    database = await createDatabase();
    await express.listen(database, 'express');
    await other.listen(database, 'express');
    await fastify.listen(database, 'fastify');
  });
  afterAll(async () => {
    for (const { client, app } of [express, other, fastify]) {
      await client.close();
      await app.close();
    }
    await database.close();
  });

  async function have(effect: Effect, key: string, on = express): Promise<void> {
    if (effect === 'a write') await on.write('row', key);
    if (effect === 'a request') await gateway().charge(key);
    if (effect === 'a keyed request') await gateway().charge(key, `charge-${key}`);
  }

  const landed = async (key: string): Promise<number> =>
    gateway().charges(key) + (await express.effects(key)).length;

  /** The first run fails after its effect, and any later one succeeds. */
  function failOnce(effect: Effect, status: number, on = express): void {
    runs = 0;
    script = async (key) => {
      const isFirst = ++runs === 1;
      await have(effect, key, on);
      if (isFirst) throw new HttpException('Refused', status);
    };
  }

  /** Sends an order and its retry, and tells what became of the operation. */
  async function resultOf(entry: Entry, key: string): Promise<Result> {
    const first = await entry(key);
    const isKept = await express.operation(key);
    const retry = await entry(key);
    if (runs > 1 && retry.includes('paid')) return isKept ? 'runs again' : 'freed';
    expect(runs).toBe(1);
    if (retry.includes(UNKNOWN)) return 'interrupted';
    expect(retry).not.toMatch(/paid|idempotency_/);
    expect(retry).toBe(first);
    return 'saved';
  }

  const mutation = (key: string) => ({ query: `mutation { pay(order: "${key}") }` });
  const job: Entry = (key, to = express) =>
    to.run(() => play(key), { key }).catch((error: Error) => JSON.stringify(error));

  describe.each<[string, Entry, Instance]>([
    ['HTTP on Express', (key, to = express) => to.post('/pay', key), express],
    ['HTTP on Fastify', (key, to = fastify) => to.post('/pay', key), fastify],
    ['GraphQL', (key, to = express) => to.post('/graphql', key, mutation(key)), express],
    ['a message', (key, to = express) => to.send('pay', key), express],
    ['Idempotency.run', job, express],
  ])('for %s', (_name, entry, instance) => {
    it.each(COLUMNS)('holds after %s', async (effect, column) => {
      for (const [statuses, ...results] of TABLE) {
        for (const status of statuses) {
          const key = randomUUID();
          failOnce(effect, status, instance);
          expect([status, await resultOf(entry, key), await landed(key)]).toEqual([
            status,
            results[column],
            effect === 'no effect' ? 0 : 1,
          ]);
        }
      }
    });

    it.each(COLUMNS)('holds when the lease lapses after %s', async (effect, column) => {
      const key = randomUUID();
      const [frozen, woken] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
      script = () => have(effect, key, instance).then(() => (frozen.resolve(), woken.promise));
      const first = entry(key);
      await frozen.promise;
      await other.dataSource.query(`UPDATE idempotency_keys SET lease_until = now()
        WHERE lease_until IS NOT NULL`);

      script = () => have(effect, key, other);
      const retry = await entry(key, other).finally(woken.resolve);
      await first;
      expect(retry).toContain(column === 2 ? UNKNOWN : 'paid');
      expect(await landed(key)).toBe(effect === 'no effect' ? 0 : 1);
    });
  });

  describe.each([
    ['Express', express],
    ['Fastify', fastify],
  ])('with "repeatable" on %s', (_name, instance) => {
    it.each<[string, Effect, number, Result, number]>([
      ['/repeatable', 'a write', 500, 'runs again', 2],
      ['/repeatable', 'a request', 409, 'runs again', 2],
      ['/repeatable', 'a request', 400, 'freed', 2],
      ['/unrepeatable', 'no effect', 500, 'interrupted', 0],
      ['/unrepeatable', 'no effect', 409, 'saved', 0],
      ['/unrepeatable', 'no effect', 400, 'saved', 0],
    ])('%s after %s and %d: %s', async (path, effect, status, result, count) => {
      const key = randomUUID();
      failOnce(effect, status, instance);
      expect(await resultOf(() => instance.post(path, key), key)).toBe(result);
      expect(await landed(key)).toBe(count);
    });
  });

  describe.each<[string, Entry, Instance]>([
    ['a webhook on Express', (key) => express.post('/webhook', key), express],
    ['a webhook on Fastify', (key) => fastify.post('/webhook', key), fastify],
    ['a message', (key) => express.send('event', key), express],
  ])('for @Deduplicated on %s', (_name, deliver, instance) => {
    it.each<[Effect, number, boolean]>([
      ['a write', 500, true],
      ['a keyed request', 500, true],
      ['a request', 500, false],
      ['a request', 400, false],
    ])('lets %s land once when the handler then throws %d', async (effect, status, finishes) => {
      const key = randomUUID();
      failOnce(effect, status, instance);
      await deliver(key);
      expect((await deliver(key)).includes('paid')).toBe(finishes);
      await deliver(key);
      expect(await landed(key)).toBe(1);
    });
  });

  it.each<[string, Effect, boolean]>([
    ['in a transaction', 'a write', false],
    ['in a transaction', 'a keyed request', false],
    ['in a transaction', 'a request', true],
    ['as an operation', 'a write', true],
    ['as an operation', 'a keyed request', false],
    ['as an operation', 'a request', true],
  ])('for an outbox handler %s, lets %s land once', async (topic, effect, isInterrupted) => {
    failOnce(effect, 500, fastify);
    const id = await fastify.dataSource.transaction(() =>
      fastify.get(Outbox).add({ topic, payload: null }),
    );
    const admin = fastify.get(IdempotencyAdmin);
    const left = () =>
      asBystander(() => fastify.dataSource.query('SELECT FROM idempotency_outbox'));
    await until(async () =>
      isInterrupted
        ? (await admin.deadLetters.list()).items.some((letter) => letter.id === id)
        : runs === 2 && (await left()).length === 0,
    );
    expect(await landed(id)).toBe(1);
    expect((await fastify.operation(id))?.state === 'interrupted').toBe(isInterrupted);
    await fastify.dataSource.query('TRUNCATE idempotency_outbox, idempotency_outbox_copies');
  });
});
