import { ApiProperty } from '@nestjs/swagger';
import { IsUUID, Matches } from 'class-validator';
import { IsAmount } from '../fields';

/** The body of `POST /payments`. */
export class CreatePaymentDto {
  @ApiProperty({ format: 'uuid' })
  @IsUUID()
  orderId!: string;

  /** What the customer agreed to. It must be the order's amount. */
  @IsAmount()
  amount!: number;

  @ApiProperty({ description: "The gateway's token, never a card number", example: 'pm_card_visa' })
  @Matches(/^pm_\w{1,200}$/, { message: 'card must be a payment method id, such as pm_card_visa' })
  card!: string;
}
