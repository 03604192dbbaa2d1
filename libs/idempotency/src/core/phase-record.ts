import type { Place } from './cipher';
import type { OperationId } from './operation';

/**
 * - `transaction`: it committed, with this result.
 * - `sent`: a call is about to be made, with this key and timeout.
 * - `result`: the call returned this.
 * - `void`: an operator found that the earlier sends had no effect.
 * - `outcome`: a transaction, or the handler itself, ended like this with no client to tell.
 */
export type RecordKind = 'transaction' | 'sent' | 'result' | 'void' | 'outcome';

/** The name under which the handler's own outcome is recorded. No phase can have it. */
export const HANDLER = '';

/** A record to add. Its content is encoded, and encrypted if the application has keys. */
export interface PhaseRecord {
  name: string;
  kind: RecordKind;
  content: Buffer | null;
}

/** A record of an earlier attempt. */
export interface RecordedPhase extends PhaseRecord {
  attempt: number;
  /** When it was written, by the database's clock, on the scale of `performance.now()`. */
  at: number;
}

/** What the encryption of a record is bound to. */
export function placeOfRecord({ scope, key }: OperationId, name: string, kind: RecordKind): Place {
  return [kind, scope, key, name];
}

/** What the encryption of an entry's arguments is bound to. */
export function placeOfArguments({ scope, key }: OperationId): Place {
  return ['arguments', scope, key];
}

/** What the encryption of an answer is bound to. */
export function placeOfAnswer({ scope, key }: OperationId): Place {
  return ['answer', scope, key];
}
