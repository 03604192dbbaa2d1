import { money, short, show } from './format.js';

const STATES = {
  ready: ['plain', 'Ready', 'Turn on any faults and pay. You may also reload in mid-payment.'],
  paying: ['plain', 'Paying…', 'This takes a moment.'],
  checking: [
    'doubt',
    'Your payment is being checked',
    'There is no need to pay again. This page updates by itself.',
  ],
  paid: ['good', 'Paid', 'Thank you. Your order is confirmed.'],
  declined: ['bad', 'The card was declined', 'Nothing was charged. You can try again.'],
  expired: ['bad', 'This order has expired', 'Nothing was charged. Start a new order.'],
};

/** The order's status is the truth. What this tab has seen only fills the time until it is known. */
export function stateOf(order, isPaying, inDoubt) {
  if (order.status === 'paid' || order.status === 'expired') return order.status;
  if (isPaying) return inDoubt || order.payment?.status === 'unknown' ? 'checking' : 'paying';
  if (order.status === 'paying') return 'checking';
  return order.payment ? 'declined' : 'ready';
}

/** Whether the button does anything in this state. */
export function canPay(state) {
  return state === 'ready' || state === 'declined';
}

/** Shows the order, and what the customer should know of its payment. */
export function showCheckout(order, state, problem) {
  show('order-id', short(order.id));
  show('price', money(order));
  show('pay', `Pay ${money(order)}`);
  // `disabled` would throw the keyboard's focus out of the form.
  document.getElementById('pay').ariaDisabled = String(!canPay(state));
  // A new order has a new key, so it is not offered while this one may have been charged.
  document.getElementById('new-order').hidden = state === 'paying' || state === 'checking';
  if (problem && canPay(state)) showStatus('bad', 'The payment did not start', problem);
  else showStatus(...STATES[state]);
}

/** Shows a message beneath the button. */
export function showStatus(tone, title, detail) {
  document.getElementById('status').dataset.tone = tone;
  show('status-title', title);
  show('status-detail', detail);
}
