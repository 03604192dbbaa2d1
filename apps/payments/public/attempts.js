const REFUSALS = {
  idempotency_key_in_use: ['doubt', 'Still running'],
  idempotency_outcome_unknown: ['doubt', 'Outcome unknown'],
  idempotency_key_reused: ['bad', 'Key reused'],
  card_declined: ['bad', 'Declined'],
};

/** Notes every attempt of `sendOnce` that is given a `sender`, by watching `fetch`. */
export function recordAttempts(journal, tab) {
  for (const attempt of journal.list('attempt')) {
    if (attempt.tab !== tab || attempt.tone) continue;
    journal.put('attempt', { ...attempt, tone: 'doubt', title: 'Cut off by a reload' });
  }

  const send = window.fetch;
  window.fetch = async (url, options) => {
    if (!options?.sender) return send(url, options);
    const { sender, headers, signal } = options;
    const key = headers.get('Idempotency-Key');
    const attempt = { id: crypto.randomUUID(), at: Date.now(), tab, sender, key };
    journal.put('attempt', { ...attempt, title: 'Waiting…' });
    try {
      const response = await send(url, options);
      journal.put('attempt', { ...attempt, ...(await describe(response.clone())) });
      return response;
    } catch (error) {
      const title = signal.aborted ? 'Timed out' : 'No answer';
      journal.put('attempt', { ...attempt, tone: 'doubt', title });
      throw error;
    }
  };
}

async function describe(response) {
  const { status, ok, headers } = response;
  const { code, id } = await response.json().catch(() => ({}));
  const success = status === 202 ? ['doubt', 'Already being paid'] : ['good', 'Paid'];
  const refusal = REFUSALS[code] ?? (status < 500 ? ['bad', 'Refused'] : ['doubt', 'Server error']);
  const [tone, text] = ok ? success : refusal;
  const replayed = headers.has('Idempotent-Replayed') ? ', replayed' : '';
  return { tone, title: `${status} ${text}${replayed}`, paymentId: id };
}
