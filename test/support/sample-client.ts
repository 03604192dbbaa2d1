import { randomUUID } from 'node:crypto';
import type { OrderStatusDto } from '../../apps/payments/src/orders/order.dto';
import type { Order } from '../../apps/payments/src/orders/order.entity';
import type { Payment } from '../../apps/payments/src/payments/payment.entity';
import type { Payout } from '../../apps/payments/src/payouts/payout.entity';
import type { Refund } from '../../apps/payments/src/refunds/refund.entity';
import type { Wallet } from '../../apps/payments/src/wallets/wallet.entity';
import { until } from './until';

/** A response of the sample's, read to its end. */
export interface Reply<Body> {
  status: number;
  replayed: boolean;
  text: string;
  body: Body & { code?: string };
}

/** One account at one instance of the sample. Each call sends one request. */
export class SampleClient {
  constructor(
    readonly url: string,
    readonly apiKey = 'demo-key-1',
  ) {}

  async order(amount = 1000, currency = 'usd'): Promise<Order> {
    const { status, body, text } = await this.post<Order>('/orders', { amount, currency });
    if (status !== 201) throw new Error(`No order was created: ${text}`);
    return body;
  }

  async status(order: Order): Promise<OrderStatusDto> {
    return (await this.get<OrderStatusDto>(`/orders/${order.id}`)).body;
  }

  pay(order: Order, card = 'pm_card_visa', key = order.idempotencyKey): Promise<Reply<Payment>> {
    return this.post('/payments', { orderId: order.id, amount: order.amount, card }, key);
  }

  refund(paymentId: string, amount: number, key: string = randomUUID()): Promise<Reply<Refund>> {
    return this.post('/refunds', { paymentId, amount, note: key }, key);
  }

  /** The key is also the note, by which the sandbox's faults and ledger know the transfer. */
  payOut(amount: number, key: string = randomUUID(), currency = 'usd'): Promise<Reply<Payout>> {
    return this.post('/payouts', { amount, currency, destination: 'DE89', note: key }, key);
  }

  async balance(currency = 'usd'): Promise<number> {
    const { body } = await this.get<Wallet[]>('/wallets');
    return body.find((wallet) => wallet.currency === currency)?.balance ?? 0;
  }

  get<Body>(path: string): Promise<Reply<Body>> {
    return this.send(path, {});
  }

  post<Body>(path: string, body: object, key?: string): Promise<Reply<Body>> {
    const headers = { 'Content-Type': 'application/json', ...(key && { 'Idempotency-Key': key }) };
    return this.send(path, { method: 'POST', body: JSON.stringify(body) }, headers);
  }

  private async send<Body>(path: string, init: RequestInit, more = {}): Promise<Reply<Body>> {
    const headers = { Authorization: `Bearer ${this.apiKey}`, ...more };
    const response = await fetch(this.url + path, { ...init, headers });
    const text = await response.text();
    const replayed = response.headers.get('Idempotent-Replayed') === 'true';
    return {
      status: response.status,
      replayed,
      text,
      body: JSON.parse(text) as Reply<Body>['body'],
    };
  }
}

/** Sends again after a 409 or a 5xx, as a client should, until the answer is final. */
export function finalReply<Body>(send: () => Promise<Reply<Body>>): Promise<Reply<Body>> {
  return until(async () => {
    const reply = await send();
    return reply.status !== 409 && reply.status < 500 && reply;
  });
}
