import { ClassSerializerInterceptor, Controller, UseInterceptors } from '@nestjs/common';
import {
  Ctx,
  EventPattern,
  MessagePattern,
  type MicroserviceOptions,
  Payload,
  RmqContext,
  Transport,
} from '@nestjs/microservices';
import { Exclude } from 'class-transformer';
import { Idempotent, IdempotencyEvents, Phases } from 'payonce';
import { from, type Observable } from 'rxjs';
import { DataSource } from 'typeorm';
import { startApp, type TestApp } from '../support/app';
import type { TestDatabase } from '../support/database';

/** The payload of every message. */
export interface Charge {
  account: string;
  amount: number;
  idempotencyKey?: string;
}

class Assessment {
  @Exclude() riskNote = 'secret';

  constructor(readonly state: string) {}
}

/** What a test makes the handlers do. */
export const script = {
  beforeCharge: (): unknown => undefined,
  gateway: (key: string): unknown => key,
};

/** Handlers that write one row for each charge. */
@Controller()
@Idempotent({ scope: (charge: Charge) => charge.account })
export class ChargesController {
  constructor(
    private readonly dataSource: DataSource,
    private readonly phases: Phases,
  ) {}

  @MessagePattern(['charge', 'refund'])
  async charge({ amount }: Charge): Promise<{ id: number }> {
    await script.beforeCharge();
    const sql = 'INSERT INTO charges (amount) VALUES ($1) RETURNING id';
    return (await this.dataSource.query<{ id: number }[]>(sql, [amount]))[0];
  }

  @MessagePattern('steps')
  async steps(charge: Charge): Promise<Observable<unknown>> {
    return from(['accepted', await this.charge(charge)]);
  }

  @MessagePattern('assess')
  @UseInterceptors(ClassSerializerInterceptor)
  async assess(charge: Charge): Promise<Observable<Assessment>> {
    await this.charge(charge);
    return from([new Assessment('pending'), new Assessment('passed')]);
  }

  @MessagePattern('pay')
  async pay(charge: Charge): Promise<object> {
    const row = await this.phases.transaction('opened', () => this.charge(charge));
    await this.phases.call('charge', ({ key }) => script.gateway(key));
    return row;
  }
}

/** The same, and events, which need a broker that redelivers. */
@Controller()
@Idempotent({ scope: (charge: Charge) => charge.account })
export class OrdersController extends ChargesController {
  @EventPattern('ordered')
  async onOrdered(charge: Charge): Promise<void> {
    await this.pay(charge);
  }

  @EventPattern('ordered-and-acked')
  async onOrderedAndAcked(@Payload() charge: Charge, @Ctx() context: RmqContext): Promise<void> {
    await this.charge(charge);
    (context.getChannelRef() as { ack(message: unknown): void }).ack(context.getMessage());
  }
}

/** An application that listens for charges. */
export interface ChargesApp extends TestApp {
  /** The amount of each row. */
  charges(): Promise<number[]>;
  /** How often it has replayed, and the code of each refusal. */
  seen: { replays: number; refusals: string[] };
  reset(): Promise<void>;
}

/** Starts it on a transport. */
export async function startCharges(
  database: TestDatabase,
  transport: MicroserviceOptions,
): Promise<ChargesApp> {
  const overTcp = 'transport' in transport && transport.transport === Transport.TCP;
  const app = await startApp({
    database,
    controllers: [overTcp ? ChargesController : OrdersController],
    idempotency: { completer: false, classes: [Assessment] },
    configure: (nest) => nest.connectMicroservice(transport),
  });
  await app.dataSource.query('CREATE TABLE IF NOT EXISTS charges (id serial, amount int)');
  await app.nest.startAllMicroservices();
  const seen: ChargesApp['seen'] = { replays: 0, refusals: [] };
  app.nest.get(IdempotencyEvents).on('replayed', () => seen.replays++);
  app.nest.get(IdempotencyEvents).on('refused', ({ code }) => seen.refusals.push(code));
  return {
    ...app,
    seen,
    async charges() {
      const rows = await app.dataSource.query<Charge[]>('SELECT amount FROM charges ORDER BY id');
      return rows.map(({ amount }) => amount);
    },
    async reset() {
      Object.assign(seen, { replays: 0, refusals: [] });
      script.beforeCharge = script.gateway = () => undefined;
      await app.dataSource.query('TRUNCATE charges, idempotency_keys, idempotency_phases');
    },
  };
}

/** Holds the next charge until `fail` is called, and lets later ones through. */
export function holdNextCharge(): { entered: Promise<void>; fail: () => void } {
  const entered = Promise.withResolvers<void>();
  const gate = Promise.withResolvers<void>();
  script.beforeCharge = () => {
    script.beforeCharge = () => undefined;
    entered.resolve();
    return gate.promise;
  };
  return { entered: entered.promise, fail: () => gate.reject(new Error('broken')) };
}
