import { ApiProperty } from '@nestjs/swagger';
import { IsUUID } from 'class-validator';
import { IsAmount, IsCard } from '../fields';

/** The body of `POST /payments`. */
export class CreatePaymentDto {
  @ApiProperty({ format: 'uuid' })
  @IsUUID()
  orderId!: string;

  /** What the customer agreed to. It must be the order's amount. */
  @IsAmount()
  amount!: number;

  @IsCard()
  card!: string;
}
