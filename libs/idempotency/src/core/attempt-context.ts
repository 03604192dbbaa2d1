import { AsyncLocalStorage } from 'node:async_hooks';
import type { Attempt } from './attempt';

/** Where in an operation the running code stands. */
export interface AttemptContext {
  attempt: Attempt;
  /** Inside the operation's `@Resumable` method. */
  inEntry?: boolean;
  /** Inside this phase's function. */
  phase?: { name: string; kind: 'transaction' | 'call' };
}

/** Follows an attempt through every `await`, so that phases need no argument to find it. */
export const attemptContext = new AsyncLocalStorage<AttemptContext>();
