import { Controller, Scope, UseFilters, UseGuards } from '@nestjs/common';
import { ClientProxyFactory, Ctx, EventPattern, Payload } from '@nestjs/microservices';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Deduplicated, Idempotent } from 'payonce';
import { lastValueFrom, of } from 'rxjs';
import { DataSource } from 'typeorm';
import { type Channel, consumerOf, transportOf } from '../events/transports';
import { startApp } from '../support/app';
import { createDatabase, type TestDatabase } from '../support/database';
import { HAS_KAFKA, Kafka } from '../support/kafka';
import { HAS_RABBITMQ, RABBITMQ_START_MS, RabbitMq } from '../support/rabbitmq';
import { tryToStart } from '../support/try-to-start';
import { until } from '../support/until';

const DECORATORS = {
  Deduplicated: (consumer: string) => Deduplicated({ consumer, id: (event) => event.id }),
  Idempotent: (name: string) => Idempotent({ scope: () => name, key: (event: any) => event.id }),
  plain: (): MethodDecorator => () => undefined,
};
type Kind = keyof typeof DECORATORS;

/** A handler, and what it and its guard do the first time. Later they succeed. */
interface Script {
  kind: Kind;
  guard?: (context: any) => unknown;
  work?: (context: any) => unknown;
  swallowsErrors?: boolean;
  scope?: Scope;
}

const [FIRST, LAST] = ['event-0001', 'event-last'];
const fail = () => Promise.reject(new Error('Failed'));
/** Gives the other handler a head start. No result depends on how long it is. */
const slowly = () => sleep(300, true);
const ack = (context: any) => context.getChannelRef().ack(context.getMessage());
const reject = (context: any) => context.getChannelRef().reject(context.getMessage(), false);

let database: TestDatabase;
beforeAll(async () => (database = await createDatabase()));
afterAll(() => database.close());

function controllerOf(pattern: string, name: string, script: Script, finished: string[]) {
  const firstTime = (step: 'guard' | 'work', context: unknown) => {
    const act = script[step];
    script = { ...script, [step]: undefined };
    return act ? act(context) : true;
  };

  @Controller({ scope: script.scope })
  class Consumer {
    constructor(readonly dataSource: DataSource) {}

    @EventPattern(pattern)
    @UseGuards({ canActivate: (host) => firstTime('guard', host.getArgByIndex(1)) as boolean })
    @UseFilters(...(script.swallowsErrors ? [{ catch: () => of(null) }] : []))
    @(DECORATORS[script.kind](`${pattern} ${name}`))
    async handle(@Payload() { id }: { id: string }, @Ctx() context: unknown) {
      await firstTime('work', context);
      finished.push(`${name} ${id}`);
    }
  }
  return Consumer;
}

/** Sends an event to handlers `a` and `b`, and tells who had finished it once the broker had its answer. */
async function deliver(channel: Channel, a: Script, b: Script) {
  await using stack = new AsyncDisposableStack();
  const [finished, errors]: string[][] = [[], []];
  const ignore = () => undefined;
  const app = await startApp({
    database,
    controllers: Object.entries({ a, b }).map(([name, script]) =>
      controllerOf(channel.name, name, script, finished),
    ),
    nest: { logger: { log: ignore, warn: ignore, error: (text) => errors.push(String(text)) } },
    configure: (nest) => nest.connectMicroservice(consumerOf(channel)),
  });
  stack.defer(() => app.close());
  const client = stack.adopt(ClientProxyFactory.create(transportOf(channel)), (it) => it.close());
  // They come one at a time, so the last is handled only after the first has been acknowledged or rejected.
  for (const id of [FIRST, LAST]) {
    await lastValueFrom(client.emit(channel.name, 'url' in channel ? { id } : keyed(id)));
  }
  await app.nest.startAllMicroservices();
  await until(() => finished.filter((entry) => entry.endsWith(LAST)).length === 2);
  const before = finished.slice(0, -2).filter((entry) => entry.endsWith(FIRST));
  return { handled: before.map(([name]) => name).sort(), errors: errors.join('\n') };
}

const keyed = (id: string) => ({ key: 'one partition', value: { id } });

(HAS_RABBITMQ ? describe : describe.skip)('two handlers of one RabbitMQ message', () => {
  let rabbitmq: RabbitMq;
  beforeAll(async () => (rabbitmq = await RabbitMq.create()), RABBITMQ_START_MS);
  afterAll(() => rabbitmq.destroy());
  const run = (a: Script, b: Script) => deliver({ url: rabbitmq.url, name: randomUUID() }, a, b);

  it.each<[Kind, Kind]>([
    ['Deduplicated', 'Deduplicated'],
    ['Idempotent', 'Idempotent'],
    ['Idempotent', 'Deduplicated'],
    ['Deduplicated', 'Idempotent'],
  ])('@%s does not acknowledge for a slow @%s that fails', async (a, b) => {
    const { handled } = await run({ kind: a }, { kind: b, guard: slowly, work: fail });
    expect(handled).toEqual(['a', 'b']);
  });

  it('nor does an undecorated handler, which runs at each delivery', async () => {
    const slow: Script = { kind: 'Deduplicated', guard: slowly, work: fail };
    expect((await run({ kind: 'plain', work: ack }, slow)).handled).toEqual(['a', 'a', 'b']);
  });

  it('waits for a request-scoped handler', async () => {
    const scoped: Script = { kind: 'Idempotent', scope: Scope.REQUEST };
    const { handled } = await run(scoped, { ...scoped, guard: slowly, work: fail });
    expect(handled).toEqual(['a', 'b']);
  });

  it.each([false, true])('requeues and logs a refusal, with a filter: %s', async (filter) => {
    const refused: Script = { kind: 'Idempotent', guard: () => false, swallowsErrors: filter };
    const { handled, errors } = await run({ kind: 'Deduplicated' }, refused);
    expect(handled).toEqual(['a', 'b']);
    expect(errors).toContain('Consumer.handle was not reached');
  });

  it('lets a guard skip its own handler by acknowledging', async () => {
    const skipped: Script = { kind: 'Deduplicated', guard: (context) => void ack(context) };
    const slow: Script = { kind: 'Deduplicated', guard: slowly };
    expect((await run(skipped, slow)).handled).toEqual(['b']);
  });

  it('requeues what one rejects for good, if the other needs it again', async () => {
    const rejecting: Script = { kind: 'Idempotent', work: (context) => reject(context) };
    const slow: Script = { kind: 'Deduplicated', guard: slowly, work: fail };
    // The rejected run was not saved as a success, so it runs again.
    expect((await run(rejecting, slow)).handled).toEqual(['a', 'a', 'b']);
  });
});

(HAS_KAFKA ? describe : describe.skip)('two handlers of one Kafka message', () => {
  let kafka: Kafka;
  beforeAll(async () => (kafka = await Kafka.create()));
  afterAll(() => kafka.destroy());

  it.each<[string, Partial<Script>]>([
    ['is slow and fails', { guard: slowly, work: fail }],
    ['is refused by its guard', { guard: () => false }],
    ['fails, although a filter swallows that', { work: fail, swallowsErrors: true }],
    ['is refused, although a filter swallows that', { guard: () => false, swallowsErrors: true }],
  ])('keep the offset back for one that %s', async (_, script) => {
    const channel = { brokers: kafka.brokers, name: randomUUID() };
    const second: Script = { kind: 'Idempotent', ...script };
    expect((await deliver(channel, { kind: 'Deduplicated' }, second)).handled).toEqual(['a', 'b']);
  });
});

it('refuses both decorators on one message handler', async () => {
  @Controller()
  class Both {
    @EventPattern('paid')
    @DECORATORS.Deduplicated('a')
    @DECORATORS.Idempotent('a')
    handle() {}
  }
  const dataSource = await new DataSource(database.options).initialize();
  const started = tryToStart(dataSource, { controllers: [Both] });
  await expect(started.finally(() => dataSource.destroy())).rejects.toThrow(/Both.handle has both/);
});
