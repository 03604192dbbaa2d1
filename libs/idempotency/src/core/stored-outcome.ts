import { HttpException } from '@nestjs/common';
import type { Outcome } from './operation';

/** An outcome as data that the codec accepts. This is a stored format. */
export type StoredOutcome =
  | { value: unknown }
  | { status: number; response: string | Record<string, unknown> }
  | { name: string; message: string };

/** Of an error it keeps what its receiver sees, and neither its class nor its stack. */
export function storeOutcome(outcome: Outcome): StoredOutcome {
  if (!outcome.failed) return { value: outcome.value };
  const { error } = outcome;
  if (error instanceof HttpException) {
    const response = JSON.parse(JSON.stringify(error.getResponse())) as Record<string, unknown>;
    return { status: error.getStatus(), response };
  }
  const { name = 'Error', message = String(error) } = error as Partial<Error>;
  return { name, message };
}

/** Returns the value, or throws the error again. */
export function repeatOutcome(stored: StoredOutcome): unknown {
  if ('value' in stored) return stored.value;
  if ('status' in stored) throw new HttpException(stored.response, stored.status);
  throw Object.assign(new Error(stored.message), { name: stored.name });
}
