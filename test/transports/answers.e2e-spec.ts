import { HttpException } from '@nestjs/common';
import { IdempotencyAdmin, Reaper } from 'payonce';
import {
  catchError,
  defer,
  firstValueFrom,
  from,
  map,
  mergeMap,
  type Observable,
  of,
  race,
  retry,
  Subject,
  tap,
  throwError,
} from 'rxjs';
import { Gate } from '../http/intent';
import { Provider } from '../phases/provider';
import { asBystander, SCOPE } from '../phases/rig';
import { HAS_SERVER } from '../support/database';
import { until } from '../support/until';
import { DomainError, script, type Told, useCaller, type Variant, WAYS } from './callers';

const DAY = 86_400_000;
const UNKNOWN = { status: 503, code: 'idempotency_outcome_unknown' };
const GONE = { status: 410, code: 'idempotency_answer_not_kept' };
const PAID = { status: 200, value: { id: 1 } };

const refuse = (status: number) => Promise.reject(new HttpException('Refused', status));

describe.each(WAYS)('by %s', (way) => {
  const app = useCaller(way);
  const isHttp = way === 'express' || way === 'fastify';
  let gateway: Provider;
  let reserve: () => unknown;

  const charge = () => app.phases.call('charge', gateway.charge);
  const book = async (id: number) => (await app.step('booked'), { id });
  const operation = () => app.get(IdempotencyAdmin).find({ scope: SCOPE, key: app.key });
  const whenFree = (variant?: Variant): Promise<Told> =>
    until(async () => {
      const told = await app.send(variant);
      return told.code !== 'idempotency_key_in_use' && told;
    });

  beforeEach(() => {
    gateway = new Provider();
    reserve = () => undefined;
    script.method = async () => {
      await app.step('created');
      await app.phases.transaction('reserved', () => reserve());
      return book((await charge()).id);
    };
  });

  it('refuses a scope that all guests would share', async () => {
    script.handler = async () => (await app.write('paid'), { id: 1 });
    for (const missing of ['undefined', 'null', 'NaN', '[object Object]']) {
      script.scope = `user:${missing}`;
      expect(await app.send()).toEqual({ status: 500, code: 'idempotency_scope_invalid' });
    }
    expect(await app.effects()).toEqual([]);
    script.scope = 'user:annulled-NaNa';
    expect(await app.send()).toEqual(PAID);
  });

  it('keeps a provider’s words out of the log and of lastError', async () => {
    const quote = ({ key }) => Promise.reject(new Error(`Card of Ada Lovelace, ${key}`));
    script.method = () => app.phases.call('charge', quote);
    await app.send();
    await app.complete();
    expect(JSON.stringify([await operation(), app.logged])).not.toContain('Lovelace');
    const content = await app.get(IdempotencyAdmin).content({ scope: SCOPE, key: app.key });
    expect(content!.error).toContain('Ada Lovelace');
  });

  describe('a caller that is told 4xx', () => {
    it.each([402, 404, 409, 422, 429])(
      'is not charged by the completer after %i',
      async (status) => {
        reserve = () => refuse(status);
        expect(await app.send()).toMatchObject({ status });
        reserve = () => undefined;
        expect(await app.complete()).toBe(0);
        expect(gateway.requests).toEqual([]);
      },
    );

    it('can resume after a 409 by its own retry, and so can the completer from then on', async () => {
      reserve = () => refuse(409);
      await app.send();
      reserve = () => void gateway.fail('lose response');
      expect(await app.send()).toMatchObject(UNKNOWN);
      expect(await app.complete()).toBe(1);
      expect(await app.send()).toEqual(PAID);
      expect([gateway.ledger.length, await app.effects()]).toEqual([1, ['created', 'booked']]);
    });

    if (way !== 'run') {
      it('is not charged after a 409 that only a filter knows of', async () => {
        reserve = () => Promise.reject(new DomainError(409));
        const told = await app.send();
        reserve = () => undefined;
        await app.complete();
        // Outside HTTP a filter comes after the attempt, so it gets no error that it could misread.
        expect([told, gateway.ledger.length]).toMatchObject(
          isHttp ? [{ status: 409 }, 0] : [UNKNOWN, 1],
        );
      });
    }

    it.each([408, 409, 429])('is told 503 in place of %i once a call was sent', async (status) => {
      let afterCharge: () => unknown = () => refuse(status);
      script.method = async () => {
        const { id } = await charge();
        await afterCharge();
        return book(id);
      };
      expect(await app.send()).toMatchObject(UNKNOWN);
      afterCharge = () => undefined;
      await app.complete();
      expect([gateway.requests.length, await app.effects()]).toEqual([1, ['booked']]);
    });
  });

  describe('a check that fails only on the retry', () => {
    it.each([400, 404, 409])(
      'with %i leaves the payment to its @Resumable method',
      async (status) => {
        gateway.fail('lose response');
        await app.send();
        script.handler = () => refuse(status);
        expect(await app.send()).toMatchObject(UNKNOWN);
        expect(await app.complete()).toBe(1);
        expect(await operation()).toMatchObject({ state: 'completed' });
        expect([gateway.ledger.length, await app.effects()]).toEqual([1, ['created', 'booked']]);
        // The check still fails, and must not pass for a refusal of the payment.
        expect(await app.send()).toMatchObject(GONE);
      },
    );

    it('parks a payment that has no such method', async () => {
      script.handler = script.method;
      gateway.fail('lose response');
      await app.send();
      script.handler = () => refuse(404);
      expect(await app.send()).toMatchObject(UNKNOWN);
      expect(await operation()).toMatchObject({ state: 'parked', answered: false });
    });

    it.each([
      [404, UNKNOWN, false],
      [402, { status: 402 }, true],
    ])('with %i between the charge and its booking gives %j', async (status, told, answered) => {
      gateway.fail('lose response');
      script.method = () => charge().then(() => refuse(status));
      await app.send();
      expect(await app.send()).toMatchObject(told);
      expect(await operation()).toMatchObject({ answered });
    });
  });

  describe('what follows the last phase', () => {
    it.each([402, 404, 422])('is saved if it throws %i', async (status) => {
      let runs = 0;
      script.handler = async () => {
        runs++;
        await app.checkout();
        throw isHttp ? new DomainError(status) : new HttpException('Refused', status);
      };
      expect([await app.send(), await app.send()]).toMatchObject([{ status }, { status }]);
      expect([runs, gateway.ledger.length]).toEqual([1, 1]);
    });

    it('is reported once, with the fix, if it has an effect outside the @Resumable method', async () => {
      script.handler = async () => {
        const receipt = await app.checkout();
        await app.write('shipped');
        return receipt;
      };
      expect(await app.send()).toEqual(PAID);
      app.key += '-next';
      await app.send();
      expect(app.logged).toEqual([
        expect.stringMatching(/effect after its @Resumable method.*Move it into a phase/),
      ]);
    });
  });

  describe('a usage error that no retry can cure', () => {
    it.each([
      ['a name that is used twice', () => app.step('created'), 'Give each its own name'],
      ['a nested phase', () => app.phases.transaction('a', charge), 'move it before or after'],
      ['a result that cannot be stored', () => app.phases.transaction('a', () => Symbol()), '"a"'],
    ])('parks at once: %s', async (_, mistake, fix) => {
      script.method = () => app.step('created').then((): unknown => mistake());
      expect((await app.send()).status).toBeGreaterThanOrEqual(500);
      expect(await operation()).toMatchObject({
        state: 'parked',
        attempts: 1,
        lastError: expect.stringContaining(fix),
      });
      expect(await app.complete()).toBe(0);
    });
  });

  describe('after retention', () => {
    let payouts: number;
    beforeEach(() => {
      payouts = 0;
      script.handler = () => ({ id: ++payouts });
    });

    it.each([false, true])('a retry gets 410, and pays nothing (reaped: %s)', async (reaped) => {
      await app.send();
      await app.age(4 * DAY);
      if (reaped) await app.get(Reaper).runOnce();
      expect([await app.send(), await app.send()]).toEqual([GONE, GONE]);
      expect([payouts, await app.operation()]).toEqual([1, undefined]);
    });

    it('the same holds for what the completer has finished', async () => {
      script.handler = app.checkout;
      gateway.fail('lose response');
      await app.send();
      await app.complete();
      await app.age(4 * DAY);
      expect(await app.send()).toEqual(GONE);
      expect(await app.effects()).toEqual(['created', 'booked']);
    });

    it('another owner may use the key', async () => {
      await app.send();
      await app.age(4 * DAY);
      await app.get(Reaper).runOnce();
      script.scope = 'other';
      expect(await app.send()).toEqual({ status: 200, value: { id: 2 } });
    });

    it('another request may use the key', async () => {
      await app.send();
      await app.age(4 * DAY);
      expect(await app.send('plain', 2)).toEqual({ status: 200, value: { id: 2 } });
      await app.age(4 * DAY);
      expect([await app.send(), await app.send('plain', 2)]).toEqual([GONE, GONE]);
    });

    it('a request that had failed without an effect runs', async () => {
      const { handler } = script;
      script.handler = () => refuse(503);
      await app.send();
      script.handler = handler;
      await app.age(4 * DAY);
      expect(await app.send()).toEqual(PAID);
    });

    it('the key simply expires where only retentionMs is set', async () => {
      await app.send('brief');
      await app.age(DAY);
      expect(await app.send('brief')).toEqual({ status: 200, value: { id: 2 } });
    });
  });

  if (way === 'run') return;

  describe('an outer interceptor', () => {
    let receipts: number[];
    const sendReceipt = (value: { id: number }) => void receipts.push(value.id);
    beforeEach(() => {
      receipts = [];
      script.handler = async () => (await app.write('paid'), { id: 1 });
    });

    it.each<Variant>(['plain', 'transactional'])(
      'sends the receipt of a %s handler once, and maps its value once',
      async (variant) => {
        script.interceptor = (next) =>
          next.handle().pipe(
            tap(sendReceipt),
            map(({ id }) => ({ id: id + 10 })),
          );
        const told = { status: 200, value: { id: 11 } };
        expect([await app.send(variant), await app.send(variant)]).toEqual([told, told]);
        expect([receipts, await app.effects(), app.logged]).toEqual([[1], ['paid'], []]);
      },
    );

    it.each<[string, typeof script.interceptor]>([
      ['awaits the value', async (next) => of(await firstValueFrom(next.handle()))],
      [
        'awaits the value, and turns every error into its own',
        (next) => defer(() => firstValueFrom(next.handle())).pipe(catchError(() => refuse(502))),
      ],
      [
        'awaits the value, and has a fallback',
        async (next) => of(await firstValueFrom(next.handle()).catch(() => ({ id: 0 }))),
      ],
    ])('does not change a replay if it %s', async (_, interceptor) => {
      script.interceptor = interceptor;
      expect([await app.send(), await app.send()]).toEqual([PAID, PAID]);
      expect([await app.effects(), app.logged]).toEqual([['paid'], []]);
    });

    it('can refuse a replay on the way in', async () => {
      await app.send();
      script.interceptor = () => refuse(403);
      expect(await app.send()).toMatchObject({ status: 403 });
    });

    it('gets the value of an operation that the completer has finished once', async () => {
      script.handler = app.checkout;
      script.interceptor = (next) => next.handle().pipe(tap(sendReceipt));
      gateway.fail('lose response');
      await app.send();
      await app.complete();
      expect([await app.send(), await app.send(), receipts]).toEqual([PAID, PAID, [1]]);
    });

    it.each<Variant>(['plain', 'transactional'])(
      'that fails on the value of a %s handler leaves one write',
      async (variant) => {
        script.interceptor = (next) => next.handle().pipe(mergeMap(() => refuse(500)));
        expect(await app.send(variant)).toMatchObject({ status: 500 });
        script.interceptor = (next) => next.handle().pipe(tap(sendReceipt));
        expect([await whenFree(variant), await app.send(variant)]).toEqual([PAID, PAID]);
        expect([receipts, await app.effects()]).toEqual([[1], ['paid']]);
      },
    );

    (HAS_SERVER ? it : it.skip)(
      'cannot let a success out whose transaction fails to commit',
      async () => {
        const loseLease = (value: unknown) => app.steal().then(() => value);
        script.interceptor = (next) => next.handle().pipe(mergeMap(loseLease));
        expect((await app.send('transactional')).code).toMatch(/^idempotency_/);
        expect(await app.effects()).toEqual([]);
      },
    );

    it('sees the writes of a transactional handler, which commit with its answer', async () => {
      const seen: unknown[] = [];
      const look = async (value: unknown) => {
        seen.push(await app.effects(), HAS_SERVER ? await asBystander(() => app.effects()) : []);
        return value;
      };
      script.interceptor = (next) => next.handle().pipe(mergeMap(look));
      expect(await app.send('transactional')).toEqual(PAID);
      expect(seen).toEqual([['paid'], []]);
      expect(await operation()).toMatchObject({ answered: true });
    });

    describe.each<[string, (...both: Observable<unknown>[]) => Observable<unknown>]>([
      ['that times out', race],
      [
        'that times out, and stays subscribed',
        (...both) => from(Promise.race(both.map((each) => firstValueFrom(each)))),
      ],
    ])('%s', (_, limit) => {
      it.each<[Variant, object]>([
        ['plain', UNKNOWN],
        ['transactional', { status: 408 }],
      ])('on a %s handler gives %j, and leaves one write', async (variant, told) => {
        const [timeout, gate, { handler }] = [new Subject<never>(), new Gate(), script];
        script.interceptor = (next) => limit(next.handle(), timeout);
        script.handler = async () => {
          timeout.error(new HttpException('Too slow', 408));
          await gate.opened;
          return handler();
        };
        const first = await app.send(variant);
        gate.open();
        script.handler = handler;
        script.interceptor = (next) => next.handle();
        expect([first, await whenFree(variant)]).toMatchObject([told, PAID]);
        expect(await app.effects()).toEqual(['paid']);
      });
    });

    describe('with retry()', () => {
      beforeEach(() => void (script.interceptor = (next) => next.handle().pipe(retry(2))));

      it.each<Variant>(['plain', 'transactional'])(
        'gets a new attempt of a %s handler',
        async (variant) => {
          const { handler } = script;
          let runs = 0;
          script.handler = () => (++runs < 3 ? refuse(503) : handler());
          expect([await app.send(variant), await app.send(variant)]).toEqual([PAID, PAID]);
          expect([runs, await app.effects()]).toEqual([3, ['paid']]);
        },
      );

      it('resumes the phases, and charges once', async () => {
        script.handler = app.checkout;
        gateway.fail('lose response');
        expect(await app.send()).toEqual(PAID);
        expect([gateway.ledger.length, await app.effects()]).toEqual([1, ['created', 'booked']]);
      });

      it('does not repeat an effect', async () => {
        script.handler = () => app.write('paid').then(() => refuse(500));
        expect(await app.send()).toMatchObject(UNKNOWN);
        expect(await app.effects()).toEqual(['paid']);
      });

      it('does not repeat a decline', async () => {
        let runs = 0;
        script.handler = () => (runs++, refuse(402));
        expect([await app.send(), await app.send()]).toMatchObject([
          { status: 402 },
          { status: 402 },
        ]);
        expect(runs).toBe(1);
      });

      it.each<Variant>(['plain', 'transactional'])(
        'leaves one write of a %s handler if the failure is its own',
        async (variant) => {
          let tries = 0;
          const failOnce = (value: unknown) =>
            ++tries > 1 ? of(value) : throwError(() => new Error());
          script.interceptor = (next) => next.handle().pipe(mergeMap(failOnce), retry(1));
          expect([await app.send(variant), await app.send(variant)]).toEqual([PAID, PAID]);
          expect([tries, await app.effects()]).toEqual([2, ['paid']]);
        },
      );
    });
  });
});
