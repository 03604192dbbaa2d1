import { HttpStatus, Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { randomUUID } from 'node:crypto';
import { type FindOptionsWhere, Repository } from 'typeorm';
import type { TransferVerdict } from '../providers/bank';
import { Refusal } from '../refusal';
import { WalletsStore } from '../wallets/wallets.store';
import type { CreatePayoutDto } from './create-payout.dto';
import { Payout } from './payout.entity';

/** News that would lead anywhere else is old. A reversal can overtake the news of the payment. */
const NEXT: Record<Payout['status'], Payout['status'][]> = {
  pending: ['pending', 'paid', 'rejected', 'reversed'],
  paid: ['reversed'],
  rejected: [],
  reversed: [],
};

const LIST_LENGTH = 100;

/** A payout's changes of state. Its repositories join the caller's transaction. */
@Injectable()
export class PayoutsStore {
  constructor(
    @InjectRepository(Payout) private readonly payouts: Repository<Payout>,
    private readonly wallets: WalletsStore,
  ) {}

  find(where: FindOptionsWhere<Payout>): Promise<Payout | null> {
    return this.payouts.findOneBy(where);
  }

  latest(accountId: string): Promise<Payout[]> {
    const order = { createdAt: 'DESC' } as const;
    return this.payouts.find({ where: { accountId }, order, take: LIST_LENGTH });
  }

  /** Takes the amount from the wallet before the bank hears of it, so that it is spent once. */
  async open(accountId: string, dto: CreatePayoutDto): Promise<Payout> {
    const { amount, currency, destination, note = null } = dto;
    const payout = this.payouts.create({
      id: randomUUID(),
      accountId,
      amount,
      currency,
      destination,
      status: 'pending',
      note,
    });
    await this.payouts.insert(payout);
    const balance = await this.wallets.debit('payout', payout);
    if (balance >= 0) return payout;
    // The throw rolls back both the payout and the debit.
    const held = balance + amount;
    const message =
      held < 0
        ? `The ${currency} wallet has a debt of ${-held} from refunds. New payments cover it first.`
        : `The ${currency} wallet holds ${held}, less than ${amount}.`;
    throw new Refusal(HttpStatus.PAYMENT_REQUIRED, 'insufficient_funds', message);
  }

  /** Records the bank's word, from any source. Money that comes back returns to the wallet. */
  async settle({ id }: Payout, { status, transferId }: TransferVerdict): Promise<Payout> {
    const lock = { mode: 'pessimistic_write' } as const;
    const payout = await this.payouts.findOneOrFail({ where: { id }, lock });
    if (!NEXT[payout.status].includes(status)) return payout;

    await this.payouts.update(id, { status, transferId });
    if (status === 'rejected' || status === 'reversed') {
      await this.wallets.credit('payout_returned', payout);
    }
    return this.payouts.merge(payout, { status, transferId });
  }
}
