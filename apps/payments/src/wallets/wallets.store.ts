import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import type { MoneyRecord } from '../database/money-record';
import { Wallet } from './wallet.entity';

/** The payment, refund or payout that changes a balance. */
type Source = Omit<MoneyRecord, 'createdAt'>;

const ADD_ENTRY = `
  WITH entry AS (
    INSERT INTO wallet_entries (id, account_id, currency, amount, reason, source_id)
    VALUES (gen_random_uuid(), $1, $2, $3, $4, $5)
    RETURNING account_id, currency, amount
  )
  INSERT INTO wallets (account_id, currency, balance) SELECT * FROM entry
  ON CONFLICT (account_id, currency) DO UPDATE SET balance = wallets.balance + excluded.balance
  RETURNING balance`;

/** Every change returns the new balance, and locks the wallet until the caller's commit. */
@Injectable()
export class WalletsStore {
  constructor(@InjectRepository(Wallet) private readonly wallets: Repository<Wallet>) {}

  of(accountId: string): Promise<Wallet[]> {
    return this.wallets.find({ where: { accountId }, order: { currency: 'ASC' } });
  }

  credit(reason: 'payment' | 'refund_failed' | 'payout_returned', source: Source): Promise<number> {
    return this.add(source.amount, reason, source);
  }

  debit(reason: 'refund' | 'payout', source: Source): Promise<number> {
    return this.add(-source.amount, reason, source);
  }

  private async add(amount: number, reason: string, source: Source): Promise<number> {
    const parameters = [source.accountId, source.currency, amount, reason, source.id];
    const [{ balance }] = await this.wallets.query<{ balance: string }[]>(ADD_ENTRY, parameters);
    return Number(balance);
  }
}
