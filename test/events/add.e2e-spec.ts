import { IdempotencyUsageError, type OutboxMessage } from 'payonce';
import { outboxSettings } from '../../libs/idempotency/src/outbox/options';
import { useEventsApps } from './fixture';

const { start } = useEventsApps();

const message = { topic: 'paid', payload: 1 };
const circular: any = {};
circular.self = circular;

describe('Outbox.add', () => {
  it('refuses to run without a transaction', async () => {
    const app = await start();
    await expect(app.outbox.add(message)).rejects.toThrow(/needs an open transaction/);
    expect(await app.count('outbox')).toBe(0);
  });

  it('goes with its transaction, and with its savepoint', async () => {
    const payloads: unknown[] = [];
    const app = await start({ publish: ({ payload }: OutboxMessage) => payloads.push(payload) });
    const undone = (payload: string) => async () => {
      await app.outbox.add({ ...message, payload });
      throw new Error('Undone');
    };
    await expect(app.dataSource.transaction(undone('whole'))).rejects.toThrow('Undone');
    await app.inbox.once({ consumer: 'test', id: 1 }, async () => {
      await expect(app.dataSource.transaction(undone('nested'))).rejects.toThrow('Undone');
      await app.outbox.add({ ...message, payload: 'kept' });
    });
    await app.drained();
    expect(payloads).toEqual(['kept']);
  });

  it('fails its transaction on a bad message, even if the error is caught', async () => {
    const app = await start();
    const cases: [unknown, RegExp][] = [
      [undefined, /topic must be/],
      [{ ...message, topic: '' }, /topic must be/],
      [{ ...message, key: '' }, /key is empty/],
      [{ ...message, key: null }, /key is null/],
      [{ ...message, key: {} }, /key is of type object/],
      [{ ...message, key: 'a\0' }, /key is not valid text/],
      [{ ...message, key: 'k'.repeat(256) }, /key has over 255/],
      [{ ...message, partitionKey: 'a' }, /field "partitionKey"/],
      [{ ...message, headers: { a: 1 } }, /object of strings/],
      [{ ...message, headers: null }, /object of strings/],
      [{ topic: 'paid' }, /no payload/],
      [{ ...message, payload: { call() {} } }, /payload.call is a function/],
      [{ ...message, payload: new Map() }, /is a Map/],
      [{ ...message, payload: circular }, /refers back/],
      [{ ...message, payload: 'x'.repeat(2 ** 20) }, /larger than 1048576 bytes/],
    ];
    for (const [bad, problem] of cases) {
      let caught: unknown;
      const handled = app.inbox.once({ consumer: 'test', id: 1 }, async () => {
        await app.effect('written');
        caught = await app.outbox.add(bad as any).catch((error) => error);
      });
      await expect(handled).rejects.toThrow(/rolled the whole transaction back/);
      expect(caught).toBeInstanceOf(IdempotencyUsageError);
      expect((caught as Error).message).toMatch(problem);
    }
    await expect(app.add(...Array(1001).fill(message))).rejects.toThrow(/at most 1000/);
    expect([await app.effects(), await app.count('outbox')]).toEqual([[], 0]);
  });

  it('stores a payload as it was when it was added, though the caller changes it at once', async () => {
    const got: unknown[] = [];
    const app = await start({ publish: ({ payload }: OutboxMessage) => got.push(payload) });
    const payload = { line: { n: 0 } };
    await app.dataSource.transaction(() =>
      Promise.all(
        [1, 2, 3].map((n) => {
          payload.line.n = n;
          return app.outbox.add({ topic: 'paid', key: 'a', payload });
        }),
      ),
    );
    await app.drained();
    expect(got).toEqual([1, 2, 3].map((n) => ({ line: { n } })));
  });

  it('keeps text as text', async () => {
    const got: OutboxMessage[] = [];
    const app = await start({ publish: (one: OutboxMessage) => got.push(one) });
    const odd = { topic: `'); --{"$1"}\\`, key: `NULL,"'\\{😀}`, payload: null };
    await app.add(odd);
    await app.drained();
    expect(got).toMatchObject([odd]);
  });
});

describe('the options of the outbox', () => {
  it.each([
    [{ publish: 'kafka' }, /"publish" of OutboxModule must be a function or a ClientProxy/],
    [{ concurrency: 0 }, /"concurrency" of OutboxModule must be/],
    [{ consumer: 'mail' }, /names "publish", which is not set/],
    [{ retries: 3 }, /has no option "retries"/],
  ])('refuse %j', (options: any, problem) => {
    expect(() => outboxSettings(options)).toThrow(problem);
  });
});
