const MAX_CAUSES = 5;

/** The application is set up wrongly, and does not start. */
export class IdempotencySetupError extends Error {
  override readonly name = 'IdempotencySetupError';
}

/** The application's code broke one of the library's rules. It is never saved as an answer. */
export class IdempotencyUsageError extends Error {
  override readonly name = 'IdempotencyUsageError';
}

/** Why an operation did not finish, in the library's own words. Others' words go in `cause`. */
export class UnfinishedError extends Error {
  override readonly name = 'UnfinishedError';
}

/** The reasons for which the core refuses a caller. */
export type Refusal =
  'key_reused' | 'key_in_use' | 'answer_not_kept' | 'outcome_unknown' | 'store_unavailable';

/** An error that names its response. */
export interface HttpError {
  status: number;
  response: string | object;
}

/** The framework's exception classes, which the core throws and reads without importing them. */
export interface Exceptions {
  refusal(reason: Refusal, details?: { cause?: unknown; retryAfterSeconds?: number }): Error;
  isRefusal(error: unknown): boolean;
  /** Nothing for an error that names no response. */
  read(error: unknown): HttpError | undefined;
  create(error: HttpError): Error;
}

/** Where the core writes its log. */
export interface Log {
  error(message: string): void;
  warn(message: string): void;
}

/** One line about an error, without the data that it may carry beside its message. */
export function describeError(error: unknown): string {
  return error instanceof Error || (typeof error === 'object' && error && 'message' in error)
    ? `${(error as Error).name}: ${(error as Error).message}`.slice(0, 1000)
    : `A thrown ${typeof error}`;
}

/** An error and its causes with their messages, which may quote personal data. */
export function describeCauses(error: unknown): string {
  return causesOf(error).map(describeError).join(' ');
}

/** The same with only the library's own messages, and the names of the other errors. */
export function summarizeCauses(error: unknown): string {
  const summarize = (cause: unknown): string =>
    cause instanceof IdempotencyUsageError || cause instanceof UnfinishedError
      ? cause.message
      : nameOf(cause);
  return causesOf(error).map(summarize).join(' ').slice(0, 1000);
}

/** A code of this form is an SQLSTATE or a system error, and never free text. */
function nameOf(error: unknown): string {
  const { name, code } = Object(error) as { name?: unknown; code?: unknown };
  if (typeof name !== 'string') return `A thrown ${typeof error}`;
  return typeof code === 'string' && /^([\dA-Z]{5}|E[A-Z_]+)$/.test(code)
    ? `${name} ${code}`
    : name;
}

function causesOf(error: unknown): unknown[] {
  const causes = [error];
  while (causes.length < MAX_CAUSES) {
    const { cause } = Object(causes.at(-1)) as { cause?: unknown };
    if (cause === undefined) break;
    causes.push(cause);
  }
  return causes;
}
