import { receiptFor } from '../server/receipt';

/** Stands for a request's key in a load's body and answer. It is as long as a real one. */
export const KEY = '00000000-0000-4000-8000-000000000000';

/** What a request leaves behind. */
export interface Effects {
  /** Handlers that ran to their end. */
  runs: number;
  /** Calls to the provider. */
  charges: number;
  /** Settled rows in the application's table. */
  payments: number;
  /** Finished operations in the contender's store. */
  keys: number;
}

/** One kind of request, with the answer that it must get and the effects that it must have. */
export interface Load {
  path: string;
  connections: number;
  contentType: string;
  body: string;
  status: number;
  answer: string;
  /** Those of a request with a new key, on a contender that keeps keys. */
  effects: Effects;
  /** Repeats this many keys, which were answered beforehand, in place of sending new ones. */
  replayedKeys?: number;
}

/** The body of the usual request. */
export const ORDER = { reference: KEY, amount: 1999, currency: 'EUR' };

/** A small order from 64 connections, with a 100-byte answer, unless `changes` says otherwise. */
export function loadOn(
  path: string,
  changes: Partial<Omit<Load, 'effects'>> & { effects?: Partial<Effects> } = {},
): Load {
  return {
    path,
    connections: 64,
    contentType: 'application/json',
    body: JSON.stringify(ORDER),
    status: 201,
    answer: JSON.stringify(receiptFor(KEY)),
    ...changes,
    effects: { runs: 1, charges: 0, payments: 0, keys: 1, ...changes.effects },
  };
}

/** Fresh keys on a handler that answers with this many bytes. */
export function answerOf(bytes: number): Load {
  return loadOn(`/answer/${bytes}`, { answer: JSON.stringify(receiptFor(KEY, bytes)) });
}

/** Fresh keys on a handler that does nothing. */
export const TRIVIAL = loadOn('/trivial');

/** One insert, which commits on its own. */
export const INSERT = loadOn('/insert', { effects: { payments: 1 } });

/** One insert, which commits with the answer. */
export const TRANSACTIONAL = loadOn('/transactional', { effects: { payments: 1 } });

/** A transaction, a call and a transaction. */
export const PHASES = loadOn('/phases', { effects: { payments: 1, charges: 1 } });
