import type { Order } from '../orders/order.entity';

const AUTHORIZATION = 'Bearer demo-key-1';

/** Creates an order, and says how to try to pay it twice. */
export async function welcome(serviceUrl: string, sandboxUrl: string): Promise<string> {
  const response = await fetch(`${serviceUrl}/orders`, {
    method: 'POST',
    headers: { Authorization: AUTHORIZATION, 'Content-Type': 'application/json' },
    body: JSON.stringify({ amount: 1999, currency: 'usd' }),
  });
  if (!response.ok) throw new Error(`Creating an order failed with status ${response.status}.`);
  const { id, amount, idempotencyKey } = (await response.json()) as Order;

  return `
The PayOnce sample runs at ${serviceUrl}
Its API is described at    ${serviceUrl}/docs

Paste this twice. The second answer has "Idempotent-Replayed: true":

  curl -i ${serviceUrl}/payments \\
    -H 'Authorization: ${AUTHORIZATION}' \\
    -H 'Idempotency-Key: ${idempotencyKey}' \\
    -H 'Content-Type: application/json' \\
    -d '${JSON.stringify({ orderId: id, amount, card: 'pm_card_visa' })}'

The gateway's own ledger then shows one charge:

  curl '${sandboxUrl}/sandbox/ledger?orderId=${id}'
`;
}
