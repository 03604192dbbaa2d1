import { ApiProperty } from '@nestjs/swagger';
import { IsUUID } from 'class-validator';
import { IsAmount, IsNote } from '../fields';

/** The body of `POST /refunds`. */
export class CreateRefundDto {
  @ApiProperty({ format: 'uuid' })
  @IsUUID()
  paymentId!: string;

  @IsAmount()
  amount!: number;

  @IsNote()
  note?: string;
}
