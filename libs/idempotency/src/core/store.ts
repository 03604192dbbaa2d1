import type { Isolation, OperationSettings } from './settings';

/** Names an operation. */
export interface OperationId {
  scope: string;
  key: string;
}

/** Names an attempt, and proves its right to write. */
export interface Ownership extends OperationId {
  owner: string;
}

/** Asks to run an operation, or to get its answer. */
export interface OperationRequest extends OperationId {
  fingerprint: Buffer;
  /** Tells apart handlers whose requests have the same fingerprint. */
  variant?: number;
  /** For the log, such as `PaymentsController.create`. */
  handler: string;
  settings: OperationSettings;
}

/** Where an operation stands. A completed one has no answer yet if the completer finished it. */
export type OperationState = 'open' | 'completed' | 'parked' | 'interrupted';

/** What a claim found under its key. A tombstone looks like an answer that was not kept. */
export interface ExistingOperation {
  /** Null if another request claimed, freed or reaped the key while this claim was made. */
  fingerprint: Buffer | null;
  variant: number | null;
  live: boolean;
  expired: boolean;
  interrupted: boolean;
  answered: boolean;
  /** Null if it is too large to come with the claim. */
  answer: Buffer | null;
  /** What is left of the owner's first lease. It is negative once that has been renewed. */
  leaseLeftMs: number | null;
}

/**
 * - `transaction`: it committed, with this result.
 * - `sent`: a call is about to be made, with this key and timeout.
 * - `result`: the call returned this.
 * - `void`: an operator found that the earlier sends had no effect.
 * - `outcome`: a transaction, or the handler itself, ended like this with no client to tell.
 */
export type RecordKind = 'transaction' | 'sent' | 'result' | 'void' | 'outcome';

/** In place of a phase's name, for what the handler does outside its phases. */
export const HANDLER = '';

/** A phase's record. Its content is encoded, and encrypted if the application has keys. */
export interface PhaseRecord {
  name: string;
  kind: RecordKind;
  content: Buffer | null;
}

/**
 * - `write`, `request`: an effect that must not happen again.
 * - `declared`: the same for whatever a handler with `repeatable: false` does.
 * - `keyed`: a request whose receiver drops a repeat.
 * - `key_unread`, `key_read`: a call's function began without its key, and then read it.
 */
export type MarkKind = 'write' | 'request' | 'declared' | 'keyed' | 'key_unread' | 'key_read';

/** A durable note of what an attempt has done, or is about to do, that no rollback undoes. */
export interface Mark {
  phase: string;
  kind: MarkKind;
  /** Where a request goes, such as `POST https://api.stripe.com`. */
  detail: string;
}

/** When it was written, by the database's clock, on the scale of `performance.now()`. */
export type Dated<Fact> = Fact & { at: number };

/** The `@Resumable` method of an operation, and its arguments as they are stored. */
export interface Entry {
  name: string;
  arguments: Buffer;
}

/** An operation under its new owner, with all that earlier attempts left, oldest first. */
export interface TakenOperation extends Ownership {
  fingerprint: Buffer;
  state: OperationState;
  attempts: number;
  entry?: Entry;
  retentionMs: number | null;
  /** How long it has had phases, if it has any. */
  openMs: number | null;
  records: Dated<PhaseRecord>[];
  marks: Dated<Mark>[];
}

/** Records to add, and what the completer needs if they are the operation's first. */
export interface RecordsWrite {
  ownership: Ownership;
  records: PhaseRecord[];
  entry?: Entry;
  retentionMs: number;
  /** How long after the lease the completer leaves the operation alone. */
  delayMs: number;
}

/**
 * - `answered`: retries get its answer.
 * - `completed`: its work is done, and a retry makes the answer from the records.
 * - `freed`: the key is forgotten.
 * - `released`: a retry or the completer runs it again.
 * - `paused`: only a retry does, because its client was told that it had failed.
 * - `parked`, `interrupted`: it waits for an operator, with phases or without.
 */
export type Ending =
  'answered' | 'completed' | 'freed' | 'released' | 'paused' | 'parked' | 'interrupted';

/** The end of an attempt. */
export interface EndWrite {
  ownership: Ownership;
  ending: Ending;
  retentionMs: number;
  /** With `answered`: the answer as it is stored. */
  answer?: Buffer;
  /** With `answered`: whether the operation may have records or marks, which are then erased. */
  hasRecords?: boolean;
  hasMarks?: boolean;
  /** With `released`: how long the completer leaves it alone. */
  delayMs?: number;
  /** Why it did not finish, in the library's words. Without one, the last reason stays. */
  reason?: string;
  /** The same with the application's words, which are content. Without it, `reason` is added. */
  error?: Buffer;
}

/** An open transaction, which all that uses the application's pool inside `run` joins. */
export interface Transaction {
  /** What the application's function gets, such as TypeORM's entity manager. */
  readonly handle: unknown;
  run<T>(work: () => T): T;
  /** Does nothing once it has committed. Never fails. */
  rollBack(): Promise<void>;
  /** After a rollback, what began inside it is refused until this is called. */
  close(): void;
}

/**
 * - `lease_lost`: a write was fenced off.
 * - `conflict`: a transaction lost to a concurrent one, and may succeed when it is run again.
 * - `outage`: the server or the network failed, and what was sent may have committed.
 * - `rejected`: the server refused the statement for its content.
 */
export type DatabaseFailure = 'lease_lost' | 'conflict' | 'outage' | 'rejected';

/** Where operations are kept. Each write is durable when it resolves, and safe to repeat. */
export interface Store {
  /** Resolves to nothing if the key is now the owner's, or else to the operation in its way. */
  claim(request: OperationRequest, owner: string): Promise<ExistingOperation | undefined>;
  /** Reads an answer that was too large to come with the claim. It may have expired since. */
  readAnswer(request: OperationRequest): Promise<Buffer | null>;
  /** Resolves to nothing if the operation is live, answered, gone, or has another fingerprint. */
  takeOver(request: OperationRequest, leaseMs: number): Promise<TakenOperation | undefined>;
  /** Deletes the operation if it has expired, and leaves its tombstone. */
  expire(operation: OperationId): Promise<void>;

  // These four resolve to `false`, and write nothing, if the operation has another owner.
  renew(ownership: Ownership, leaseMs: number): Promise<boolean>;
  mark(ownership: Ownership, mark: Mark): Promise<boolean>;
  record(write: RecordsWrite): Promise<boolean>;
  end(write: EndWrite): Promise<boolean>;

  begin(isolation?: Isolation): Promise<Transaction>;
  /** Commits a transaction together with records or an answer, unless the lease is lost. */
  commit(transaction: Transaction, last: RecordsWrite | EndWrite): Promise<void>;
  /** Whether the calling code is inside a transaction, the library's or the ORM's. */
  inTransaction(): boolean;
  /** Nothing for an error that comes from neither the database nor its driver. */
  classify(error: unknown): DatabaseFailure | undefined;
}
