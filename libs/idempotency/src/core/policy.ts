// The tables of the contract, as pure functions.

import type { Refusal } from './errors';
import type { ExistingOperation, OperationRequest, OperationState } from './store';

/** The request itself was wrong, and its sender may correct it. */
const CORRECTABLE = new Set([400, 401, 413, 415, 422]);
/** The same request may succeed later. */
const TRANSIENT = new Set([408, 409, 425, 429]);
const DECLINED = 402;

/** What to do about an operation that already exists. */
export type Decision =
  'claim_again' | 'expire' | 'reused' | 'replay' | 'in_use' | 'interrupted' | 'take_over';

/** The fingerprint comes first, so that another request learns nothing about this one. */
export function decide(existing: ExistingOperation, request: OperationRequest): Decision {
  if (!existing.fingerprint) return 'claim_again';
  if (existing.expired && !existing.live) return 'expire';
  if (!existing.fingerprint.equals(request.fingerprint)) return 'reused';
  if (existing.variant && request.variant && existing.variant !== request.variant) return 'reused';
  if (existing.answered) return 'replay';
  if (existing.live) return 'in_use';
  return existing.interrupted && !request.settings.repeatable ? 'interrupted' : 'take_over';
}

/** It grows with the age of the lease, so that a client's few retries outlast a dead owner's. */
export function retryAfterSeconds(leaseMs: number, leaseLeftMs: number | null): number {
  const leftMs = leaseLeftMs ?? leaseMs;
  const waitMs = leftMs > 0 ? Math.min(leaseMs - leftMs, leftMs) : leaseMs / 3;
  return Math.max(1, Math.round(waitMs / 1000));
}

/**
 * What an operation has done outside its phases: nothing, only requests that carry its key, or
 * another effect. It is `unsure` while one is under way, or if a commit went unacknowledged.
 */
export type Effect = 'none' | 'keyed' | 'unsure' | 'other';

/** How far an operation has come through its phases. */
export interface Progress {
  /** This attempt or an earlier one may have reached a provider. */
  callSent: boolean;
  /** No transaction has followed the last call, so its result may stand nowhere else. */
  unbooked: boolean;
  /** An earlier attempt recorded a phase that this one has not come to. */
  unreached: boolean;
  /** How far this attempt has come with its `@Resumable` method. */
  method: 'not_entered' | 'entered' | 'returned';
}

/** All that is known when an attempt ends. */
export interface Facts extends Progress {
  status: number;
  /** Filters that are out of sight get the error, and may give it any status. */
  precedesFilters: boolean;
  /**
   * What the handler threw: an error that names its status, one that the database raised against
   * a statement, a `fault` (an outage, or an error of the library's), or any other.
   */
  thrown: 'nothing' | 'http' | 'rejected' | 'fault' | 'other';
  /** Something went wrong that the handler cannot catch away. No retry cures a lasting fault. */
  fault?: 'passing' | 'lasting';
  /** The handler succeeded, but its writes were rolled back. */
  undone: boolean;
  effect: Effect;
  isFirstAttempt: boolean;
  /** Where the operation stood when this attempt began. */
  state: OperationState;
  hasRecords: boolean;
  /** The completer could call its `@Resumable` method, and is not doing so now. */
  completerCanResume: boolean;
}

/** `free` forgets the key, and `release` keeps it for a retry of the same request. */
export type Verdict = 'save' | 'free' | 'release' | 'interrupt' | 'park';

/**
 * The error policy.
 *
 * @param isFinal The application's `saveIf`, which replaces the table of statuses.
 */
export function judge(facts: Facts, isFinal?: () => boolean): Verdict {
  if (canBeSaved(facts) && (isSuccess(facts) || (isFinal?.() ?? isFinalFailure(facts)))) {
    return 'save';
  }
  if (facts.effect === 'other') return facts.hasRecords ? 'park' : 'interrupt';
  if (facts.hasRecords && isBeyondRetry(facts)) return 'park';
  const isCorrectable = CORRECTABLE.has(facts.status) && isUntouched(facts) && canBeSaved(facts);
  return isCorrectable ? 'free' : 'release';
}

/** What a caller gets in place of a response that was not saved, if that response would mislead. */
export function refusalFor(verdict: Verdict, facts: Facts): Refusal | undefined {
  if (verdict === 'save' || verdict === 'free') return undefined;
  if (verdict === 'park' && facts.state === 'completed') return 'answer_not_kept';
  const mayHaveMovedMoney = facts.effect === 'other' || facts.effect === 'unsure';
  const soundsFinal = facts.status < 500 && !(facts.undone && isSuccess(facts));
  const misleads =
    facts.callSent ||
    mayBeToldNoAndResumed(verdict, facts) ||
    (verdict === 'park' && facts.fault === 'lasting' && !facts.isFirstAttempt) ||
    (facts.fault && facts.thrown === 'nothing') ||
    (soundsFinal && (mayHaveMovedMoney || facts.unreached));
  return misleads ? 'outcome_unknown' : undefined;
}

/** Whether a status says that the same request would fail again. */
export function isFinalStatus(status: number): boolean {
  return status < 500 && !TRANSIENT.has(status);
}

/** Whether a status tells the client that its request was not carried out. */
export function isClientError(status: number): boolean {
  return status >= 400 && status < 500;
}

/** What happened counts before the status does, because a filter can turn any error into any status. */
function canBeSaved(facts: Facts): boolean {
  if (facts.fault || facts.undone || facts.unreached || facts.thrown === 'fault') return false;
  // A database's error says nothing about the request, unless that could never run again anyway.
  if (facts.thrown === 'rejected') return facts.effect === 'other' && !facts.unbooked;
  return !abandonsCall(facts);
}

function isFinalFailure(facts: Facts): boolean {
  const { status, effect } = facts;
  if (status >= 500) return false;
  if (isBetweenCallAndBooking(facts) && status !== DECLINED) {
    if (facts.thrown === 'other' || TRANSIENT.has(status)) return false;
  }
  if (TRANSIENT.has(status)) return effect === 'other' || effect === 'unsure';
  return !(CORRECTABLE.has(status) && isUntouched(facts));
}

/** A resumed attempt sees what the earlier ones changed, so `if (order.paid) throw` is no verdict. */
function abandonsCall(facts: Facts): boolean {
  const isResumed = !facts.isFirstAttempt && facts.state !== 'completed';
  const isRefused = isClientError(facts.status) && facts.status !== DECLINED;
  return isResumed && isRefused && isBetweenCallAndBooking(facts);
}

/** Whether the next attempt would end as this one did. */
function isBeyondRetry(facts: Facts): boolean {
  if (facts.fault) return facts.fault === 'lasting';
  if (facts.thrown === 'fault' || facts.thrown === 'rejected') return false;
  if (facts.state === 'completed') {
    return facts.unreached && (isFinalStatus(facts.status) || facts.status === 409);
  }
  if (!isFinalStatus(facts.status)) return false;
  if (facts.unreached) return facts.method !== 'not_entered' || !facts.completerCanResume;
  return abandonsCall(facts) && !facts.completerCanResume;
}

/** A 4xx that is seen stops the completer. A filter's that is not seen could be followed by a charge. */
function mayBeToldNoAndResumed(verdict: Verdict, facts: Facts): boolean {
  const isResumed = verdict === 'release' && facts.hasRecords && facts.completerCanResume;
  return isResumed && facts.precedesFilters && facts.status >= 500;
}

function isSuccess({ status, thrown }: Facts): boolean {
  return status < 400 && thrown === 'nothing';
}

function isUntouched({ isFirstAttempt, hasRecords, effect }: Facts): boolean {
  return isFirstAttempt && !hasRecords && effect === 'none';
}

function isBetweenCallAndBooking({ unbooked, method }: Facts): boolean {
  return unbooked && method !== 'returned';
}
