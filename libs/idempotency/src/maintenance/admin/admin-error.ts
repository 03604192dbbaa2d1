/** Why `IdempotencyAdmin` refused. */
export type AdminErrorCode =
  | 'invalid'
  | 'not_found'
  | 'in_use'
  | 'completed'
  | 'no_entry'
  | 'interrupted'
  | 'not_interrupted'
  | 'not_unknown'
  | 'too_early'
  | 'unreadable';

/** `IdempotencyAdmin` refused what was asked, and has recorded nothing. */
export class IdempotencyAdminError extends Error {
  override readonly name = 'IdempotencyAdminError';

  constructor(
    readonly code: AdminErrorCode,
    message: string,
  ) {
    super(message);
  }

  /** @internal */
  static noOperation(): IdempotencyAdminError {
    return new IdempotencyAdminError('not_found', 'No operation has this scope and key.');
  }

  /** @internal */
  static noDeadLetter(): IdempotencyAdminError {
    return new IdempotencyAdminError('not_found', 'No dead letter has this id.');
  }
}
