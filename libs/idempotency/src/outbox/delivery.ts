import { isObservable, lastValueFrom } from 'rxjs';
import { delayAfter } from '../core/timing';
import { describeError } from '../core/errors';
import { LATE, within } from '../core/timing';
import { sqlState } from '../postgres/sql-errors';
import type { ErrorReport, OutboxMessage } from './message';
import type { OutboxSettings } from './options';

/** However long an outage has lasted, messages flow this soon after its end. */
const MAX_OUTAGE_DELAY_MS = 30_000;

/** The topic of a consumer that gets all messages. */
export const EVERY_TOPIC = '';

/** A consumer's interest in one topic. */
export interface Subscription {
  consumer: string;
  topic: string;
}

/** How a message's earlier deliveries went. */
export interface History {
  /** How many have failed. */
  attempts: number;
  /** How many of those count toward `maxAttempts`. */
  countedAttempts: number;
  /** Whether the last one's lease lapsed, with nothing recorded. */
  abandoned: boolean;
}

/** A message on its way to a destination. */
export interface Delivery {
  message: OutboxMessage;
  /** Gives the message as it was added, whatever has been done to `message`. */
  copy: () => OutboxMessage;
  /** The one consumer that it is for, or null if it is for all. */
  consumer: string | null;
  history: History;
}

/** A delivery that has failed. */
export interface Failure {
  error: unknown;
  /** What has failed, as the subject of a sentence. */
  source: string;
  /** Whether it brings the message closer to being a dead letter. An outage does not. */
  counts: boolean;
}

/** Where messages go: a broker, or the application's own handlers. */
export abstract class Destination {
  /** The consumers that this instance runs. */
  abstract readonly subscriptions: readonly Subscription[];

  /** Whether it seems to be down, so that the relay should slow to its polling interval. */
  abstract readonly isDown: boolean;

  /** Resolves to nothing once the message is safe, and never rejects. */
  abstract deliver(delivery: Delivery): Promise<Failure | undefined>;
}

/** A failure in the library's own words, which may be logged. Foreign words go in its `cause`. */
export class DeliveryError extends Error {
  override readonly name = 'DeliveryError';
  /** The broker may yet take the message: what it refuses for good comes as its own error. */
  readonly retriable = true;
}

/** Waits for what the application returned. An observable that is only awaited would be lost. */
export async function completion(returned: unknown): Promise<void> {
  const result = await returned;
  if (isObservable(result)) await lastValueFrom(result, { defaultValue: undefined });
}

/** Rejects unless the delivery ends in time. It may still take effect afterwards. */
export async function inTime<T>(timeoutMs: number, delivery: Promise<T>): Promise<T> {
  const result = await within(timeoutMs, delivery);
  if (result !== LATE) return result;
  throw new DeliveryError(`The delivery did not end within ${timeoutMs} ms.`);
}

/** How long a message waits after a failure, or nothing if it is now a dead letter. */
export function retryDelay(
  { counts }: Failure,
  { attempts, countedAttempts }: History,
  settings: OutboxSettings,
): number | undefined {
  if (!counts) {
    const maxDelayMs = Math.min(settings.maxDelayMs, MAX_OUTAGE_DELAY_MS);
    return delayAfter(attempts + 1, { ...settings, maxDelayMs });
  }
  const failures = countedAttempts + 1;
  return failures < settings.maxAttempts ? delayAfter(failures, settings) : undefined;
}

/** Parts what may be logged from what is content. */
export function reportOf({ error, source }: Failure): ErrorReport {
  if (error instanceof DeliveryError) {
    return { summary: `${source} failed. ${error.message}`, detail: textOf(error.cause ?? error) };
  }
  // Not its `name`, which some clients fill from the response.
  const type = (error as { constructor?: { name?: string } } | null)?.constructor?.name;
  const state = sqlState(error);
  const kind = `${type ?? typeof error}${state ? ` (SQLSTATE ${state})` : ''}`;
  return { summary: `${source} failed with ${kind}.`, detail: textOf(error) };
}

function textOf(error: unknown): string {
  return describeError(typeof error === 'string' ? new Error(error) : error);
}
