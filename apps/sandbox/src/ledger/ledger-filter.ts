import { IsIn, IsOptional, IsString, Matches } from 'class-validator';
import { type Entry, type EntryType, STATUSES } from './entry';

/** Which entries to read. Every field that is given must match. */
export class LedgerFilter {
  @IsOptional()
  @IsString()
  orderId?: string;

  @IsOptional()
  @IsString()
  reference?: string;

  @IsOptional()
  @IsString()
  note?: string;

  @IsOptional()
  @IsIn(Object.keys(STATUSES))
  type?: EntryType;

  @IsOptional()
  @IsIn(Object.values(STATUSES).flat())
  status?: Entry['status'];

  /** A day in UTC. */
  @IsOptional()
  @Matches(/^\d{4}-\d\d-\d\d$/, { message: 'date must be like 2026-07-31' })
  date?: string;
}
