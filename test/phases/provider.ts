import type { CallContext, Inquiry } from 'payonce';

/** What a provider did. */
export interface Charge {
  id: number;
  key: string;
}

/** How the next request goes wrong: before its effect, after it, or with the effect delayed. */
export type ProviderFault = 'lose request' | 'lose response' | 'delay request';

/** A payment provider in memory. Its ledger is where tests count charges. */
export class Provider {
  readonly ledger: Charge[] = [];
  /** The key of every request that was sent. */
  readonly requests: string[] = [];
  private readonly faults: (ProviderFault | undefined)[] = [];
  private readonly delayed: string[] = [];

  /** @param knowsKeys Whether it takes a repeated key for a retry, as a card gateway does. */
  constructor(public knowsKeys = true) {}

  /** One fault for each of the next requests. */
  fail(...faults: (ProviderFault | undefined)[]): this {
    this.faults.push(...faults);
    return this;
  }

  readonly charge = ({ key }: Pick<CallContext, 'key'>): Charge => {
    this.requests.push(key);
    const fault = this.faults.shift();
    if (!fault) return this.book(key);
    if (fault === 'lose response') this.book(key);
    if (fault === 'delay request') this.delayed.push(key);
    throw new Error('socket hang up');
  };

  readonly inquire = ({ key }: CallContext): Inquiry<Charge> => {
    const result = this.find(key);
    return result ? { status: 'found', result } : { status: 'not_found' };
  };

  /** Lets the delayed requests arrive. */
  catchUp(): void {
    for (const key of this.delayed.splice(0)) this.book(key);
  }

  private find(key: string): Charge | undefined {
    return this.ledger.find((charge) => charge.key === key);
  }

  private book(key: string): Charge {
    const known = this.knowsKeys ? this.find(key) : undefined;
    if (known) return known;
    const charge = { id: this.ledger.length + 1, key };
    this.ledger.push(charge);
    return charge;
  }
}
