import { BadRequestException, Injectable, Scope } from '@nestjs/common';
import { OnOutboxMessage, Outbox, type OutboxMessage, Phases } from 'payonce';
import { DataSource } from 'typeorm';
import { HAS_SERVER } from '../support/database';
import { ServerProcess } from '../support/server-process';
import { until } from '../support/until';
import { useEventsApps } from './fixture';

const { start, database } = useEventsApps();

let before: (consumer: string, message: OutboxMessage) => unknown;
let calls: string[];
beforeEach(() => {
  before = () => undefined;
  calls = [];
});

@Injectable()
class Handlers {
  constructor(
    private readonly dataSource: DataSource,
    private readonly phases: Phases,
    private readonly outbox: Outbox,
  ) {}

  @OnOutboxMessage('paid', { consumer: 'wallet' })
  @OnOutboxMessage('refunded', { consumer: 'wallet' })
  wallet(message: OutboxMessage) {
    return this.effect('wallet', message);
  }

  @OnOutboxMessage('refunded', { consumer: 'books' })
  books(message: OutboxMessage) {
    return this.effect('books', message);
  }

  @OnOutboxMessage('shipped', { consumer: 'mailer', transactional: false })
  async mail(message: OutboxMessage) {
    await this.phases.call('send', ({ key }) => calls.push(key));
    await before('mailer', message);
    await this.phases.transaction('sent', () =>
      this.outbox.add({ topic: 'paid', payload: 'mailed' }),
    );
  }

  private async effect(consumer: string, message: OutboxMessage) {
    const name = `${consumer} ${message.payload}`;
    await this.dataSource.query('INSERT INTO effects (name) VALUES ($1)', [name]);
    await before(consumer, message);
  }
}

const providers = [Handlers];

describe('@OnOutboxMessage', () => {
  it('gets a message at once after its commit, without polling', async () => {
    const app = await start({ intervalMs: 3_600_000 }, { providers });
    for (const payload of [1, 2]) {
      await app.add({ topic: 'paid', key: 'a', payload });
      await app.drained();
    }
    expect(await app.effects()).toEqual(['wallet 1', 'wallet 2']);
  });

  it('gets the message with its types', async () => {
    const app = await start({}, { providers });
    let got: OutboxMessage | undefined;
    before = (_consumer, message) => (got = message);
    const payload = { at: new Date(5), amount: 2n ** 70n, bytes: Buffer.of(0), text: '\0' };
    const [id] = await app.add({ topic: 'paid', key: 7, payload, headers: { trace: 't' } });
    await app.drained();
    const createdAt = expect.any(Date);
    expect(got).toEqual({
      id,
      topic: 'paid',
      key: '7',
      payload,
      headers: { trace: 't' },
      createdAt,
    });
  });

  it('runs again only the handler that has failed, and undoes what that one wrote', async () => {
    const app = await start({}, { providers });
    let failures = 3;
    before = (consumer) => {
      if (consumer === 'wallet' && failures-- > 0) throw new Error('Not yet');
    };
    await app.add({ topic: 'refunded', payload: 1 });
    await app.drained();
    expect(await app.effects()).toEqual(['books 1', 'wallet 1']);
  });

  it('gives each consumer a copy of its own', async () => {
    const app = await start({}, { providers });
    const got: unknown[] = [];
    before = (_consumer, message: OutboxMessage<any>) => {
      got.push([message.id, message.payload.lines.pop(), message.headers.trace]);
      message.id = message.headers.trace = 'changed';
    };
    const [id] = await app.add({
      topic: 'refunded',
      payload: { lines: [1, 2] },
      headers: { trace: 't' },
    });
    await app.drained();
    expect(got).toEqual(Array(2).fill([id, 2, 't']));
  });

  it('resumes a handler with phases, without a second call, even after a 4xx', async () => {
    const app = await start({}, { providers });
    let failures = 2;
    before = (consumer) => {
      if (consumer === 'mailer' && failures-- > 0) throw new BadRequestException();
    };
    await app.add({ topic: 'shipped', payload: 1 });
    await app.drained();
    expect(calls).toHaveLength(1);
    expect(await app.effects()).toEqual(['wallet mailed']);
  });

  it('makes a dead letter of a message that keeps failing, and can send it again', async () => {
    const app = await start({ maxAttempts: 3 }, { providers });
    before = (_consumer, { payload }) => {
      if (payload === 'bad') throw new Error('No such wallet');
    };
    const [id] = await app.add(
      { topic: 'paid', key: 'a', payload: 'bad' },
      { topic: 'paid', key: 'a', payload: 'behind' },
      { topic: 'paid', key: 'b', payload: 'other' },
    );
    const letter = await until(() => app.deadLetters.find(id));
    expect(letter).toMatchObject({
      key: 'a',
      attempts: 3,
      lastError: 'The consumer "wallet" failed with Error.',
    });
    await until(async () => (await app.count('outbox')) === 2);
    expect(await app.effects()).toEqual(['wallet other']);

    before = () => undefined;
    await app.deadLetters.retry(id);
    await app.drained();
    expect(await app.effects()).toEqual(['wallet other', 'wallet bad', 'wallet behind']);
  });

  it('rolls a handler back that hangs, so that many of them leave the pool to others', async () => {
    const app = await start({ timeoutMs: 50, maxAttempts: 2 }, { providers });
    before = () => new Promise(() => {});
    await app.add(...Array.from({ length: 12 }, (_, payload) => ({ topic: 'paid', payload })));
    await until(async () => (await app.count('outbox', 'dead_at IS NOT NULL')) === 12);
    expect([await app.effects(), await app.count('inbox')]).toEqual([[], 0]);
  });

  it('skips a handler with phases that has succeeded, when its message comes again', async () => {
    const app = await start({ relay: false }, { providers });
    let runs = 0;
    before = (consumer) => consumer === 'mailer' && runs++;
    await app.add({ topic: 'shipped', payload: 1 });
    await app.dataSource.query('CREATE TABLE undelivered AS TABLE idempotency_outbox');
    while (await app.relay.runOnce());
    await app.dataSource.query(
      'INSERT INTO idempotency_outbox OVERRIDING SYSTEM VALUE TABLE undelivered',
    );
    expect(await app.relay.runOnce()).toBe(1);
    expect([runs, calls.length, await app.effects()]).toEqual([1, 1, ['wallet mailed']]);
  });

  it('keeps a message without a handler for the next release', async () => {
    const old = await start({ maxAttempts: 1 }, { providers });
    await old.add({ topic: 'new', payload: 1 });
    await until(() => old.count('outbox', 'attempts >= 3'));
    await old.close();

    const got: unknown[] = [];
    @Injectable()
    class Next {
      @OnOutboxMessage('new', { consumer: 'next' })
      handle({ payload }: OutboxMessage) {
        got.push(payload);
      }
    }
    await (await start({}, { providers: [Next] })).drained();
    expect(got).toEqual([1]);
  });

  it('works on a pool of one, where every transaction is serializable', async () => {
    const options = '-c default_transaction_isolation=serializable';
    const typeorm = HAS_SERVER ? { poolSize: 1, extra: { options } } : {};
    const app = await start({}, { providers, typeorm, idempotency: { connections: 0 } });
    const numbers = Array.from({ length: 20 }, (_, n) => n);
    for (const payload of numbers) await app.add({ topic: 'paid', key: 'a', payload });
    await app.drained();
    expect(await app.effects()).toEqual(numbers.map((n) => `wallet ${n}`));
  });

  it('finishes its delivery at shutdown, and hands the rest of its batch back', async () => {
    const app = await start({}, { providers });
    const release = Promise.withResolvers<void>();
    const begun = Promise.withResolvers<void>();
    before = () => (begun.resolve(), release.promise);
    await app.add(...[1, 2, 3].map((payload) => ({ topic: 'paid', key: 'a', payload })));
    await begun.promise;
    const stopped = app.relay.onModuleDestroy();
    release.resolve();
    await stopped;
    expect(await app.effects()).toEqual(['wallet 1']);
    expect(await app.count('outbox', 'owner IS NULL')).toBe(2);
    await app.close();

    const next = await start({}, { providers });
    await next.drained();
    expect(await next.effects()).toEqual(['wallet 1', 'wallet 2', 'wallet 3']);
  });

  it('does not start where a handler could never run', async () => {
    @Injectable()
    class Rival {
      @OnOutboxMessage('paid', { consumer: 'wallet' })
      handle() {}
    }
    @Injectable({ scope: Scope.REQUEST })
    class PerRequest {
      @OnOutboxMessage('paid', { consumer: 'other' })
      handle() {}
    }
    const refusal = async (publish: any, ...providers: any[]) => {
      let nest: any;
      const configure = (app: unknown) => (nest = app);
      const error = await start({ publish }, { providers, configure }).catch((error) => error);
      await nest.get(DataSource).destroy();
      return error.message;
    };
    expect(await refusal(undefined, Handlers, Rival)).toMatch(/Give each its own consumer/);
    expect(await refusal(undefined, Rival, { provide: 'second', useClass: Rival })).toMatch(
      /Rival is provided twice/,
    );
    expect(await refusal(undefined, PerRequest)).toMatch(/PerRequest.handle is request-scoped/);
    expect(await refusal(() => {}, Rival)).toMatch(/Rival.handle would never run/);
    expect(() => OnOutboxMessage('paid', {} as any)).toThrow(/needs a "consumer"/);
    expect(() => OnOutboxMessage('', { consumer: 'a' })).toThrow(/topic/);
  });
});

(HAS_SERVER ? describe : describe.skip)('a dead letter is made', () => {
  it('of a message whose statement times out, but not of one that loses its connection', async () => {
    const app = await start({ maxAttempts: 1 }, { providers });
    const statements: Record<string, string> = {
      slow: 'SET LOCAL statement_timeout = 1; SELECT pg_sleep(9)',
      cut: 'SELECT pg_terminate_backend(pg_backend_pid())',
    };
    before = (_consumer, { key }) => app.dataSource.query(statements[key!]);
    await app.add(...['slow', 'cut'].map((key) => ({ topic: 'paid', key, payload: 1 })));
    await until(async () => (await app.count('outbox', 'attempts >= 3 OR strikes > 0')) === 2);
    expect((await app.deadLetters.list()).items).toMatchObject([{ key: 'slow' }]);
  });

  it.each([
    ['08P01', 'paid', 'SELECT $1::text, $2::text', ['one']],
    ['08P01', 'shipped', 'SELECT $1::text, $2::text', ['one']],
    ['25006', 'paid', 'SET TRANSACTION READ ONLY; DELETE FROM effects', undefined],
    [
      '53400',
      'paid',
      `SET LOCAL temp_file_limit = 0; SET LOCAL work_mem = 64; SELECT count(*) FROM generate_series(1, 100000)`,
      undefined,
    ],
  ])('of a message whose statement fails with %s, for "%s"', async (state, topic, text, values) => {
    const app = await start({ maxAttempts: 2 }, { providers });
    before = () => app.dataSource.query(text, values);
    const [id] = await app.add({ topic, key: 'a', payload: 1 });
    expect(await until(() => app.deadLetters.find(id))).toMatchObject({
      attempts: 2,
      lastError: expect.stringContaining(`QueryFailedError (SQLSTATE ${state})`),
    });
  });

  it('of a message whose handler kills its process, but not of the one before', async () => {
    const app = await start({ relay: false });
    const payloads = ['before', 'fatal', 'behind'];
    const [, fatal] = await app.add(
      ...payloads.map((payload) => ({ topic: 'paid', key: 'a', payload })),
    );
    const env = { DATABASE_URL: database().url };
    const isDead = () => app.deadLetters.find(fatal);
    for (let starts = 0; starts < 8 && !(await isDead()); starts++) {
      const relay = await ServerProcess.start('test/events/fatal-handler', env);
      await until(async () => relay.child.signalCode ?? (await isDead())).finally(() =>
        relay.kill(),
      );
    }
    expect((await app.deadLetters.list()).items).toMatchObject([
      { id: fatal, lastError: expect.stringMatching(/relay died/) },
    ]);
    expect(await app.effects()).toEqual(['before']);
  }, 180_000);
});
