import { applyDecorators, SetMetadata, UseInterceptors } from '@nestjs/common';
import { IdempotencySetupError } from '../../core/errors';
import { checkOptions, FUNCTION, type Rules } from '../../core/option-rules';
import {
  DEDUPLICATED,
  type DeduplicatedOptions,
  DeduplicatedInterceptor,
} from './deduplicated.interceptor';
import { CONSUMER, requireConsumer } from '../../inbox/event-id';

const RULES: Rules<DeduplicatedOptions> = { consumer: CONSUMER, id: FUNCTION, scope: FUNCTION };

/**
 * Runs an `@EventPattern` handler or a webhook route once for each event, in a transaction that
 * also holds the event's id. A duplicate is acknowledged, and does nothing.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a decorator cannot infer it
export function Deduplicated<Payload = any>(
  options: DeduplicatedOptions<Payload>,
): MethodDecorator {
  requireConsumer('@Deduplicated', options);
  const checked = checkOptions('@Deduplicated', options, RULES);
  if (!checked.id) {
    throw new IdempotencySetupError(
      `@Deduplicated needs an "id", as in { consumer: '${options.consumer}', id: (event) => event.id }.`,
    );
  }
  return applyDecorators(
    SetMetadata(DEDUPLICATED, checked),
    UseInterceptors(DeduplicatedInterceptor),
  );
}
