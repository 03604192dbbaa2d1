import { IdempotencyAdminError } from '../maintenance/admin';

/** The exit codes. */
export const EXIT = { done: 0, refused: 1, usage: 2, failed: 3 } as const;

/** The command cannot be carried out as it was given. */
export class UsageError extends Error {}

/** How a command ends that threw. */
export interface Failure {
  exitCode: number;
  code: string;
  message: string;
}

/** Anything unforeseen counts as `failed`, which promises nothing about what was changed. */
export function failureOf(error: unknown): Failure {
  if (error instanceof IdempotencyAdminError) {
    const { code, message } = error;
    return { exitCode: code === 'invalid' ? EXIT.usage : EXIT.refused, code, message };
  }
  return error instanceof UsageError
    ? { exitCode: EXIT.usage, code: 'invalid', message: error.message }
    : { exitCode: EXIT.failed, code: 'failed', message: messageOf(error) };
}

/** A name with several addresses fails with one error for each, and no message of its own. */
export function messageOf(error: unknown): string {
  const { message, errors } = error as Partial<AggregateError>;
  return message || (errors?.map(messageOf).join('; ') ?? String(error));
}
