// This file is the part of the page to copy. The rest causes faults and shows them.
import { HEADERS, readOrder } from './api.js';
import { sendOnce } from './payonce-client.js';

/** Far shorter than a real checkout's, so that a slow gateway soon shows a retry. */
const TIMEOUT_MS = 2500;

/** All that a payment's attempts share. Keep it where a reload finds it, and never alter it. */
export function intentToPay(order, card) {
  const body = { orderId: order.id, amount: order.amount, card };
  const key = order.idempotencyKey;
  return { key, orderKey: key, createdAt: order.createdAt, body };
}

/** Sends the payment until its outcome is known, or until there is no use in asking further. */
export function pay({ key, orderKey, createdAt, body }, fetchOptions) {
  return sendOnce('/payments', {
    ...fetchOptions,
    key,
    createdAt,
    headers: HEADERS,
    body: JSON.stringify(body),
    timeoutMs: TIMEOUT_MS,
    async status({ signal }) {
      const order = await readOrder(body.orderId, signal);
      if (order.status === 'paid') return 'succeeded';
      // A decline reopens the order under a new key.
      const isDeclined = order.status === 'open' && order.idempotencyKey !== orderKey;
      return isDeclined || order.status === 'expired' ? 'failed' : 'unknown';
    },
  });
}
