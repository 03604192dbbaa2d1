import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { SandboxControl } from '../../../sandbox/src/control/sandbox-control';
import type { Entry } from '../../../sandbox/src/ledger/entry';
import type { OrderStatusDto } from '../orders/order.dto';
import { KeyJournal } from './key-journal';
import type { TimelineItem } from './recent';
import { WebhookJournal } from './webhook-journal';

/** All that the server and the gateway know about an order. */
export interface TimelineView {
  order: OrderStatusDto;
  steps: TimelineItem[];
  /** The gateway's own record of the charges. */
  ledger: Entry[];
  webhooks: TimelineItem[];
  /** How often the order's payments have been credited to the wallet. */
  credits: number;
}

const COUNT_CREDITS = `
  SELECT count(*)::integer AS credits FROM payments
  JOIN wallet_entries ON source_id = payments.id WHERE order_id = $1`;

/** Gathers what the page shows beside the checkout. */
@Injectable()
export class Timeline {
  constructor(
    private readonly keyJournal: KeyJournal,
    private readonly webhookJournal: WebhookJournal,
    private readonly sandbox: SandboxControl,
    private readonly dataSource: DataSource,
  ) {}

  async of(order: OrderStatusDto, keys: string[]): Promise<TimelineView> {
    const { id: orderId, accountId: scope } = order;
    const [steps, ledger, [{ credits }]] = await Promise.all([
      Promise.all(keys.map((key) => this.keyJournal.of({ scope, key }))),
      this.sandbox.ledger({ orderId, type: 'charge' }),
      this.dataSource.query<{ credits: number }[]>(COUNT_CREDITS, [orderId]),
    ]);
    return {
      order,
      steps: steps.flat(),
      ledger,
      webhooks: this.webhookJournal.of(orderId),
      credits,
    };
  }
}
