import { ApiProperty } from '@nestjs/swagger';
import { Column, Entity } from 'typeorm';
import { MoneyRecord } from '../database/money-record';

const STATUSES = ['pending', 'succeeded', 'failed'] as const;

/** Part or all of a payment, on its way back to the card. */
@Entity('refunds')
export class Refund extends MoneyRecord {
  @ApiProperty({ format: 'uuid' })
  @Column('uuid', { name: 'payment_id' })
  paymentId!: string;

  @ApiProperty({ enum: STATUSES })
  @Column('text')
  status!: (typeof STATUSES)[number];

  @ApiProperty({ type: String, nullable: true })
  @Column('text', { name: 'gateway_id', nullable: true })
  gatewayId!: string | null;

  @ApiProperty({ type: String, nullable: true })
  @Column('text', { nullable: true })
  note!: string | null;
}
