import type { Outcome } from './options';

/** The parts of a response that say what happened to the operation. */
export interface Evidence {
  status: number;
  /** It is the operation's saved answer. */
  replayed: boolean;
  /** It comes from wherever a redirect led. */
  redirected: boolean;
  /** It is a 410 of PayOnce's: the operation has finished, and its answer is gone. */
  answerNotKept: boolean;
}

const TRY_LATER = [408, 409, 425, 429];

/** What a response proves. `inDoubt` says that an earlier attempt may have had its effect. */
export function verdictOn(evidence: Evidence, inDoubt: boolean): Outcome | 'retry' {
  const { status, replayed, redirected, answerNotKept } = evidence;
  // Accepted is not done: what is under way may still be declined.
  if (status === 202) return 'unknown';
  // A saved 5xx never changes, and does not say how far the handler came.
  if (replayed) return status < 400 ? 'succeeded' : status < 500 ? 'failed' : 'unknown';
  if (status >= 500 || TRY_LATER.includes(status)) return 'retry';
  // A redirect may lead to a receipt or to a login page, and both answer 200.
  if (redirected || answerNotKept) return 'unknown';
  if (status < 300) return 'succeeded';
  if (status < 400) return 'unknown';
  return status === 402 || !inDoubt ? 'failed' : 'unknown';
}
