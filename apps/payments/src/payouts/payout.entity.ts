import { ApiProperty } from '@nestjs/swagger';
import { Column, Entity } from 'typeorm';
import { MoneyRecord } from '../database/money-record';

/** What a payout can be, in the words of the bank. */
export const PAYOUT_STATUSES = ['pending', 'paid', 'rejected', 'reversed'] as const;

/** Money from a wallet to a bank account. */
@Entity('payouts')
export class Payout extends MoneyRecord {
  @ApiProperty()
  @Column('text')
  destination!: string;

  @ApiProperty({ enum: PAYOUT_STATUSES, description: '`pending`: the money may have left' })
  @Column('text')
  status!: (typeof PAYOUT_STATUSES)[number];

  @ApiProperty({ type: String, nullable: true })
  @Column('text', { name: 'transfer_id', nullable: true })
  transferId!: string | null;

  @ApiProperty({ type: String, nullable: true })
  @Column('text', { nullable: true })
  note!: string | null;
}
