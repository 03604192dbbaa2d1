/** An amount in minor units, as a customer reads it. */
export function money({ amount, currency }) {
  const format = new Intl.NumberFormat('en-US', { style: 'currency', currency });
  return format.format(amount / 10 ** format.resolvedOptions().maximumFractionDigits);
}

/** Enough of an id or a key to tell it from the others. A prefix such as `pi_` stays. */
export function short(id) {
  return id.slice(0, id.indexOf('_') + 9);
}

/** Sets an element's text, as text. It is left alone if unchanged, or screen readers would repeat it. */
export function show(id, text, tone) {
  const element = document.getElementById(id);
  if (element.textContent !== String(text)) element.textContent = text;
  if (tone) element.dataset.tone = tone;
}
