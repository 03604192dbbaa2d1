import { ApiProperty } from '@nestjs/swagger';

/** A wallet as its account sees it: it has a balance or a debt, never both. */
export class WalletDto {
  @ApiProperty()
  accountId!: string;

  @ApiProperty({ example: 'usd' })
  currency!: string;

  @ApiProperty({ type: 'integer', minimum: 0, description: 'What can be paid out, in minor units' })
  balance!: number;

  @ApiProperty({
    type: 'integer',
    minimum: 0,
    description: 'Refunds of money that was already paid out. New payments go to this first.',
  })
  debt!: number;
}
