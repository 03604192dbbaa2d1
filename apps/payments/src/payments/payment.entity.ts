import { ApiProperty } from '@nestjs/swagger';
import { Column, Entity } from 'typeorm';
import { MoneyRecord } from '../database/money-record';

const STATUSES = ['pending', 'unknown', 'captured', 'declined'] as const;

/** One try at charging a card for an order. All but a declined one are live: they block another. */
@Entity('payments')
export class Payment extends MoneyRecord {
  @ApiProperty({ format: 'uuid' })
  @Column('uuid', { name: 'order_id' })
  orderId!: string;

  @ApiProperty({ enum: STATUSES, description: '`unknown`: the card may have been charged' })
  @Column('text')
  status!: (typeof STATUSES)[number];

  @ApiProperty({ type: String, nullable: true })
  @Column('text', { name: 'gateway_id', nullable: true })
  gatewayId!: string | null;

  @ApiProperty({ type: String, nullable: true })
  @Column('text', { name: 'decline_code', nullable: true })
  declineCode!: string | null;

  @ApiProperty({ type: 'integer', description: 'The sum of its refunds, pending ones included' })
  @Column('integer', { default: 0 })
  refunded!: number;
}
