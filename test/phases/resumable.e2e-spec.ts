import {
  type ArgumentsHost,
  Body,
  Catch,
  Controller,
  type ExceptionFilter,
  HttpException,
  Injectable,
  Post,
  Scope,
  SetMetadata,
  UseFilters,
  ValidationPipe,
} from '@nestjs/common';
import { IsInt } from 'class-validator';
import type { IncomingMessage } from 'node:http';
import {
  Completer,
  IdempotencyAdmin,
  IdempotencyEvents,
  Idempotent,
  Phases,
  Resumable,
} from 'payonce';
import { DataSource } from 'typeorm';
import { startApp } from '../support/app';
import { until } from '../support/until';
import { Provider } from './provider';
import { BY_HAND, failureOf, Rig, SCOPE, useRig } from './rig';

const HOUR = 3_600_000;
/** Past the completer's longest wait, and within a key's lifetime at its provider. */
const A_WHILE = HOUR / 4;

class PaymentDto {
  @IsInt() cents!: number;

  describe() {
    return `${this.cents} cents`;
  }
}

let gateway: Provider;
/** The arguments of each attempt. */
let seen: unknown[][];
let beforeCharge: () => unknown;
let whileSettling: string;

@Injectable()
class Payments {
  constructor(
    private readonly phases: Phases,
    private readonly dataSource: DataSource,
  ) {}

  @Resumable('pay')
  @SetMetadata('audited', true)
  async pay(dto: PaymentDto, receivedAt: Date) {
    seen.push([dto, receivedAt]);
    await rig.step('created');
    const charge = await this.phases.call('charge', async (context) => {
      await beforeCharge();
      return gateway.charge(context);
    });
    await this.phases.transaction('settled', async () => {
      await rig.write('settled');
      await this.dataSource.query(whileSettling);
    });
    if (dto.cents === 402) throw new HttpException({ declined: charge.id }, 402);
    return { paid: dto.describe(), charge: charge.id };
  }

  @Resumable('other')
  other(...values: unknown[]) {
    return Promise.resolve(values);
  }
}

/** Replaces a method and drops its metadata, as many decorators do. */
const Wrapped: MethodDecorator = (_target, _property, descriptor: PropertyDescriptor) => {
  const method = descriptor.value;
  descriptor.value = function (...values: unknown[]) {
    return method.apply(this, values);
  };
};

class BaseRefunds {
  @Wrapped
  @Resumable('wrapped')
  wrapped({ id }: { id: string }) {
    return rig.phases.call(`refund:${id}`, gateway.charge);
  }

  @Resumable('overridden')
  overridden({ id }: { id: string }) {
    return rig.phases.call(`refund:${id}`, gateway.charge);
  }
}

@Injectable()
class Refunds extends BaseRefunds {
  override overridden({ id }: { id: string }) {
    return super.overridden({ id });
  }
}

@Catch()
class AlwaysBadRequest implements ExceptionFilter {
  catch(_: unknown, host: ArgumentsHost) {
    host.switchToHttp().getResponse().status(400).json({ bad: true });
  }
}

@Controller()
class PaymentsController {
  constructor(private readonly payments: Payments) {}

  @Post('pay')
  @Idempotent()
  pay(@Body(new ValidationPipe({ transform: true })) dto: PaymentDto) {
    return this.payments.pay(dto, new Date());
  }

  @Post('filtered')
  @Idempotent()
  @UseFilters(AlwaysBadRequest)
  filtered(@Body(new ValidationPipe({ transform: true })) dto: PaymentDto) {
    return this.pay(dto);
  }
}

const rig = useRig({
  controllers: [PaymentsController],
  providers: [Payments, { provide: 'alias', useExisting: Payments }, Refunds],
  idempotency: { completer: { ...BY_HAND, concurrency: 3 } },
});

const pay = (cents = 100, path = '/pay') => rig.app.post(path, rig.key, { cents });
const complete = () => rig.get(Completer).runOnce();
const abandon = async (cents?: number) => {
  gateway.fail('lose response');
  expect((await pay(cents)).status).toBe(503);
};

beforeEach(async () => {
  [gateway, seen, whileSettling] = [new Provider(), [], 'SELECT 1'];
  beforeCharge = () => undefined;
  await rig.dataSource.query('TRUNCATE idempotency_keys, idempotency_phases');
});

describe('over HTTP', () => {
  it('answers an unknown call with 503 and Retry-After, and says no more', async () => {
    gateway.fail('lose response');
    const response = await pay();
    const body = await response.text();

    expect([response.status, response.headers.get('retry-after')]).toEqual([503, '1']);
    expect(JSON.parse(body)).toMatchObject({ code: 'idempotency_outcome_unknown' });
    expect(body).not.toContain('socket hang up');
  });

  it('runs once for a client that hangs up during the charge, and answers its retry', async () => {
    const client = new AbortController();
    const hungUp = Promise.withResolvers<void>();
    rig.app.nest.getHttpServer().once('request', (request: IncomingMessage) => {
      request.socket.once('close', () => hungUp.resolve());
    });
    beforeCharge = () => (client.abort(), hungUp.promise);
    await failureOf(rig.app.post('/pay', rig.key, { cents: 100 }, { signal: client.signal }));
    await until(async () => (await rig.operation())?.state === 'completed');

    const retry = await pay();
    expect([retry.status, await retry.json()]).toEqual([201, { paid: '100 cents', charge: 1 }]);
    expect(await rig.effects()).toEqual(['created', 'settled']);
    expect(gateway.requests).toHaveLength(1);
  });

  it('does not save a timeout after the charge that a filter turns into 400', async () => {
    whileSettling = `DO $$ BEGIN RAISE 'statement timeout' USING ERRCODE = '57014'; END $$`;
    await pay(100, '/filtered');
    expect(await rig.operation()).toMatchObject({ state: 'open', answer: null });

    whileSettling = 'SELECT 1';
    expect((await pay(100, '/filtered')).status).toBe(201);
    expect(await rig.effects()).toEqual(['created', 'settled']);
    expect(gateway.requests).toHaveLength(1);
  });
});

describe('@Resumable', () => {
  it('gives the completer and every retry the first arguments, DTOs included', async () => {
    await abandon();
    await abandon();
    await rig.age(A_WHILE);
    await complete();
    await pay();

    expect(seen).toStrictEqual([seen[0], seen[0], seen[0], seen[0]]);
    expect(seen[3]).toEqual([expect.any(PaymentDto), expect.any(Date)]);
  });

  it('erases arguments and records with the answer', async () => {
    await abandon();
    expect((await rig.operation())?.arguments?.toString()).toContain('"cents":100');
    await pay();

    expect(await rig.operation()).toMatchObject({ entry: null, arguments: null });
    expect(await rig.records()).toEqual([]);
  });

  it('is an ordinary method outside an operation, and keeps its metadata', async () => {
    const notData = () => undefined;
    expect(await rig.get(Payments).other(notData)).toEqual([notData]);
    expect(Reflect.getMetadata('audited', Payments.prototype.pay)).toBe(true);
  });

  const other = (...values: unknown[]) => rig.get(Payments).other(...values);

  it.each<[string, () => Promise<unknown>, string]>([
    ['a second entry', () => other().then(other), 'is the second entry of one operation'],
    ['a phase before it', () => rig.step('a').then(other), 'was entered after phase "a"'],
    ['a phase after it', () => other().then(() => rig.step('z')), '"z" lies outside'],
    ['an argument that is not data', () => other({ send() {} }), 'values.0.send is a function'],
    ['arguments above 1 MiB', () => other('x'.repeat(2 ** 20)), 'larger than 1048576 bytes'],
  ])('refuses %s', async (_, handler, message) => {
    await expect(rig.run(handler)).rejects.toThrow(message);
  });

  it('parks an operation that comes back through another entry', async () => {
    await failureOf(rig.runResumable(() => rig.step('a').then(() => Promise.reject(new Error()))));
    expect((await failureOf(rig.run(other))).reason).toContain("began in 'script'");
    expect(await rig.operation()).toMatchObject({ state: 'parked' });
  });

  it('stops the start of an application that the completer could not serve', async () => {
    @Injectable()
    class Twin {
      @Resumable('pay') pay() {}
    }
    @Injectable({ scope: Scope.REQUEST })
    class PerRequest {
      @Resumable('refund') refund() {}
    }
    @Injectable({ scope: Scope.TRANSIENT })
    class PerConsumer {
      @Resumable('refund') refund() {}
    }
    const start = async (...providers: any[]) => {
      let close!: () => Promise<void>;
      const configure = (app: any) => (close = () => app.get(DataSource).destroy());
      await startApp({ database: rig.database, providers, configure }).then(
        (app) => app.close(),
        (error) => close().then(() => Promise.reject(error)),
      );
    };

    await expect(start(Payments, Twin)).rejects.toThrow("Two methods are marked @Resumable('pay')");
    await expect(start(PerRequest)).rejects.toThrow('is on a request-scoped provider');
    await expect(start(PerConsumer)).rejects.toThrow('is on a transient provider');
    await expect(start(Payments, { provide: 'other gateway', useClass: Payments })).rejects.toThrow(
      'Payments is provided twice',
    );
    expect(() => Resumable('')).toThrow('needs a name');
  });
});

describe('the completer', () => {
  it.each([
    [100, 201, { paid: '100 cents', charge: 1 }],
    [402, 402, { declined: 1 }],
  ])('finishes %d cents alone, and a late retry gets its %d', async (cents, status, body) => {
    await abandon(cents);
    await rig.age(A_WHILE);
    expect(await complete()).toBe(1);
    expect(await rig.effects()).toEqual(['created', 'settled']);
    expect(await rig.operation()).toMatchObject({ state: 'completed', resume_in_ms: null });

    await rig.age(60 * HOUR);
    for (const response of [await pay(cents), await pay(cents)]) {
      expect([response.status, await response.json()]).toEqual([status, body]);
    }
    expect(await rig.effects()).toEqual(['created', 'settled']);
    expect([gateway.requests.length, gateway.ledger.length]).toEqual([2, 1]);
    expect(await rig.records()).toEqual([]);
  });

  it('keeps the refusal of a transaction, so that a late retry does not run it after all', async () => {
    let debit = (): unknown => Promise.reject(new Error('Interrupted'));
    const handler = () => rig.step('created').then(() => rig.phases.transaction('debit', debit));
    await failureOf(rig.runResumable(handler));
    debit = () => Promise.reject(new HttpException('No funds', 402));
    await rig.age(A_WHILE);
    await complete();

    debit = () => rig.write('debited');
    await expect(rig.runResumable(handler)).rejects.toMatchObject({ status: 402 });
    expect(await rig.effects()).toEqual(['created']);
  });

  it('parks a refusal that cannot be recorded, where it would end the process', async () => {
    let error = new Error('Interrupted');
    const debit = () => rig.phases.transaction('debit', () => Promise.reject(error));
    await failureOf(rig.runResumable(() => rig.step('created').then(debit)));
    error = new HttpException({ balance: 5n }, 402);
    await rig.age(A_WHILE);
    await complete();

    expect(await rig.operation()).toMatchObject({
      state: 'parked',
      last_error: expect.stringContaining('The error of phase "debit" cannot be recorded'),
    });
  });

  it.each(['wrapped', 'overridden'] as const)('finds a method that is %s', async (method) => {
    gateway.fail('lose response');
    await failureOf(rig.run(() => rig.get(Refunds)[method]({ id: 'order' })));
    await rig.age(A_WHILE);
    await complete();
    expect(await rig.operation()).toMatchObject({ state: 'completed' });
  });

  it('goes on to the others when an attempt hangs beyond maxRunMs', async () => {
    const keys = [`${rig.key}:hangs`, rig.key];
    const idempotency = { maxRunMs: 1000, completer: { ...BY_HAND, concurrency: 1 } };
    const instance = await new Rig().start(rig.database, { idempotency });
    try {
      for (const key of keys) {
        const fail = () => rig.step('created', key).then(() => Promise.reject(new Error()));
        await failureOf(rig.runResumable(fail, { key }));
      }
      instance.teach(() => new Promise(() => undefined), keys[0]);
      instance.teach(() => instance.step('created'), rig.key);
      await rig.age(2 * HOUR, keys[0]);
      await rig.age(A_WHILE);

      void instance.get(Completer).runOnce();
      await until(async () => (await rig.operation())?.state === 'completed', 15_000);
    } finally {
      await instance.app.close();
    }
  });

  it('backs off from a second to five minutes, and parks after 48 hours', async () => {
    const parked = jest.fn();
    const stop = rig.get(IdempotencyEvents).on('parked', parked);
    const fail = () => rig.step('created').then(() => Promise.reject(new Error('Still down')));
    await failureOf(rig.runResumable(fail));

    for (let attempt = 1; attempt <= 15; attempt++) {
      const waitMs = (await rig.operation())!.resume_in_ms!;
      const leastMs = Math.min(1000 * 2 ** (attempt - 1), HOUR / 12 / 1.5);
      // Less the time since the attempt ended, which a busy machine stretches.
      expect(waitMs).toBeGreaterThan(leastMs - 5000);
      expect(waitMs).toBeLessThanOrEqual(leastMs * 1.5);
      if (attempt > 4) expect(await complete()).toBe(0);
      await rig.age(leastMs * 1.5);
      expect(await complete()).toBe(1);
    }
    await rig.age(48 * HOUR);
    await complete();
    await rig.age(48 * HOUR);

    expect(await complete()).toBe(0);
    expect(await rig.operation()).toMatchObject({ state: 'parked' });
    expect(parked.mock.calls).toEqual([
      [expect.objectContaining({ reason: 'It has been open for too long.' })],
    ]);
    const content = await rig.get(IdempotencyAdmin).content({ scope: SCOPE, key: rig.key });
    expect(content!.error).toContain('Still down');
    stop();
  });

  it('parks an operation without an entry, which its client can still finish', async () => {
    await rig.interrupt(() => rig.step('created'));
    expect(await complete()).toBe(0);
    await rig.age(A_WHILE);
    await complete();

    expect(await rig.operation()).toMatchObject({
      state: 'parked',
      last_error: expect.stringContaining('has no @Resumable method'),
    });
    expect(await rig.run(() => rig.step('created'))).toBe('created');
    expect(await rig.operation()).toMatchObject({ state: 'completed' });
  });

  it('leaves an operation without phases alone', async () => {
    await failureOf(rig.runResumable(() => Promise.reject(new Error())));
    await rig.age(A_WHILE);
    expect(await complete()).toBe(0);
  });

  it('leaves an entry that it does not know to an instance that does, until it is too old', async () => {
    const old = await new Rig().start(rig.database);
    try {
      await abandon();
      await rig.age(A_WHILE);
      expect(await old.get(Completer).runOnce()).toBe(0);
      gateway.fail('lose response');
      expect(await complete()).toBe(1);

      await rig.age(48 * HOUR);
      await old.get(Completer).runOnce();
      expect(await rig.operation()).toMatchObject({ state: 'parked' });
    } finally {
      await old.app.close();
    }
  });

  it('works off a backlog by itself, and never more than "concurrency" at once', async () => {
    const keys = Array.from({ length: 10 }, (_, index) => `${rig.key}:${index}`);
    const answered = Promise.withResolvers<void>();
    let [resuming, running, most] = [false, 0, 0];
    const call = async ({ key }) => {
      if (!resuming) throw new Error(`Down for ${key}`);
      most = Math.max(most, ++running);
      await answered.promise;
      running--;
    };
    for (const key of keys) {
      await failureOf(rig.runResumable(() => rig.phases.call('charge', call), { key }));
      await rig.age(A_WHILE, key);
    }
    resuming = true;
    const passes = Promise.all([complete(), complete()]);
    await until(() => running >= 3);
    expect(await complete()).toBe(0);
    answered.resolve();
    await passes;

    for (const key of keys) await until(async () => (await rig.operation(key))?.state !== 'open');
    expect(most).toBe(3);
  });
});
