import { Logger } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import {
  IdempotencyKeyInvalidException,
  IdempotencyKeyMissingException,
  IdempotencyScopeInvalidException,
} from '../nest/exceptions';
import { identifierProblem } from './identifier';
import { MAX_KEY_LENGTH } from '../nest/settings';

const PRINTABLE_ASCII = /^[\x20-\x7e]*$/;

/** What a handler expects of its keys. */
export interface KeyRules {
  required: boolean;
  minLength: number;
  /** Where a client puts it, such as `the Idempotency-Key header`. */
  expectedIn: string;
}

/** The key to run under, or the contract's 400. */
export function checkKey(key: unknown, { required, minLength, expectedIn }: KeyRules): string {
  if (key === undefined || key === null) {
    if (required) throw new IdempotencyKeyMissingException(expectedIn);
    return randomUUID();
  }
  if (typeof key !== 'string') throw new IdempotencyKeyInvalidException('must be a string');
  if (key.length < minLength || key.length > MAX_KEY_LENGTH) {
    throw new IdempotencyKeyInvalidException(
      `has ${key.length} characters, and must have ${minLength} to ${MAX_KEY_LENGTH}`,
    );
  }
  if (!PRINTABLE_ASCII.test(key)) {
    throw new IdempotencyKeyInvalidException('must be printable ASCII');
  }
  return key;
}

/** The scope as it is stored. Anything that could make two owners look alike is refused. */
export function checkScope(scope: unknown): string {
  const problem = identifierProblem(scope);
  if (!problem) return String(scope);
  const cause = new Error(
    `The "scope" of an operation ${problem}, so it was refused. It must be a string or a whole number that names the key's owner. Does a guard authenticate the request first?`,
  );
  new Logger('Idempotency').error(cause.message);
  throw new IdempotencyScopeInvalidException(cause);
}
