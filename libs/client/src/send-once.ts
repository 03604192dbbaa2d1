import {
  type Outcome,
  type SendOnceOptions,
  type SendOnceResult,
  type Settings,
  settingsOf,
} from './options';
import { freeze } from './request';
import { backoffMs, pause, retryAfterMs, within } from './timing';
import { verdictOn } from './verdict';

/** A server that asks for a longer wait gets no more attempts: the caller would seem to hang. */
const LONGEST_RETRY_AFTER_MS = 60_000;

/**
 * Sends a request (a POST by default) under one key until its outcome is known or attempts run out.
 * It rejects only for wrong arguments, before anything is sent; an abort resolves to `unknown`.
 *
 * @example
 * const { outcome, response } = await sendOnce('/payments', { key: order.key, headers, body });
 */
export async function sendOnce(
  url: string | URL,
  options: SendOnceOptions,
): Promise<SendOnceResult> {
  const settings = settingsOf(options);
  const sent = await send(url, settings);
  if (sent.outcome !== 'unknown') return sent;
  const outcome = await poll(settings);
  return outcome === 'unknown' ? sent : { outcome };
}

async function send(url: string | URL, settings: Settings): Promise<SendOnceResult> {
  const { key, init, attempts, timeoutMs, sendUntil } = settings;
  const attempt = await freeze(url, key, init);
  const result: SendOnceResult = { outcome: 'unknown' };
  for (let tries = 1; !init.signal?.aborted && Date.now() <= sendUntil; tries++) {
    const reply = await within(timeoutMs, init.signal, attempt);
    if (reply) result.response = reply.response;
    const verdict = reply ? verdictOn(reply.evidence, tries > 1) : 'retry';
    if (verdict !== 'retry') return { ...result, outcome: verdict };
    const askedMs = retryAfterMs(reply?.response);
    if (tries === attempts || askedMs > LONGEST_RETRY_AFTER_MS) break;
    await pause(askedMs + backoffMs(tries), init.signal);
  }
  return result;
}

async function poll({ status, init, attempts, timeoutMs }: Settings): Promise<Outcome> {
  for (let tries = 1; status && !init.signal?.aborted; tries++) {
    const outcome = await within(timeoutMs, init.signal, (signal) => status({ signal }));
    if (outcome === 'succeeded' || outcome === 'failed') return outcome;
    if (tries === attempts) break;
    await pause(backoffMs(tries), init.signal);
  }
  return 'unknown';
}
