import { Injectable } from '@nestjs/common';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Column, DataSource, Entity, type EntityManager, PrimaryGeneratedColumn } from 'typeorm';
import { type Order, type Receipt, receiptFor } from './receipt';

const IS_PROVIDER_DOWN = process.env.PROVIDER === 'down';

/** The application's own table. */
@Entity('payments')
export class Payment {
  @PrimaryGeneratedColumn({ type: 'bigint' }) id!: string;
  @Column('text') reference!: string;
  @Column('integer') amount!: number;
  @Column('text') currency!: string;
  @Column('text') status!: string;
  @Column('text', { nullable: true }) chargeId!: string | null;
}

/** The business logic, which is the same for every contender. */
@Injectable()
export class Payments {
  /** How many times a handler has run to its end. */
  runs = 0;
  /** How many times the provider was called. */
  charges = 0;

  constructor(private readonly dataSource: DataSource) {}

  receipt({ reference }: Order, bytes?: number): Receipt {
    this.runs++;
    return receiptFor(reference, bytes);
  }

  /** One insert. */
  async book(order: Order, manager = this.dataSource.manager): Promise<Receipt> {
    await this.insert(manager, order, 'succeeded');
    return this.receipt(order);
  }

  /** Inserts a pending payment, and returns its id. */
  open(manager: EntityManager, order: Order): Promise<string> {
    return this.insert(manager, order, 'pending');
  }

  /** A provider that answers at once, so that its time hides no contender's. */
  async charge(key: string): Promise<string> {
    await nextTurn();
    if (IS_PROVIDER_DOWN) throw new Error('The provider is down.');
    this.charges++;
    return `ch_${key}`;
  }

  async settle(manager: EntityManager, id: string, chargeId: string): Promise<void> {
    await manager.update(Payment, id, { status: 'succeeded', chargeId });
  }

  private async insert(manager: EntityManager, order: Order, status: string): Promise<string> {
    const { reference, amount, currency } = order;
    const { identifiers } = await manager.insert(Payment, { reference, amount, currency, status });
    return identifiers[0].id as string;
  }
}
