import type { Evidence } from './verdict';

/** A response that has arrived whole. */
export interface Reply {
  response: Response;
  evidence: Evidence;
}

const KEY_HEADER = 'Idempotency-Key';

/**
 * Fixes a request's bytes, so that every attempt sends the same: a stream can be read only once,
 * a form gets a new boundary each time, and the caller may change its objects meanwhile.
 */
export async function freeze(
  url: string | URL,
  key: string,
  init: RequestInit,
): Promise<(signal: AbortSignal) => Promise<Reply>> {
  const method = init.method ?? 'POST';
  const draft = new Request(url, { ...init, method, duplex: 'half' });
  const { headers } = draft;
  headers.set(KEY_HEADER, key);
  if (headers.get(KEY_HEADER) !== key) {
    throw new TypeError('sendOnce: "key" cannot be sent: trim it, and do not use mode "no-cors".');
  }
  const body = init.body == null ? null : await draft.arrayBuffer();
  return async (signal) =>
    receive(await fetch(draft.url, { ...init, method, headers, body, signal }));
}

/** Reads the body here, so that one that breaks off is retried like any other lost response. */
async function receive(live: Response): Promise<Reply> {
  const bytes = await live.arrayBuffer();
  const { status, headers } = live;
  // A browser shows a redirect that it did not follow as status 0, which cannot be copied.
  const opaque = status === 0;
  return {
    response: opaque ? live : new Response(bytes.byteLength ? bytes : null, live),
    evidence: {
      status,
      replayed: headers.get('Idempotent-Replayed') === 'true',
      redirected: live.redirected || opaque,
      answerNotKept: status === 410 && new TextDecoder().decode(bytes).includes('idempotency_'),
    },
  };
}
