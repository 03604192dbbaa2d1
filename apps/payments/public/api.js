/** The sandbox's demo account. A real page would have its customer's session instead. */
export const HEADERS = { Authorization: 'Bearer demo-key-1', 'Content-Type': 'application/json' };

const TIMEOUT_MS = 10_000;

/** The service's "no", as opposed to its silence. */
export class Refused extends Error {}

async function call(method, path, body, signal = AbortSignal.timeout(TIMEOUT_MS)) {
  const response = await fetch(path, {
    method,
    headers: HEADERS,
    body: JSON.stringify(body),
    signal,
  });
  if (response.status >= 500) throw new Error(`The server answered ${response.status}.`);
  if (!response.ok) throw new Refused((await response.json()).message);
  return response.status === 204 ? undefined : response.json();
}

/** Creates the intent, and with it the key. */
export function createOrder() {
  return call('POST', '/orders', { amount: 4900, currency: 'usd' });
}

/** An order's status, and its payment. */
export function readOrder(id, signal) {
  return call('GET', `/orders/${encodeURIComponent(id)}`, undefined, signal);
}

/** Arms the faults that strike the order's next payment. */
export function setSwitches(id, on) {
  return call('PUT', `/checkout/orders/${id}/switches`, { on });
}

/** All that the server and the gateway know about an order and the keys that were used for it. */
export function readTimeline(id, keys) {
  const query = new URLSearchParams(keys.map((key) => ['key', key]));
  return call('GET', `/checkout/orders/${id}/timeline?${query}`);
}
