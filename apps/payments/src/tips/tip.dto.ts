import { ApiProperty } from '@nestjs/swagger';
import { IsAmount, IsCard, IsCurrency, IsNote } from '../fields';

/** The body of `POST /tips`. */
export class CreateTipDto {
  @IsAmount()
  amount!: number;

  @IsCurrency()
  currency!: string;

  @IsCard()
  card!: string;

  @IsNote()
  note?: string;
}

/** A tip that was charged. Only the gateway keeps a record of it. */
export class TipDto {
  @ApiProperty({ description: "The gateway's id of the charge" })
  id!: string;

  @IsAmount()
  amount!: number;

  @IsCurrency()
  currency!: string;
}

/** A tip has no order, so the gateway gets this and the account's id as its order id. */
export const TIP_PREFIX = 'tip-';
