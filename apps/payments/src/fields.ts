import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { Transform } from 'class-transformer';
import {
  IsInt,
  IsISO4217CurrencyCode,
  IsNotIn,
  IsOptional,
  Matches,
  Max,
  Min,
} from 'class-validator';

/** The most that Stripe charges at once. */
const MAX_AMOUNT = 99_999_999;

/** Stripe counts these in other units than ISO 4217 does, so an amount would be 100 times off. */
const MISCOUNTED_CURRENCIES = ['isk', 'mga', 'ugx'];

/** A positive amount in minor units. */
export function IsAmount(): PropertyDecorator {
  return applyDecorators(
    ApiProperty({ type: 'integer', description: 'In minor units', example: 1999 }),
    IsInt(),
    Min(1),
    Max(MAX_AMOUNT),
  );
}

/** An ISO 4217 code in either case, read as lower case. */
export function IsCurrency(): PropertyDecorator {
  return applyDecorators(
    ApiProperty({ example: 'usd' }),
    Transform(({ value }: { value: unknown }) =>
      typeof value === 'string' ? value.toLowerCase() : value,
    ),
    IsISO4217CurrencyCode(),
    IsNotIn(MISCOUNTED_CURRENCIES, { message: 'currency $value is not supported' }),
  );
}

/** A payment method's id at the gateway. */
export function IsCard(): PropertyDecorator {
  return applyDecorators(
    ApiProperty({
      description: "The gateway's token, never a card number",
      example: 'pm_card_visa',
    }),
    Matches(/^pm_\w{1,200}$/, {
      message: 'card must be a payment method id, such as pm_card_visa',
    }),
  );
}

/** The caller's own optional line of text, which is passed on to the provider. */
export function IsNote(): PropertyDecorator {
  return applyDecorators(
    ApiPropertyOptional({ type: String, example: 'Invoice 1042' }),
    IsOptional(),
    Matches(/^[^\p{Cc}\p{Cs}]{1,200}$/u, {
      message: 'note must be one line of 1 to 200 characters',
    }),
  );
}
