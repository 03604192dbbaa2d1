import { applyDecorators, SetMetadata, UseInterceptors } from '@nestjs/common';
import { IdempotencyInterceptor } from './idempotency.interceptor';
import type { IdempotentOptions } from './options';
import { IDEMPOTENT } from './handlers';

/**
 * Makes a handler safe to retry: its effect happens once for each key, and every retry gets the
 * same answer. On a class it covers mutations, message handlers, and all routes but GET, HEAD and
 * OPTIONS.
 */
export function Idempotent(options: IdempotentOptions = {}): ClassDecorator & MethodDecorator {
  return applyDecorators(SetMetadata(IDEMPOTENT, options), UseInterceptors(IdempotencyInterceptor));
}
