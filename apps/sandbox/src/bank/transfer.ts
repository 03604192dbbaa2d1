import { IsInt, IsNotEmpty, IsOptional, IsString, Matches, Min } from 'class-validator';
import type { Entry } from '../ledger/entry';

/** What a transfer is asked about by: the sender's own id for it. */
export class InquiryParams {
  @IsString()
  @IsNotEmpty()
  reference!: string;
}

/** The body of `POST /bank/transfers`. */
export class TransferParams extends InquiryParams {
  @IsInt()
  @Min(1)
  amount!: number;

  @Matches(/^[a-z]{3}$/)
  currency!: string;

  @IsString()
  @IsNotEmpty()
  destination!: string;

  @IsOptional()
  @IsString()
  note?: string;
}

/** A transfer as the bank shows it. */
export function toTransfer({ id, reference, status, amount, currency }: Entry): object {
  return { id, object: 'bank_transfer', reference, status, amount, currency };
}
