import { type ExecutionContext, Logger } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { NotDataError } from '../core/fingerprint';
import { MAX_KEY_LENGTH, scopeProblem } from '../core/identifier';
import type { OperationRequest } from '../core/store';
import {
  IdempotencyBodyUnreadableException,
  IdempotencyKeyInvalidException,
  IdempotencyKeyMissingException,
  IdempotencyScopeInvalidException,
} from './exceptions';
import type { HandlerSettings } from './settings';

const PRINTABLE_ASCII = /^[\x20-\x7e]*$/;

/** The scope of a request without a key that names no owner. Its random key is never sent again. */
const NOBODY = 'anonymous';
const NO_FINGERPRINT = Buffer.alloc(0);

/** How a transport reads what a caller has sent. */
export interface Incoming {
  /** The first argument of the options `scope`, `key` and `fingerprint`. */
  request: unknown;
  context: ExecutionContext;
  /** The key where the transport has it by default, and that place in words. */
  key: () => unknown;
  keyPlace: string;
  /** @param picked What the option `fingerprint` gave, if the handler has it. */
  fingerprint: (picked?: { picked: unknown }) => Buffer | Promise<Buffer>;
}

/** Names the operation that a request, a mutation or a message asks for, or throws a refusal. */
export async function identify(
  { name, settings, variant }: { name: string; settings: HandlerSettings; variant?: number },
  incoming: Incoming,
): Promise<OperationRequest> {
  const { request, context } = incoming;
  const given = settings.key ? await settings.key(request, context) : incoming.key();
  if (given == null && !settings.required) {
    const scope = await settings.scope(request, context);
    return {
      scope: scopeProblem(scope) ? NOBODY : String(scope),
      key: randomUUID(),
      fingerprint: NO_FINGERPRINT,
      handler: name,
      settings: { ...settings, tombstoneMs: 0 },
    };
  }
  const key = checkKey(
    given,
    settings.minKeyLength,
    settings.key ? 'the request' : incoming.keyPlace,
  );
  const scope = checkScope(await settings.scope(request, context));
  const picked = settings.fingerprint && { picked: await settings.fingerprint(request, context) };
  try {
    const pending = incoming.fingerprint(picked);
    const fingerprint = Buffer.isBuffer(pending) ? pending : await pending;
    return { scope, key, fingerprint, variant, handler: name, settings };
  } catch (error) {
    throw asRefusal(error);
  }
}

/** The contract's 415 for what cannot be fingerprinted. Any other error stays as it is. */
export function asRefusal(error: unknown): unknown {
  return error instanceof NotDataError
    ? new IdempotencyBodyUnreadableException(error.message)
    : error;
}

/** The key to run under, or the contract's 400. */
export function checkKey(key: unknown, minLength: number, place: string): string {
  if (key == null) throw new IdempotencyKeyMissingException(place);
  if (typeof key !== 'string') throw new IdempotencyKeyInvalidException('must be a string');
  if (key.length < minLength || key.length > MAX_KEY_LENGTH) {
    throw new IdempotencyKeyInvalidException(
      `has ${key.length} characters, and must have ${minLength} to ${MAX_KEY_LENGTH}`,
    );
  }
  if (!PRINTABLE_ASCII.test(key))
    throw new IdempotencyKeyInvalidException('must be printable ASCII');
  return key;
}

/** The scope as it is stored. Anything that could make two owners look alike is refused. */
export function checkScope(scope: unknown): string {
  const problem = scopeProblem(scope);
  if (!problem) return String(scope);
  const cause = new Error(
    `The "scope" of an operation ${problem}, so it was refused. It must be a string or a whole number that names the key's owner. Does a guard authenticate the request first?`,
  );
  new Logger('Idempotency').error(cause.message);
  throw new IdempotencyScopeInvalidException(cause);
}
