import { ApiProperty } from '@nestjs/swagger';
import { Column, Entity } from 'typeorm';
import { MoneyRecord } from '../database/money-record';

const STATUSES = ['open', 'paying', 'paid', 'expired'] as const;

/** The intent to pay once. It exists before any attempt, so every tab and retry can share its key. */
@Entity('orders')
export class Order extends MoneyRecord {
  @ApiProperty({ enum: STATUSES })
  @Column('text')
  status!: (typeof STATUSES)[number];

  @ApiProperty({ format: 'uuid', description: 'Pay with this key. A decline brings a new one.' })
  @Column('uuid', { name: 'idempotency_key' })
  idempotencyKey!: string;
}
