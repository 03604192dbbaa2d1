import { createOrder, readOrder, readTimeline, Refused } from './api.js';
import { recordAttempts } from './attempts.js';
import { canPay, showCheckout, showStatus, stateOf } from './checkout-view.js';
import { Checkout } from './checkout.js';
import { Journal } from './journal.js';
import { showTimeline } from './timeline-view.js';

const POLL_MS = 300;
const IDLE_POLL_MS = 3000;
const IDLE_AFTER_MS = 30_000;
const MAX_KEYS = 10;

const address = new URLSearchParams(location.search);
const tab = address.get('tab') === 'second' ? 'second' : 'first';
const form = document.getElementById('checkout');
form.addEventListener('submit', (event) => event.preventDefault());

/** The order's id goes into the address, so that a reload or another tab pays the same intent. */
async function openOrder() {
  if (address.get('order')) return readOrder(address.get('order'));
  const order = await createOrder();
  history.replaceState(null, '', `?order=${order.id}`);
  return order;
}

function run(order) {
  let view = { order, ledger: [], credits: 0 };
  let downSince;
  let lastBusy = 0;
  let refreshed = Promise.resolve();
  const journal = new Journal(order.id, render);
  const checkout = new Checkout(journal, tab, refresh);

  function state() {
    const since = journal.get('intent', tab)?.at;
    const inDoubt = journal.list('attempt').some(({ at, tone }) => at >= since && tone === 'doubt');
    return stateOf(view.order, checkout.isPaying, inDoubt || Boolean(downSince));
  }

  function render() {
    showCheckout(view.order, state(), checkout.problem);
    showTimeline(journal, view, Boolean(downSince));
  }

  // One at a time, so that an older view never replaces a newer one.
  function refresh() {
    return (refreshed = refreshed.then(async () => {
      const keys = [...new Set(journal.list('attempt').map(({ key }) => key))].slice(-MAX_KEYS);
      const fresh = await readTimeline(order.id, keys).catch(() => undefined);
      if (fresh) remember((view = fresh));
      if (fresh && downSince) noteOutage(downSince);
      downSince = fresh ? undefined : (downSince ?? Date.now());
      render();
    }));
  }

  function noteOutage(at) {
    const last = journal.list('step').findLast((step) => step.at <= at);
    if (!last || !checkout.isPaying) return;
    const outage = { tone: 'bad', title: 'Server down', detail: 'What was committed stays' };
    // Each tab sees it, and they give it one id.
    const id = last.title === outage.title ? last.id : `after ${last.id}`;
    journal.put('step', { ...outage, id, at, key: last.key });
  }

  // The server forgets these when it is killed.
  function remember({ steps, webhooks }) {
    steps.forEach((step, position) => {
      // The fraction keeps the steps of one millisecond in their order.
      const at = step.at + position / 1000;
      if (!journal.get('step', step.id)) journal.put('step', { ...step, at });
    });
    for (const hook of webhooks) if (!journal.get('webhook', hook.id)) journal.put('webhook', hook);
  }

  async function keepRefreshing() {
    await refresh();
    if (checkout.isPaying || view.order.status === 'paying') lastBusy = performance.now();
    const isIdle = performance.now() - lastBusy > IDLE_AFTER_MS;
    setTimeout(keepRefreshing, isIdle ? IDLE_POLL_MS : POLL_MS);
  }

  function openSecondTab() {
    const link = document.getElementById('second-tab');
    link.href = `/?order=${order.id}&tab=second`;
    link.hidden = window.open(link.href) !== null;
  }

  form.addEventListener('submit', async () => {
    if (!canPay(state())) return;
    lastBusy = performance.now();
    const fields = new FormData(form);
    const paying = checkout.start(
      view.order,
      fields.get('card'),
      fields.getAll('switch'),
      openSecondTab,
    );
    render();
    // On a phone the button may be the last thing on the screen.
    document.getElementById('status').scrollIntoView({ block: 'nearest' });
    await paying;
    // The declined order is to be tried again, and the issuer should then say yes.
    if (state() === 'declined') form.querySelector('[value=decline]').checked = false;
    render();
  });

  recordAttempts(journal, tab);
  render();
  void checkout.resume();
  void keepRefreshing();
}

openOrder().then(run, (error) => {
  const detail = error instanceof Refused ? error.message : 'The server does not answer. Reload.';
  showStatus('bad', 'This order cannot be shown', detail);
});
