import { applyDecorators } from '@nestjs/common';
import { Idempotent, type IdempotentOptions } from 'payonce';
import { PAYONCE } from './payonce-setup';
import type { ContenderSetup } from './serve';

/** For a program that runs both with PayOnce and without, as `CONTENDER` says. */
export const CHOSEN: ContenderSetup & {
  Protected: (options?: IdempotentOptions) => MethodDecorator;
} =
  process.env.CONTENDER === 'payonce'
    ? { imports: PAYONCE.imports, ownConnections: PAYONCE.ownConnections, Protected: Idempotent }
    : { Protected: () => applyDecorators() };
