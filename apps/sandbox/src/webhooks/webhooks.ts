import type { Faults } from '../faults/faults';
import type { Journal, Table } from '../journal';
import type { Entry } from '../ledger/entry';
import { Courier } from './courier';
import { eventAbout, type WebhookEvent } from './event';

/** Where webhooks go, and how many have not yet been accepted there. */
export interface WebhookReport {
  urls: string[];
  undelivered: number;
}

/** Tells the service of changes in the ledger: at least once, and in no particular order. */
export class Webhooks {
  private readonly undelivered: Table<WebhookEvent>;
  private readonly courier: Courier;

  constructor(
    journal: Journal,
    private readonly faults: Faults,
    urls: string[],
  ) {
    this.undelivered = journal.table('webhooks');
    this.courier = new Courier(urls);
    for (const event of this.undelivered.rows.values()) void this.deliver(event, 1);
  }

  sendTo(urls: string[]): void {
    this.courier.urls = urls;
  }

  report(): WebhookReport {
    return { urls: this.courier.urls, undelivered: this.undelivered.rows.size };
  }

  /** Sends the entry's event. It resolves at once, or with `webhook_early` on delivery. */
  async announce(entry: Entry): Promise<void> {
    const { faults } = this;
    if (this.courier.urls.length === 0 || faults.strike('webhook_lost', entry)) return;
    const events = [eventAbout(entry)];
    if (faults.strike('webhook_two_ids', entry)) events.push(eventAbout(entry));
    for (const event of events) this.undelivered.set(event.id, event);

    const copies = faults.strike('webhook_duplicate', entry) ? 2 : 1;
    const late = faults.strike('webhook_late', entry);
    const delivered = faults
      .wait(late)
      .then(() => Promise.all(events.map((event) => this.deliver(event, copies))));
    if (!late && faults.strike('webhook_early', entry)) await delivered;
  }

  private async deliver(event: WebhookEvent, copies: number): Promise<void> {
    await Promise.all(Array.from({ length: copies }, () => this.courier.deliver(event)));
    this.undelivered.delete(event.id);
  }
}
