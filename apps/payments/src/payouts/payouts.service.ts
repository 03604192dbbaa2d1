import { HttpStatus, Injectable } from '@nestjs/common';
import { type Inquiry, Phases, Resumable } from 'payonce';
import { Bank, type TransferVerdict } from '../providers/bank';
import { notFound, Refusal } from '../refusal';
import { Settings } from '../settings';
import { CreatePayoutDto } from './create-payout.dto';
import type { Payout } from './payout.entity';
import { PayoutsStore } from './payouts.store';

/** Pays wallets out. */
@Injectable()
export class PayoutsService {
  constructor(
    private readonly phases: Phases,
    private readonly store: PayoutsStore,
    private readonly bank: Bank,
    private readonly settings: Settings,
  ) {}

  @Resumable('pay_out')
  async payOut(accountId: string, dto: CreatePayoutDto): Promise<Payout> {
    const payout = await this.phases.transaction('payout_created', () =>
      this.store.open(accountId, dto),
    );
    const verdict = await this.phases.call('transfer', ({ signal }) => this.send(payout, signal), {
      // The bank has no keys, so a resumed attempt first asks what became of the transfer.
      inquire: ({ signal }) => this.inquire(payout, signal),
      timeoutMs: this.settings.callTimeoutMs,
      settleMs: this.settings.bankSettleMs,
    });
    const settled = await this.phases.transaction('payout_settled', async () => {
      const now = await this.store.settle(payout, verdict);
      // A recorded result need not have passed `transferVerdict`: an operator may have typed it.
      if (now.status === 'pending')
        throw new Error(`"${verdict.status}" is no verdict on a payout.`);
      return now;
    });
    if (settled.status === 'paid') return settled;
    const message = `The bank has ${settled.status} the transfer. The money is back in the wallet.`;
    throw new Refusal(HttpStatus.PAYMENT_REQUIRED, 'payout_failed', message, { payout: settled });
  }

  async get(accountId: string, id: string): Promise<Payout> {
    return (await this.store.find({ id, accountId })) ?? notFound('payout');
  }

  latest(accountId: string): Promise<Payout[]> {
    return this.store.latest(accountId);
  }

  private async send(payout: Payout, signal: AbortSignal): Promise<TransferVerdict> {
    const verdict = await this.bank.send(payout, signal);
    // That is no verdict. The operation stays open, and the completer asks until there is one.
    if (verdict.status === 'pending') throw new Error(`${verdict.transferId} is pending.`);
    return verdict;
  }

  private async inquire(payout: Payout, signal: AbortSignal): Promise<Inquiry<TransferVerdict>> {
    const result = await this.bank.find(payout, signal);
    if (!result) return { status: 'not_found' };
    return result.status === 'pending' ? { status: 'pending' } : { status: 'found', result };
  }
}
