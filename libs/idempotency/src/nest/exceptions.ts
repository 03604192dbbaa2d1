import { HttpException } from '@nestjs/common';
import { STATUS_CODES } from 'node:http';
import type { Exceptions, Refusal } from '../core/errors';
import type { IdempotencyErrorCode } from '../core/events';

/** A refusal by the library. It is never saved as an answer. */
export abstract class IdempotencyException extends HttpException {
  /** Set where the same request may succeed later. Sent as `Retry-After`. */
  readonly retryAfterSeconds?: number;
  private problem?: object;

  protected constructor(
    status: number,
    readonly code: IdempotencyErrorCode,
    message: string,
    cause?: unknown,
  ) {
    super({ statusCode: status, error: STATUS_CODES[status], message, code }, status, { cause });
    if (status === 503) this.retryAfterSeconds = 1;
  }

  override getResponse(): string | object {
    return this.problem ?? super.getResponse();
  }

  /** Makes the body an RFC 9457 problem. It keeps `error`, by which Stripe's SDK knows a failure. */
  useProblemDetails(): void {
    const status = this.getStatus();
    const title = STATUS_CODES[status];
    const { message: detail, code } = this;
    this.problem = { type: 'about:blank', title, status, detail, code, error: title };
  }
}

/** 400: the request has no key. */
export class IdempotencyKeyMissingException extends IdempotencyException {
  constructor(expectedIn: string) {
    super(
      400,
      'idempotency_key_missing',
      `This request needs an idempotency key in ${expectedIn}. Make one for each intent, such as a UUID, and send it again on every retry.`,
    );
  }
}

/** 400: the key is malformed, too short, too long or was sent twice. */
export class IdempotencyKeyInvalidException extends IdempotencyException {
  constructor(problem: string) {
    super(400, 'idempotency_key_invalid', `The idempotency key ${problem}.`);
  }
}

/** 500: the application's `scope` function did not say whose key this is. */
export class IdempotencyScopeInvalidException extends IdempotencyException {
  constructor(cause: Error) {
    super(
      500,
      'idempotency_scope_invalid',
      'The server could not tell whose idempotency key this is. Nothing was done.',
      cause,
    );
  }
}

/** 415: what was asked cannot be fingerprinted. */
export class IdempotencyBodyUnreadableException extends IdempotencyException {
  constructor(problem: string) {
    super(
      415,
      'idempotency_body_unreadable',
      `This request cannot be compared with its retries: ${problem}.`,
    );
  }
}

/** 422: the key belongs to a request with another fingerprint. */
export class IdempotencyKeyReusedException extends IdempotencyException {
  constructor(
    message = 'This idempotency key was used for a different request. Repeat that request exactly, or use a new key for a new intent.',
  ) {
    super(422, 'idempotency_key_reused', message);
  }
}

/** 409: another attempt holds the lease. */
export class IdempotencyKeyInUseException extends IdempotencyException {
  constructor(override readonly retryAfterSeconds = 1) {
    super(
      409,
      'idempotency_key_in_use',
      'A request with this idempotency key is still running. Retry with the same key.',
    );
  }
}

/** 410: the operation has finished, but its answer cannot be given again. */
export class IdempotencyAnswerNotKeptException extends IdempotencyException {
  constructor(cause?: unknown) {
    super(
      410,
      'idempotency_answer_not_kept',
      'The request with this idempotency key has been carried out, but its answer was not kept. Look up the result; do not send it under a new key.',
      cause,
    );
  }
}

/** 503: the operation may have taken effect, and has no final answer yet. */
export class IdempotencyOutcomeUnknownException extends IdempotencyException {
  constructor(cause?: unknown) {
    super(
      503,
      'idempotency_outcome_unknown',
      'The outcome of this request is not known yet. It may have taken effect: retry with the same idempotency key, never with a new one.',
      cause,
    );
  }
}

/** 503: the database is unreachable or overloaded. */
export class IdempotencyStoreUnavailableException extends IdempotencyException {
  constructor(cause?: unknown) {
    super(
      503,
      'idempotency_store_unavailable',
      'Idempotency keys cannot be checked or saved right now. Retry with the same key.',
      cause,
    );
  }
}

const REFUSALS: Record<
  Refusal,
  (details: { cause?: unknown; retryAfterSeconds?: number }) => Error
> = {
  key_reused: () => new IdempotencyKeyReusedException(),
  key_in_use: ({ retryAfterSeconds }) => new IdempotencyKeyInUseException(retryAfterSeconds),
  answer_not_kept: ({ cause }) => new IdempotencyAnswerNotKeptException(cause),
  outcome_unknown: ({ cause }) => new IdempotencyOutcomeUnknownException(cause),
  store_unavailable: ({ cause }) => new IdempotencyStoreUnavailableException(cause),
};

/** Nest's exceptions, for the core. */
export const EXCEPTIONS: Exceptions = {
  refusal: (reason, details = {}) => REFUSALS[reason](details),
  isRefusal: (error) => error instanceof IdempotencyException,
  read: (error) =>
    error instanceof HttpException
      ? { status: error.getStatus(), response: error.getResponse() }
      : undefined,
  create: ({ status, response }) => new HttpException(response, status),
};
