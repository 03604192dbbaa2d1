// The application that wrote the fixtures. Its routes, phases and class names are stored in them.
import {
  Body,
  type CallHandler,
  Controller,
  Header,
  HttpException,
  Inject,
  Injectable,
  type NestInterceptor,
  Post,
} from '@nestjs/common';
import {
  type CallContext,
  Idempotency,
  Idempotent,
  Inbox,
  type Inquiry,
  OnOutboxMessage,
  type OutboxMessage,
  OutboxModule,
  Phases,
  Resumable,
} from 'payonce';
import { type Observable, Subject, takeUntil, throwIfEmpty } from 'rxjs';
import { DataSource } from 'typeorm';
import { type AppSetup, post, startApp, type TestApp } from '../support/app';

/** Everything that has happened: writes, and charges at the provider, which drops a known key. */
export const EFFECTS_TABLE = `CREATE TABLE effects (
  id serial PRIMARY KEY, scope text, key text, what text, provider_key text UNIQUE)`;

/** Each scope has every state, the second one encrypted. */
export const SCOPES = ['plain', 'encrypted'] as const;

/** A key for these fixtures only. */
export const ENCRYPTION = [Buffer.alloc(32, 'fixture')];

/** What a request asks for. */
export class Order {
  scope!: string;
  key!: string;
}

/** A value with every type that the codec adds to JSON. */
export class Receipt {
  at = new Date('2026-07-01T12:00:00.123Z');
  total = 2n ** 64n;
  signature = Buffer.of(0, 255);
  oddities = [undefined, NaN, -0, { $: 'Zoë\0' }];
}

/** Where the writer of a fixture steps in. */
@Injectable()
export class Interruptions implements NestInterceptor {
  /** By effect. Each runs once, right after it. */
  readonly after = new Map<string, () => unknown>();
  /** Answers in the handler's place, as a timeout would. */
  readonly timeout = new Subject<void>();

  intercept(_context: unknown, next: CallHandler): Observable<unknown> {
    const late = (): Error => new HttpException('Too late', 408);
    return next.handle().pipe(takeUntil(this.timeout), throwIfEmpty(late));
  }
}

/** The application's work. */
@Injectable()
export class Payments {
  @Inject() private readonly dataSource!: DataSource;
  @Inject() private readonly idempotency!: Idempotency;
  @Inject() private readonly inbox!: Inbox;
  @Inject() private readonly phases!: Phases;
  @Inject() private readonly interruptions!: Interruptions;

  async write({ scope, key }: Order, what: string, providerKey?: string): Promise<Receipt> {
    await this.dataSource.query(
      `INSERT INTO effects (scope, key, what, provider_key) VALUES ($1, $2, $3, $4)
       ON CONFLICT DO NOTHING`,
      [scope, key, what, providerKey],
    );
    const interruption = this.interruptions.after.get(what);
    this.interruptions.after.delete(what);
    await interruption?.();
    return new Receipt();
  }

  @Resumable('pay')
  pay(order: Order, inquires: boolean): Promise<object> {
    return this.payWithoutEntry(order, inquires);
  }

  async payWithoutEntry(order: Order, inquires = false): Promise<object> {
    const charge = ({ key }: CallContext): Promise<Receipt> => this.write(order, 'charged', key);
    const inquire = async ({ key }: CallContext): Promise<Inquiry<Receipt>> => {
      const text = 'SELECT FROM effects WHERE provider_key = $1';
      const found = await this.dataSource.query<unknown[]>(text, [key]);
      return found.length ? { status: 'found', result: new Receipt() } : { status: 'not_found' };
    };
    const created = await this.phases.transaction('created', () => this.write(order, 'created'));
    await this.phases.transaction('reserved', () => this.write(order, 'reserved'));
    const charged = await this.phases.call('charge', charge, inquires ? { inquire } : {});
    await this.phases.transaction('settled', () => this.write(order, 'settled'));
    return { total: String(created.total + 1n), year: charged.at.getUTCFullYear() };
  }

  job(order: Order): Promise<Receipt> {
    const fingerprint = [new Receipt(), 1.5];
    return this.idempotency.run({ ...order, fingerprint }, () => this.write(order, 'ran'));
  }

  event(order: Order): Promise<unknown> {
    const event = { consumer: 'webhooks', scope: order.scope, id: order.key };
    return this.inbox.once(event, () => this.write(order, 'received'));
  }

  @OnOutboxMessage('paid', { consumer: 'receipts' })
  deliver({ payload, headers }: OutboxMessage<Order & { receipt: Receipt }>): Promise<Receipt> {
    return this.write(payload, `${headers.name} ${payload.receipt.at.getUTCFullYear()}`);
  }
}

@Controller()
class Routes {
  constructor(private readonly payments: Payments) {}

  @Post('json')
  @Idempotent({ leaseMs: 3000 })
  async json(@Body() order: Order): Promise<object> {
    return { year: (await this.payments.write(order, 'ran')).at.getUTCFullYear() };
  }

  @Post('text')
  @Header('Content-Type', 'text/csv; charset=utf-8')
  @Header('Location', '/receipts/1')
  @Idempotent({ transactional: true })
  text(@Body() order: Order): Promise<string> {
    return this.payments.write(order, 'ran').then(() => 'Zoë;1');
  }

  @Post('large')
  @Idempotent({ maxAnswerBytes: 1 })
  large(@Body() order: Order): Promise<object> {
    return this.json(order);
  }

  @Post('brief')
  @Idempotent({ retentionMs: 60_000 })
  brief(@Body() order: Order): Promise<object> {
    return this.json(order);
  }

  @Post('card')
  @Idempotent()
  card(@Body() order: Order): Promise<object> {
    return this.payments.pay(Object.assign(new Order(), order), false);
  }

  @Post('bank')
  @Idempotent()
  bank(@Body() order: Order): Promise<object> {
    return this.payments.pay(order, true);
  }

  @Post('no-entry')
  @Idempotent()
  noEntry(@Body() order: Order): Promise<object> {
    return this.payments.payWithoutEntry(order);
  }
}

/** Starts it, with the completer, the reaper and the relay left to the caller. */
export function startApplication(
  database: AppSetup['database'],
  encryption?: Buffer[],
): Promise<TestApp> {
  return startApp({
    database,
    idempotency: { completer: false, reaper: false, classes: [Receipt], encryption },
    imports: [OutboxModule.forRoot({ relay: false, maxAttempts: 1 })],
    controllers: [Routes],
    providers: [Payments, Interruptions],
    configure: (app) => app.useGlobalInterceptors(app.get(Interruptions)),
  });
}

/** Sends the request of an order. Every release must give it the same fingerprint. */
export function send(
  { url }: Pick<TestApp, 'url'>,
  route: string,
  order: Order,
): Promise<Response> {
  const headers = { 'x-account': order.scope };
  return post(`${url}/${route}?b=2&a=%C3%AB`, `key of ${order.key}`, order, { headers });
}
