import { IsArray, IsIn, IsOptional, IsString, IsUrl } from 'class-validator';
import type { Entry } from '../ledger/entry';

/** The statuses that an entry can be moved to by hand, and from where. */
export const MOVES: Record<string, string | undefined> = {
  paid: 'pending transfer',
  rejected: 'pending transfer',
  reversed: 'paid transfer',
  failed: 'succeeded refund',
};

/** The body of `PATCH /sandbox/ledger/:id`. */
export class MoveParams {
  @IsIn(Object.keys(MOVES))
  status!: Entry['status'];
}

/** The query of `DELETE /sandbox/faults`. */
export class ReleaseParams {
  @IsOptional()
  @IsString()
  match?: string;
}

/** The body of `POST /sandbox/double-charges`. */
export class DoubleChargeParams {
  @IsString()
  orderId!: string;
}

/** The body of `PUT /sandbox/webhooks`. */
export class WebhookParams {
  // Anybody on this machine may set these, so they must not lead off it.
  @IsArray()
  @IsUrl(
    { require_tld: false, require_protocol: true, host_whitelist: ['127.0.0.1', 'localhost'] },
    { each: true, message: 'urls must be on 127.0.0.1 or localhost' },
  )
  urls!: string[];
}
