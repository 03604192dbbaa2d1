import { HttpException } from '@nestjs/common';
import { isDatabaseError } from '../postgres/sql-errors';
import { IdempotencyUsageError } from './errors';
import { IdempotencyException } from '../nest/exceptions';
import type { OperationOptions } from '../nest/options';
import type { Outcome } from './operation';

/** The request itself was wrong, and its sender may correct it. */
const CORRECTABLE = new Set([400, 401, 413, 415, 422]);

/** The same request may succeed later. */
const TRANSIENT = new Set([408, 409, 425, 429]);

/** How an attempt was answered. */
export interface Response {
  status: number;
  /** What the handler threw, if it did. */
  error?: unknown;
}

/** What an attempt and those before it have done. */
export interface History {
  /** It is the first attempt, and no phase has been recorded. */
  untouched: boolean;
  callSent: boolean;
  /** It went wrong in a way that no response may hide. */
  troubled: boolean;
}

/** `free` forgets the key; `release` keeps it for a retry of the same request. */
export type Verdict = 'save' | 'free' | 'release';

/** What happened counts before the status does, because a filter can turn any error into any status. */
export function judge(
  { status, error }: Response,
  { untouched, callSent, troubled }: History,
  saveIf?: OperationOptions['saveIf'],
): Verdict {
  if (troubled || isNeverSaved(error)) return 'release';
  if (status < 400 && error === undefined) return 'save';

  const unexpected = callSent && error !== undefined && !(error instanceof HttpException);
  const correctable = untouched && CORRECTABLE.has(status);
  const final = !unexpected && !correctable && status < 500 && !TRANSIENT.has(status);
  if (saveIf ? saveIf({ status, error }) : final) return 'save';
  return correctable ? 'free' : 'release';
}

/** The library's own errors and the database's say nothing about the request. */
export function isNeverSaved(error: unknown): boolean {
  return (
    error instanceof IdempotencyException ||
    error instanceof IdempotencyUsageError ||
    isDatabaseError(error)
  );
}

/** The response that Nest gives an outcome when no filter changes it. */
export function responseOf(outcome: Outcome): Response {
  if (!outcome.failed) return { status: 200 };
  const { error } = outcome;
  return { status: error instanceof HttpException ? error.getStatus() : 500, error };
}
