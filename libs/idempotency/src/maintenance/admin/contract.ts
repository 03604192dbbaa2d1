// What `IdempotencyAdmin` takes, gives and refuses with.

import type { HttpAnswer, StoredOutcome } from '../../core/answer';
import type { IdempotencyKey } from '../../orm/idempotency-key.entity';

/** Names an operation. A scope may be a number, as in the option `scope`. */
export interface OperationName {
  scope: string | number;
  key: string;
}

/** Where an operation stands. It holds no stored content. */
export interface OperationSummary extends Pick<
  IdempotencyKey,
  | 'scope'
  | 'key'
  | 'state'
  | 'attempts'
  | 'entry'
  | 'lastError'
  | 'createdAt'
  | 'openSince'
  | 'resumeAt'
  | 'expiresAt'
> {
  /** An attempt holds its lease right now. */
  running: boolean;
  /** Its answer is saved, and its phase records are gone. */
  answered: boolean;
  /** It has phases and its client was told 4xx, so only that client's retry resumes it. */
  paused: boolean;
  /**
   * Its first effect, which keeps it from running again: `write`, a request's method and origin, or
   * `unseen` for a handler with `repeatable: false`. Others may have followed it.
   */
  effect: string | null;
}

/** Where a phase stands. */
export interface PhaseSummary {
  name: string;
  kind: 'transaction' | 'call';
  /** A call is `unknown` from its send until its result is recorded, or an operator resolves it. */
  status: 'done' | 'failed' | 'unknown' | 'never_made';
  /** When its latest record was written. For an unknown call that is its last send. */
  recordedAt: Date;
  /** How often a call was sent. */
  sends: number;
  /** The key that a call gave its provider, unless that cannot be decrypted. */
  providerKey: string | null;
}

/** An operation and its phases, in the order in which they were first recorded. */
export interface OperationDetails extends OperationSummary {
  phases: PhaseSummary[];
}

/** What is stored for an operation, decrypted. It may hold personal data. */
export interface OperationContent {
  /** A response, or outside HTTP a value or an error. Null until it is saved. */
  answer:
    | { kind: 'not_kept' }
    | ({ kind: 'http' } & HttpAnswer)
    | ({ kind: 'outcome' } & StoredOutcome)
    | null;
  /** The arguments of its `@Resumable` method. */
  arguments: unknown[] | null;
  /** The results of its phases, by name. */
  results: Record<string, unknown>;
  /** The last error with its own message, which `lastError` leaves out. */
  error: string | null;
}

/** Which unfinished operations to list. */
export interface OperationFilter {
  /**
   * `stuck` means parked, interrupted, or open for over five minutes. `interrupted` includes those
   * that are parked for an effect. Default: all that are unfinished.
   */
  only?: 'stuck' | 'parked' | 'interrupted';
  scope?: string | number;
}

/** How much is unfinished. An operation is open from its first phase. */
export interface Backlog {
  open: number;
  parked: number;
  /** Operations without phases that failed after an effect. */
  interrupted: number;
  /** Parked, interrupted, or open for over five minutes. */
  stuck: number;
  /** 0 where none is open. */
  oldestOpenMs: number;
}

/** What an operator found out about an unknown call. */
export type Resolution = { status: 'found'; result: unknown } | { status: 'never_made' };

/** Which interrupted operations to decide at once. Default: all. */
export interface InterruptedFilter {
  scope?: string | number;
  /** Only those with this `effect`, such as `POST https://api.stripe.com`. */
  effect?: string;
}

/** Who runs an operation next. Without a `@Resumable` method only its client, or a redelivery, can. */
export interface Resumption {
  resumedBy: 'completer' | 'client';
}

/** What `erase` did. */
export interface Erasure {
  erased: number;
  /** Operations that are running or unfinished. They keep what they need to be completed. */
  left: number;
}

/** Why `IdempotencyAdmin` refused. */
export type AdminErrorCode =
  | 'invalid'
  | 'not_found'
  | 'in_use'
  | 'completed'
  | 'no_entry'
  | 'paused'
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
