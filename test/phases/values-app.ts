import { Inject, Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { TypeOrmModule } from '@nestjs/typeorm';
import Big from 'big.js';
import { Exclude, instanceToPlain, Type } from 'class-transformer';
import { Decimal } from 'decimal.js';
import { Completer, Idempotency, IdempotencyModule, Phases, Resumable } from 'payonce';
import Stripe from 'stripe';
import { Column, DataSource, Entity, PrimaryColumn } from 'typeorm';

// A program that `values.e2e-spec.ts` bundles twice. The first build dies before the last phase,
// and the second prints what it reads from the records.

class Money {
  readonly #cents: number;

  constructor(cents: number) {
    this.#cents = cents;
  }

  get cents(): number {
    return this.#cents;
  }
}

class Address {
  @Column('text') city!: string;
  @Exclude() @Column('text') doorCode!: string;

  get label(): string {
    return `in ${this.city}`;
  }
}

const numeric = (make: (text: string) => unknown): object => ({
  type: 'numeric',
  transformer: { to: (value?: Big | Decimal) => value?.toFixed(2), from: make },
});

@Entity('invoices')
class Invoice {
  @PrimaryColumn('text') id!: string;
  @Column(() => Address) address!: Address;
  @Column(numeric((text) => new Decimal(text))) total!: Decimal;
  @Column(numeric((text) => new Big(text))) tax!: Big;
  @Column('integer', {
    transformer: { to: (money?: Money) => money?.cents, from: (cents: number) => new Money(cents) },
  })
  fee!: Money;
}

@Entity('customers')
class Customer {
  @PrimaryColumn('text') id!: string;
  @Exclude() @Column('text') password!: string;
}

class Coupon {
  percent = 50;

  get factor(): number {
    return 1 - this.percent / 100;
  }
}

class Order {
  cents = 1000;
  @Type(() => Coupon) coupon: Coupon = new Coupon();
}

class Receipt {
  number = 7;
  @Exclude() margin = 3;
}

@Injectable()
class Billing {
  @Inject() private readonly phases!: Phases;

  @Resumable('bill')
  async bill(order: Order): Promise<void> {
    const stored = await this.phases.transaction('stored', async (manager) => {
      const invoices = manager.getRepository(Invoice);
      const inserted = await invoices.insert({
        id: 'in_1',
        address: { city: 'Ghent', doorCode: '1234' },
        total: new Decimal('10.10'),
        tax: new Big('2.02'),
        fee: new Money(30),
      });
      const invoice = await invoices.findOneByOrFail({ id: 'in_1' });
      return {
        invoice,
        third: invoice.total.div(3),
        customer: await manager.save(manager.create(Customer, { id: 'c', password: 'secret' })),
        receipt: new Receipt(),
        results: [
          inserted,
          await manager.update(Customer, 'c', { password: 'other' }),
          await manager.delete(Customer, 'c'),
        ] as const,
      };
    });
    const paid = await this.phases.call('paid', ({ key }) => {
      const port = Number(process.env.STRIPE_PORT);
      const stripe = new Stripe('sk_test_1', { host: '127.0.0.1', port, protocol: 'http' });
      return stripe.invoices.pay('in_1', {}, { idempotencyKey: key });
    });
    await this.phases.transaction('booked', () => undefined);
    if (process.env.CRASH) process.kill(process.pid, 'SIGKILL');

    const { invoice, third, customer, receipt, results } = stored;
    const read = {
      charged: order.cents * order.coupon.factor,
      amounts: [invoice.total.plus(1), invoice.tax.times(2), invoice.fee.cents, third.toFixed(4)],
      label: invoice.address.label,
      shown: instanceToPlain([invoice.address, customer, receipt]),
      results: results.map((result) => result.constructor.name),
      changes: [results[0].identifiers, results[1].affected, results[2].affected],
      unitAmount: paid.lines.data[0].pricing!.unit_amount_decimal!.mul(Stripe.Decimal.from(2)),
      requestId: paid.lastResponse.requestId,
    };
    console.log(JSON.stringify(read));
  }
}

@Module({
  imports: [
    TypeOrmModule.forRoot({
      type: 'postgres',
      url: process.env.DATABASE_URL,
      entities: [Invoice, Customer],
      synchronize: true,
    }),
    IdempotencyModule.forRoot({ scope: () => 'account', classes: [Receipt] }),
  ],
  providers: [Billing],
})
class BillingModule {}

async function main(): Promise<void> {
  const app = await NestFactory.createApplicationContext(BillingModule, { logger: ['error'] });
  console.log([Invoice, Customer, Address, Order, Coupon, Receipt].map(({ name }) => name).join());
  if (process.env.CRASH) {
    const operation = { scope: 'account', key: 'bill' };
    await app.get(Idempotency).run(operation, () => app.get(Billing).bill(new Order()));
  }
  await app
    .get(DataSource)
    .query(
      `UPDATE idempotency_keys SET lease_until = now() - interval '1 hour', resume_at = now() - interval '1 hour'`,
    );
  await app.get(Completer).runOnce();
  await app.close();
}

void main();
