import {
  Body,
  ClassSerializerInterceptor,
  Controller,
  type INestApplication,
  Injectable,
  type NestInterceptor,
  Post,
  Res,
  UseInterceptors,
} from '@nestjs/common';
import { Exclude } from 'class-transformer';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Deduplicated, OnOutboxMessage, type OutboxMessage } from 'payonce';
import { delay, tap } from 'rxjs';
import Stripe from 'stripe';
import { DataSource } from 'typeorm';
import { PLATFORMS } from '../support/app';
import { ROOT } from '../support/server-process';
import { type EventsApp, useEventsApps } from './fixture';
import { StripeWebhookController } from './stripe-webhook';

const { start } = useEventsApps();
const SECRET = (process.env.STRIPE_WEBHOOK_SECRET = 'whsec_test');

let slowWork: Promise<void> | undefined;

@Injectable()
class Wallet {
  constructor(private readonly dataSource: DataSource) {}

  @OnOutboxMessage('charge.succeeded', { consumer: 'wallet', transactional: false })
  async credit({ payload }: OutboxMessage<Stripe.Charge>) {
    await slowWork;
    await this.dataSource.query('INSERT INTO effects (name) VALUES ($1)', [payload.id]);
  }
}

@Controller()
class Hooks {
  constructor(private readonly dataSource: DataSource) {}

  @Post('plain')
  @Deduplicated({ consumer: 'plain', id: (body) => body.id, scope: (body) => body.sender })
  async plain(@Body() body: any, @Res({ passthrough: true }) response: any) {
    await this.dataSource.query('INSERT INTO effects (name) VALUES ($1)', [body.sender]);
    if (body.then === 'throw') throw new Error('Failed');
    if (body.then === 'spoil') await this.dataSource.query('SELECT 1 / 0').catch(() => {});
    if (body.then === 'defer') response.status(503);
    return { received: true };
  }

  @Post('itself')
  @Deduplicated({ consumer: 'itself', id: (body) => body.id })
  itself(@Res() response: any) {
    response.send();
  }
}

class Receipt {
  received = true;
  @Exclude() riskScore = 'hidden-from-the-sender';
}

let onWayOut: (value: unknown) => void;

const wayOut: NestInterceptor = {
  intercept: (_, next) =>
    next.handle().pipe(
      delay(100),
      tap((value) => onWayOut(value)),
    ),
};

@Controller('acknowledging')
@UseInterceptors(ClassSerializerInterceptor, wayOut)
class Acknowledging {
  @Post('text')
  @Deduplicated({ consumer: 'text', id: (body) => body.id })
  text(@Res({ passthrough: true }) response: any) {
    response.status(202).header('x-receipt', 'r-1').header('set-cookie', 'session=1');
    return '[accepted]';
  }

  @Post('object')
  @Deduplicated({ consumer: 'object', id: (body) => body.id })
  object() {
    return new Receipt();
  }

  @Post('empty')
  @Deduplicated({ consumer: 'empty', id: (body) => body.id })
  empty() {}
}

describe.each(PLATFORMS)('a duplicate webhook on %s', (platform) => {
  let app: EventsApp;
  const startWith = async (...encryption: Buffer[]) => {
    const idempotency = encryption.length > 0 ? { encryption } : {};
    app = await start({}, { platform, controllers: [Acknowledging], idempotency });
  };
  beforeEach(() => void (onWayOut = () => {}));

  const send = async (path: string, id: unknown = 1) => {
    const response = await app.post(`/acknowledging/${path}`, undefined, { id });
    const { status, headers } = response;
    const [type, receipt] = [headers.get('content-type'), headers.get('x-receipt')];
    return { status, type, receipt, body: await response.text() };
  };
  const stored = async (): Promise<string> =>
    (await app.dataSource.query('SELECT acknowledgement FROM idempotency_inbox'))
      .map((row: any) => String(row.acknowledgement))
      .join();

  it('gets the status, headers and body of the first, under any of its ids', async () => {
    await startWith();
    const first = await send('text', ['a', 'b']);
    expect(first).toMatchObject({ status: 202, receipt: 'r-1', body: '[accepted]' });
    for (const id of ['a', ['b', 'c'], 'c']) expect(await send('text', id)).toEqual(first);
    expect(await stored()).not.toContain('session');
  });

  it('gets the same while the first is still on its way out', async () => {
    await startWith();
    const answers = await Promise.all([1, 2, 3].map(() => send('object')));
    expect(answers.map(({ body }) => body)).toEqual(Array(3).fill('{"received":true}'));
  });

  it('gets its text although the first response never left', async () => {
    await startWith();
    onWayOut = () => {
      throw new Error('Failed after the commit');
    };
    expect((await send('text')).status).toBe(500);
    expect(await send('text')).toMatchObject({ status: 202, receipt: 'r-1', body: '[accepted]' });
  });

  it('finds no field in the store that a serializer hides', async () => {
    await startWith();
    let draft!: Promise<string>;
    onWayOut = () => void (draft = stored());
    expect(await send('object')).toEqual(await send('object'));
    expect(await stored()).toContain('received');
    expect((await draft) + (await stored())).not.toContain('hidden');
  });

  it('is acknowledged from encrypted content, and stays a duplicate without the key', async () => {
    await startWith(randomBytes(32));
    expect(await send('text')).toEqual(await send('text'));
    expect(await stored()).not.toMatch(/accepted|r-1|null/);
    await startWith(randomBytes(32));
    expect(await send('text')).toMatchObject({ status: 201, body: '' });
  });

  it('gives outer interceptors no value, and exception filters no error', async () => {
    const [values, errors]: unknown[][] = [[], []];
    const filter = { catch: (error: unknown) => void errors.push(error) };
    const configure = (nest: INestApplication) => nest.useGlobalFilters(filter);
    app = await start({}, { platform, controllers: [Acknowledging], configure });
    onWayOut = (value) => void values.push(value);
    expect(await send('text')).toEqual(await send('text'));
    await send('empty');
    expect([values, errors]).toEqual([['[accepted]', undefined], []]);
  });

  it('costs no byte where the acknowledgement is empty', async () => {
    await startWith();
    expect(await send('empty')).toEqual(await send('empty'));
    expect(await app.count('inbox', 'acknowledgement IS NULL')).toBe(1);
  });
});

describe.each(PLATFORMS)('webhooks on %s', (platform) => {
  let app: EventsApp;
  beforeEach(async () => {
    const controllers = [StripeWebhookController, Hooks];
    app = await start({}, { platform, controllers, providers: [Wallet], nest: { rawBody: true } });
  });

  const status = async (path: string, body: object, headers?: Record<string, string>) =>
    (await app.post(path, undefined, body, { headers })).status;

  const send = (id: string | undefined, charge: string, signing: object = {}) => {
    const event = { id, type: 'charge.succeeded', data: { object: { id: charge } } };
    const signed = { payload: JSON.stringify(event), secret: SECRET, ...signing };
    const signature = Stripe.webhooks.generateTestHeaderString(signed);
    return status('/webhooks/stripe', event, { 'stripe-signature': signature });
  };

  it('answer 200 before the slow work, and credit once for two deliveries and two ids', async () => {
    const release = Promise.withResolvers<void>();
    slowWork = release.promise;
    const sent = ['evt_1', 'evt_1', 'evt_2', 'evt_1'].map((id) => send(id, 'ch_1'));
    expect(await Promise.all([...sent, send('evt_3', 'ch_2')])).toEqual(Array(5).fill(200));
    expect(await app.effects()).toEqual([]);
    release.resolve();
    await app.drained();
    expect((await app.effects()).sort()).toEqual(['ch_1', 'ch_2']);
  });

  it('keep no id of an event with a wrong or stale signature, or without an id', async () => {
    for (const wrong of [{ secret: 'whsec_other' }, { timestamp: 1 }, { payload: '{}' }]) {
      expect(await send('evt_1', 'ch_1', wrong)).toBe(400);
    }
    expect(await status('/webhooks/stripe', { id: 'evt_1' })).toBe(400);
    expect(await send(undefined, 'ch_1')).toBe(500);
    expect(await app.count('inbox')).toBe(0);
  });

  it('answer 2xx only for what has committed', async () => {
    const event = { id: 1, sender: 'a' };
    expect(await status('/plain', { ...event, then: 'throw' })).toBe(500);
    expect(await status('/plain', { ...event, then: 'spoil' })).toBe(500);
    expect(await (await app.post('/plain', undefined, event)).json()).toEqual({ received: true });
    expect(await status('/plain', event)).toBe(201);
    expect(await app.effects()).toEqual(['a']);
  });

  it('handle the redelivery of an event that the route has answered with an error status', async () => {
    const event = { id: 1, sender: 'a' };
    const deferred = await app.post('/plain', undefined, { ...event, then: 'defer' });
    expect([deferred.status, await deferred.json()]).toEqual([503, { received: true }]);
    expect(await app.effects()).toEqual([]);
    expect(await status('/plain', event)).toBe(201);
    expect(await app.effects()).toEqual(['a']);
  });

  it('keep senders apart, and refuse an event without one', async () => {
    const statuses = [];
    for (const sender of ['a', 'b', undefined])
      statuses.push(await status('/plain', { id: 1, sender }));
    expect(statuses).toEqual([201, 201, 500]);
    expect(await app.effects()).toEqual(['a', 'b']);
  });

  it('refuse a route that would answer before its commit', async () => {
    expect(await status('/itself', { id: 1 })).toBe(500);
    expect(await app.count('inbox')).toBe(0);
  });
});

it('tests the very recipe that the manual shows', () => {
  const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
  const [, recipe] = read('test/events/stripe-webhook.ts').split('starts here.\n');
  expect(read('docs/events.md')).toContain(recipe);
});
