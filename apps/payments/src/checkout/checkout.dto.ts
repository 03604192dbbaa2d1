import { Transform } from 'class-transformer';
import { ArrayMaxSize, ArrayUnique, IsArray, IsIn, IsUUID } from 'class-validator';

/** The page's switches that need the server. The browser causes the other faults itself. */
export const SWITCHES = ['lose', 'slow', 'decline', 'webhook', 'kill'] as const;

/** One of `SWITCHES`. */
export type Switch = (typeof SWITCHES)[number];

/** The body of `PUT /checkout/orders/:id/switches` and `PUT /checkout/tips/switches`. */
export class SwitchesDto {
  @IsArray()
  @ArrayUnique()
  @IsIn(SWITCHES, { each: true })
  on!: Switch[];
}

/** The query of `GET /checkout/orders/:id/timeline`. */
export class TimelineQuery {
  /** Once for each key that the page has used. They are looked up in the caller's own scope. */
  @Transform(({ value }: { value: unknown }) => [value].flat())
  @ArrayMaxSize(10)
  @IsUUID(undefined, { each: true })
  key: string[] = [];
}
