import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Where an account stands in one currency. */
@Entity('wallets')
export class Wallet {
  @PrimaryColumn('text', { name: 'account_id' })
  accountId!: string;

  @PrimaryColumn('text')
  currency!: string;

  /** The sum of its entries. Below 0 it is a debt, which only a refund can cause. */
  @Column('bigint', { transformer: { from: Number, to: (balance: number) => balance } })
  balance!: number;
}
