import {
  IdempotencyAnswerNotKeptException,
  IdempotencyException,
  IdempotencyScopeInvalidException,
} from '../exceptions';
import { judge, responseOf } from '../../core/error-policy';

/** What becomes of an event whose handling threw. */
export type Fate = 'done' | 'redeliver' | 'reject';

const NO_HISTORY = { untouched: false, callSent: false, troubled: false };

/** It is redelivered wherever an HTTP client would retry. */
export function fateOf(error: unknown): Fate {
  if (error instanceof IdempotencyAnswerNotKeptException) return 'done';
  if (error instanceof IdempotencyScopeInvalidException) return 'reject';
  if (error instanceof IdempotencyException)
    return error.retryAfterSeconds ? 'redeliver' : 'reject';
  return judge(responseOf({ failed: true, error }), NO_HISTORY) === 'save' ? 'reject' : 'redeliver';
}
