import { Type } from 'class-transformer';
import { Equals, IsInt, IsObject, IsOptional, IsString, Matches, Max, Min } from 'class-validator';
import type { Entry } from '../ledger/entry';

/** The part of an object's metadata that the ledger keeps. */
export type Metadata = Pick<Entry, 'reference' | 'orderId' | 'note'>;

class MoneyParams {
  @Type(() => Number)
  @IsInt()
  @Min(1)
  @Max(99_999_999)
  amount!: number;

  @IsOptional()
  @IsObject()
  metadata?: Record<string, unknown>;
}

/** The form of `POST /v1/payment_intents`. */
export class ChargeParams extends MoneyParams {
  @Matches(/^[a-z]{3}$/i)
  currency!: string;

  @IsString()
  payment_method!: string;

  @Equals('true')
  confirm!: string;

  @IsOptional()
  @IsString({ each: true })
  payment_method_types?: string[];

  @IsOptional()
  @IsString()
  error_on_requires_action?: string;
}

/** The form of `POST /v1/refunds`. */
export class RefundParams extends MoneyParams {
  @IsString()
  payment_intent!: string;
}

/** The query of `GET /v1/payment_intents/search`. */
export class SearchParams {
  @Matches(/^metadata\['reference'\]:'[^']+'$/, {
    message: "query must be like metadata['reference']:'1042'",
  })
  query!: string;
}

/** The query of `GET /v1/refunds`. */
export class RefundListParams {
  @IsString()
  payment_intent!: string;

  @Type(() => Number)
  @IsInt()
  @Min(1)
  @Max(100)
  limit: number = 10;

  @IsOptional()
  @IsString()
  starting_after?: string;
}

/** Picks what the ledger keeps of a request's metadata. */
export function metadataOf({ metadata = {} }: MoneyParams): Metadata {
  const text = (value: unknown): string | undefined =>
    typeof value === 'string' ? value : undefined;
  const { reference, orderId, note } = metadata;
  return { reference: text(reference), orderId: text(orderId), note: text(note) };
}
