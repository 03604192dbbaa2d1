import { ApiProperty } from '@nestjs/swagger';
import { Matches } from 'class-validator';
import { IsAmount, IsCurrency, IsNote } from '../fields';

/** The body of `POST /payouts`. */
export class CreatePayoutDto {
  @IsAmount()
  amount!: number;

  @IsCurrency()
  currency!: string;

  @ApiProperty({ description: 'A bank account', example: 'DE89370400440532013000' })
  @Matches(/^[\w-]{1,64}$/, { message: 'destination must be 1 to 64 letters, digits or dashes' })
  destination!: string;

  @IsNote()
  note?: string;
}
