import { money, short, show } from './format.js';

/** Shows the three lanes, with times since the first attempt, and the counts above them. */
export function showTimeline(journal, { ledger, credits }, isServerDown) {
  const attempts = journal.list('attempt');
  const gateway = [...ledger.map(ledgerItem), ...journal.list('webhook').map(webhookItem)];
  const lanes = {
    attempts: attempts.map(attemptItem),
    phases: stepItems(journal.list('step')),
    gateway: gateway.sort((one, other) => one.at - other.at),
  };
  const start = Math.min(...Object.values(lanes).flatMap((items) => items.map(({ at }) => at)));
  for (const [id, items] of Object.entries(lanes)) {
    const list = document.getElementById(id);
    const rows = items.map((item) => row(item, start));
    // Rows that have not changed stay, and with them the reader's selection.
    rows.forEach((fresh, at) => {
      if (!list.children[at]) list.append(fresh);
      else if (!fresh.isEqualNode(list.children[at])) list.children[at].replaceWith(fresh);
    });
  }

  const charges = ledger.filter(({ status }) => status === 'succeeded').length;
  show('request-count', attempts.length);
  show('charge-count', charges, ['plain', 'good'][charges] ?? 'bad');
  show('credit-count', credits);
  show('server-state', isServerDown ? 'The server is down. Waiting for it…' : '', 'bad');
}

function attemptItem({ sender, key, paymentId, ...item }) {
  const parts = [sender, `key\u00a0${short(key)}`, paymentId && `payment\u00a0${short(paymentId)}`];
  return { ...item, detail: parts.filter(Boolean).join(' · ') };
}

function stepItems(steps) {
  const hasOneKey = steps.every(({ key }) => key === steps[0].key);
  return steps.map((step) =>
    hasOneKey ? step : { ...step, detail: `${step.detail} · key\u00a0${short(step.key)}` },
  );
}

function webhookItem(item) {
  return { ...item, detail: short(item.detail) };
}

function ledgerItem(entry) {
  const [tone, verb] = entry.status === 'succeeded' ? ['good', 'Charged'] : ['bad', 'Declined'];
  return {
    at: Date.parse(entry.createdAt),
    tone,
    title: `${verb} ${money(entry)}`,
    detail: short(entry.id),
  };
}

function row({ at, tone = 'plain', title, detail }, start) {
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const seconds = ((at - start) / 1000).toFixed(1);
  const time = Object.assign(element('time', `${seconds} s`), { dateTime: `PT${seconds}S` });
  const item = element('li', '');
  item.dataset.tone = tone;
  item.append(element('strong', title), time, element('small', detail));
  return item;
}
