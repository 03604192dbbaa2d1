import { type CanActivate, type ExecutionContext, HttpStatus, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { hash } from 'node:crypto';
import { Refusal } from '../refusal';
import { Settings } from '../settings';
import type { AccountRequest } from './account-id.decorator';
import { Public } from './public.decorator';

/** Finds the account of `Authorization: Bearer <key>`, on every route that is not `@Public()`. */
@Injectable()
export class ApiKeyGuard implements CanActivate {
  // By hash, so that the time of a look-up says nothing about the keys.
  private readonly accountIds: Map<string, string>;

  constructor(
    { apiKeys }: Settings,
    private readonly reflector: Reflector,
  ) {
    this.accountIds = new Map(
      apiKeys.map(({ key, accountId }) => [hash('sha256', key), accountId]),
    );
  }

  canActivate(context: ExecutionContext): boolean {
    const targets = [context.getHandler(), context.getClass()];
    if (this.reflector.getAllAndOverride(Public, targets)) return true;

    const request = context.switchToHttp().getRequest<AccountRequest>();
    const [, key = ''] = /^Bearer (\S+)$/i.exec(request.headers.authorization ?? '') ?? [];
    const accountId = this.accountIds.get(hash('sha256', key));
    if (!accountId) {
      const message = 'Send your API key as "Authorization: Bearer <key>".';
      throw new Refusal(HttpStatus.UNAUTHORIZED, 'api_key_invalid', message);
    }
    request.accountId = accountId;
    return true;
  }
}
