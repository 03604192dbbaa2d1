import type { OperationSettings } from '../nest/settings';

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
  settings: OperationSettings;
}

/** Where an operation stands. A completed one has no answer yet if the completer finished it. */
export type OperationState = 'open' | 'completed' | 'parked';

/** The `@Resumable` method of an operation, and its arguments as they are stored. */
export interface Entry {
  name: string;
  arguments: Buffer;
}

/** How a handler ended. */
export type Outcome<T = unknown> = { failed: false; value: T } | { failed: true; error: unknown };

/**
 * Why a write of an owner's did not happen: the row was locked, it has another owner, or this
 * attempt has already ended.
 */
export type WriteProblem = 'busy' | 'lost' | 'ended';

/** One string for a scope and a key. Neither can contain the separator. */
export function idOf({ scope, key }: OperationId): string {
  return `${scope}\0${key}`;
}

/** An order of operations that is the same in every process. */
export function compareIds(a: OperationId, b: OperationId): number {
  if (a.key !== b.key) return a.key < b.key ? -1 : 1;
  return a.scope === b.scope ? 0 : a.scope < b.scope ? -1 : 1;
}
