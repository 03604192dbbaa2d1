import { ApiProperty } from '@nestjs/swagger';
import { IsAmount, IsCurrency } from '../fields';
import { Payment } from '../payments/payment.entity';
import { Order } from './order.entity';

/** The body of `POST /orders`. */
export class CreateOrderDto {
  @IsAmount()
  amount!: number;

  @IsCurrency()
  currency!: string;
}

/** What a client asks for when it does not know how its payment ended. */
export class OrderStatusDto extends Order {
  @ApiProperty({ type: Payment, nullable: true, description: 'The live payment, or the last one' })
  payment!: Payment | null;
}
