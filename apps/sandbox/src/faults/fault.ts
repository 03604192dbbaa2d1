import { IsIn, IsInt, IsObject, IsOptional, IsString, Max, Min } from 'class-validator';
import { type Entry, type EntryType, STATUSES } from '../ledger/entry';

/** All that can go wrong. Those that wait do so for `delayMs`, or else until they are released. */
export const FAULT_KINDS = [
  // Before the effect
  'lose_request',
  'error_before',
  'slow',
  // In the effect
  'decline',
  'pending',
  'reverse',
  'saved_error',
  // After the effect
  'late_response',
  'lose_response',
  'error_after',
  // In its webhook
  'webhook_early',
  'webhook_late',
  'webhook_duplicate',
  'webhook_two_ids',
  'webhook_lost',
] as const;

/** One of `FAULT_KINDS`. */
export type FaultKind = (typeof FAULT_KINDS)[number];

/** The request or the entry that a fault may strike. */
export interface Target extends Pick<Entry, 'orderId' | 'reference' | 'destination' | 'note'> {
  type: EntryType | 'inquiry';
}

const MAX_DELAY_MS = 3_600_000;

/** A fault that lies in wait for its target. */
export class Fault {
  @IsIn(FAULT_KINDS)
  kind!: FaultKind;

  /** Only this type of request. */
  @IsOptional()
  @IsIn([...Object.keys(STATUSES), 'inquiry'])
  on?: Target['type'];

  /** Only a request with this order id, reference, destination or note. */
  @IsOptional()
  @IsString()
  match?: string;

  /** How often it strikes: once, unless given. */
  @IsOptional()
  @IsInt()
  @Min(1)
  times?: number;

  @IsOptional()
  @IsInt()
  @Min(0)
  @Max(MAX_DELAY_MS)
  delayMs?: number;
}

/** Faults that strike by chance. */
export class RandomFaults {
  /** The same seed and the same requests, in the same order, give the same faults. */
  @IsInt()
  seed!: number;

  /** The chance of each kind, from 0 to 1. */
  @IsObject()
  rates!: Partial<Record<FaultKind, number>>;

  /** Those that wait do so for up to this long: a second, unless given. */
  @IsOptional()
  @IsInt()
  @Min(0)
  @Max(MAX_DELAY_MS)
  maxDelayMs?: number;
}
