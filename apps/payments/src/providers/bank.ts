import { Injectable } from '@nestjs/common';
import { type Payout, PAYOUT_STATUSES } from '../payouts/payout.entity';
import { Settings } from '../settings';
import { NoVerdictError } from './no-verdict';

/** A transfer as the bank reports it. Its `reference` is the payout's id. */
export interface Transfer {
  id: string;
  reference: string;
  status: string;
}

/** The bank's word on a payout. A request that it refused has no transfer. */
export type TransferVerdict = Pick<Payout, 'status' | 'transferId'>;

/** Only these prove that no money moved, as for a destination that does not exist. */
const REFUSALS = [400, 422];

/** A rail without idempotency keys: every `send` that arrives moves money. */
@Injectable()
export class Bank {
  constructor(private readonly settings: Settings) {}

  async send(payout: Payout, signal: AbortSignal): Promise<TransferVerdict> {
    const { id: reference, amount, currency, destination, note } = payout;
    const body = JSON.stringify({
      reference,
      amount,
      currency,
      destination,
      note: note ?? undefined,
    });
    const reply = await this.request('', { method: 'POST', body, signal });
    if (REFUSALS.includes(reply.status)) return { status: 'rejected', transferId: null };
    return transferVerdict(contentOf<Transfer>(reply));
  }

  /** What became of the payout's transfer, if it has reached the bank. */
  async find(payout: Payout, signal: AbortSignal): Promise<TransferVerdict | undefined> {
    const reply = await this.request(`?reference=${payout.id}`, { signal });
    return contentOf<{ data: Transfer[] }>(reply).data.map(transferVerdict).at(0);
  }

  private async request(query: string, init: RequestInit): Promise<Reply> {
    const { bankUrl, bankSecretKey } = this.settings.providers;
    const headers = {
      Authorization: `Bearer ${bankSecretKey}`,
      'Content-Type': 'application/json',
    };
    const response = await fetch(new URL(query, bankUrl), { ...init, headers });
    return { status: response.status, text: await response.text() };
  }
}

/** Reads a transfer, from a response or a webhook. It throws on a status that it does not know. */
export function transferVerdict(transfer: Transfer): TransferVerdict {
  const status = PAYOUT_STATUSES.find((known) => known === transfer.status);
  if (!status) throw new NoVerdictError(transfer);
  return { status, transferId: transfer.id };
}

interface Reply {
  status: number;
  text: string;
}

function contentOf<T>({ status, text }: Reply): T {
  if (status >= 300) throw new Error(`The bank answered ${status}.`);
  return JSON.parse(text) as T;
}
