import { ApiProperty } from '@nestjs/swagger';
import { Column, Entity } from 'typeorm';
import { MoneyRecord } from '../database/money-record';

const STATUSES = ['pending', 'paid', 'rejected', 'reversed'] as const;

/** Money from a wallet to a bank account. */
@Entity('payouts')
export class Payout extends MoneyRecord {
  @ApiProperty()
  @Column('text')
  destination!: string;

  @ApiProperty({ enum: STATUSES, description: '`pending`: the money may have left' })
  @Column('text')
  status!: (typeof STATUSES)[number];

  @ApiProperty({ type: String, nullable: true })
  @Column('text', { name: 'transfer_id', nullable: true })
  transferId!: string | null;

  @ApiProperty({ type: String, nullable: true })
  @Column('text', { nullable: true })
  note!: string | null;
}
