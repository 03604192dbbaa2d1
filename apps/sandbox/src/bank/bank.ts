import type { Faults } from '../faults/faults';
import type { Entry } from '../ledger/entry';
import type { Ledger } from '../ledger/ledger';
import type { Webhooks } from '../webhooks/webhooks';
import type { TransferParams } from './transfer';

/** A rail without idempotency keys: every request that reaches it is a new transfer. */
export class Bank {
  constructor(
    private readonly ledger: Ledger,
    private readonly faults: Faults,
    private readonly webhooks: Webhooks,
  ) {
    // The faults that held these back ended with the last process.
    for (const transfer of ledger.find({ status: 'pending' })) this.move(transfer, 'paid');
  }

  transfer(params: TransferParams): Entry {
    const { faults } = this;
    const fields = { type: 'transfer', ...params } as const;
    if (faults.strike('decline', fields)) return this.ledger.add({ ...fields, status: 'rejected' });

    const pending = faults.strike('pending', fields);
    const reversal = faults.strike('reverse', fields);
    const transfer = this.ledger.add({ ...fields, status: pending ? 'pending' : 'paid' });
    void faults.wait(pending).then(async () => {
      if (transfer.status === 'pending') this.move(transfer, 'paid');
      await faults.wait(reversal);
      if (reversal && transfer.status === 'paid') this.move(transfer, 'reversed');
    });
    return transfer;
  }

  private move(transfer: Entry, status: Entry['status']): void {
    this.ledger.setStatus(transfer, status);
    void this.webhooks.announce(transfer);
  }
}
