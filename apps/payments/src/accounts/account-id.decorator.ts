import { createParamDecorator } from '@nestjs/common';
import type { Request } from 'express';

/** A request that `ApiKeyGuard` has let through. */
export interface AccountRequest extends Request {
  accountId: string;
}

/** The id of the account that is calling. */
export const AccountId = createParamDecorator(
  (_data, context) => context.switchToHttp().getRequest<AccountRequest>().accountId,
);
