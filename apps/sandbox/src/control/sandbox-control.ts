import type { Fault, RandomFaults } from '../faults/fault';
import type { FaultReport } from '../faults/faults';
import type { Entry } from '../ledger/entry';
import type { LedgerFilter } from '../ledger/ledger-filter';
import type { WebhookReport } from '../webhooks/webhooks';

/** A typed client of a running sandbox's `/sandbox` routes. */
export class SandboxControl {
  constructor(readonly url: string) {}

  /** What really happened, oldest first. */
  ledger(filter: LedgerFilter = {}): Promise<Entry[]> {
    return this.send('GET', `ledger?${new URLSearchParams({ ...filter }).toString()}`);
  }

  /** Pays or rejects a pending transfer, reverses a paid one, or fails a refund. */
  move(entryId: string, status: Entry['status']): Promise<Entry> {
    return this.send('PATCH', `ledger/${encodeURIComponent(entryId)}`, { status });
  }

  plantDoubleCharge(orderId: string): Promise<Entry> {
    return this.send('POST', 'double-charges', { orderId });
  }

  async arm(...faults: Fault[]): Promise<void> {
    for (const fault of faults) await this.send('POST', 'faults', fault);
  }

  randomize(faults: RandomFaults): Promise<void> {
    return this.send('PUT', 'faults/random', faults);
  }

  /** Disarms the faults with this `match`, or all, and lets go of what they hold. */
  release(match?: string): Promise<void> {
    const query = match === undefined ? '' : `?match=${encodeURIComponent(match)}`;
    return this.send('DELETE', `faults${query}`);
  }

  faults(): Promise<FaultReport> {
    return this.send('GET', 'faults');
  }

  /** With no URL, no events are made. */
  sendWebhooksTo(urls: string[]): Promise<void> {
    return this.send('PUT', 'webhooks', { urls });
  }

  webhooks(): Promise<WebhookReport> {
    return this.send('GET', 'webhooks');
  }

  forgetKeys(): Promise<void> {
    return this.send('DELETE', 'idempotency-keys');
  }

  private async send<T>(method: string, path: string, body?: object): Promise<T> {
    const response = await fetch(`${this.url}/sandbox/${path}`, {
      method,
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`The sandbox refused ${method} ${path}: ${text}`);
    return (text ? JSON.parse(text) : undefined) as T;
  }
}
