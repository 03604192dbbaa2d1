import { Injectable } from '@nestjs/common';
import type { Payout } from '../payouts/payout.entity';
import { Settings } from '../settings';

/** A transfer as the bank reports it. Its `reference` is the payout's id. */
export interface Transfer {
  id: string;
  reference: string;
  status: Payout['status'];
}

/** A rail without idempotency keys: every `send` that arrives moves money. */
@Injectable()
export class Bank {
  constructor(private readonly settings: Settings) {}

  send(payout: Payout, signal: AbortSignal): Promise<Transfer> {
    const { id: reference, amount, currency, destination, note } = payout;
    const body = JSON.stringify({
      reference,
      amount,
      currency,
      destination,
      note: note ?? undefined,
    });
    return this.request(this.settings.providers.bankUrl, { method: 'POST', body, signal });
  }

  /** The payout's transfer, if it has reached the bank. */
  async find(payout: Payout, signal: AbortSignal): Promise<Transfer | undefined> {
    const url = new URL(`?reference=${payout.id}`, this.settings.providers.bankUrl);
    const { data } = await this.request<{ data: Transfer[] }>(url, { signal });
    return data.at(0);
  }

  private async request<T>(url: URL, init: RequestInit): Promise<T> {
    const headers = {
      Authorization: `Bearer ${this.settings.providers.bankSecretKey}`,
      'Content-Type': 'application/json',
    };
    const response = await fetch(url, { ...init, headers });
    const text = await response.text();
    if (!response.ok) throw new Error(`The bank answered ${response.status}.`);
    return JSON.parse(text) as T;
  }
}
