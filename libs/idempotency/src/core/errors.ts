/** The application is set up wrongly, and does not start. */
export class IdempotencySetupError extends Error {
  override readonly name = 'IdempotencySetupError';
}

/** The application's code broke one of the library's rules. It is never saved as an answer. */
export class IdempotencyUsageError extends Error {
  override readonly name = 'IdempotencyUsageError';
}

/** One line about an error, for a log or an operator, without the data that it may carry. */
export function describeError(error: unknown): string {
  return error instanceof Error || (typeof error === 'object' && error && 'message' in error)
    ? `${(error as Error).name}: ${(error as Error).message}`.slice(0, 1000)
    : `A thrown ${typeof error}`;
}
