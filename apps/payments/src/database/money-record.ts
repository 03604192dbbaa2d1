import { ApiProperty } from '@nestjs/swagger';
import { Column, CreateDateColumn, PrimaryColumn } from 'typeorm';

/** The columns that orders, payments, refunds, payouts and wallet entries share. */
export abstract class MoneyRecord {
  @ApiProperty({ format: 'uuid' })
  @PrimaryColumn('uuid')
  id!: string;

  @ApiProperty()
  @Column('text', { name: 'account_id' })
  accountId!: string;

  @ApiProperty({ type: 'integer', description: 'In minor units', example: 1999 })
  @Column('integer')
  amount!: number;

  @ApiProperty({ example: 'usd' })
  @Column('text')
  currency!: string;

  @ApiProperty()
  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;
}
