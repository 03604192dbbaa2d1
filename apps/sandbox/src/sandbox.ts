import { Bank } from './bank/bank';
import { Faults } from './faults/faults';
import { Network } from './faults/network';
import { Gateway } from './gateway/gateway';
import { IdempotencyKeys } from './gateway/idempotency-keys';
import type { Journal } from './journal';
import { Ledger } from './ledger/ledger';
import { Webhooks } from './webhooks/webhooks';

/** A card gateway and a bank that share one ledger and one source of faults. */
export class Sandbox {
  readonly faults = new Faults();
  readonly network = new Network(this.faults);
  readonly ledger: Ledger;
  readonly keys: IdempotencyKeys;
  readonly webhooks: Webhooks;
  readonly gateway: Gateway;
  readonly bank: Bank;

  constructor(journal: Journal, webhookUrls: string[]) {
    this.ledger = new Ledger(journal);
    this.keys = new IdempotencyKeys(journal);
    this.webhooks = new Webhooks(journal, this.faults, webhookUrls);
    this.gateway = new Gateway(this.ledger, this.faults);
    this.bank = new Bank(this.ledger, this.faults, this.webhooks);
  }
}
