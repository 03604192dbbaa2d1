import { ApiProperty } from '@nestjs/swagger';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** What an account holds in one currency: the sum of its entries. */
@Entity('wallets')
export class Wallet {
  @ApiProperty()
  @PrimaryColumn('text', { name: 'account_id' })
  accountId!: string;

  @ApiProperty({ example: 'usd' })
  @PrimaryColumn('text')
  currency!: string;

  @ApiProperty({ type: 'integer', description: 'In minor units. Only a refund takes it below 0.' })
  @Column('bigint', { transformer: { from: Number, to: (balance: number) => balance } })
  balance!: number;
}
