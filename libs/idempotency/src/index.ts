export { migrationSql } from './database/migrations/migrator';
export {
  IdempotencyAnswerNotKeptException,
  IdempotencyBodyUnreadableException,
  type IdempotencyErrorCode,
  IdempotencyException,
  IdempotencyKeyInUseException,
  IdempotencyKeyInvalidException,
  IdempotencyKeyMissingException,
  IdempotencyKeyReusedException,
  IdempotencyOutcomeUnknownException,
  IdempotencyScopeInvalidException,
  IdempotencySetupError,
  IdempotencyStoreUnavailableException,
  IdempotencyUsageError,
} from './errors';
export { type IdempotencyEventMap, IdempotencyEvents } from './events';
export { IdempotencyInterceptor } from './idempotency.interceptor';
export { type IdempotencyAsyncOptions, IdempotencyModule } from './idempotency.module';
export { Idempotent } from './idempotent.decorator';
export * from './maintenance/admin';
export * from './inbox';
export { Completer } from './maintenance/completer';
export { Reaper } from './maintenance/reaper';
export { Idempotency, type RunOptions } from './operations/idempotency';
export { IdempotencyKey } from './operations/idempotency-key.entity';
export type { OperationId, OperationState } from './operations/operation';
export type {
  CompleterOptions,
  IdempotencyOptions,
  IdempotentOptions,
  Isolation,
  OperationOptions,
  ReaperOptions,
} from './options';
export * from './outbox';
export type { CallContext, CallOptions, Inquiry, TransactionOptions } from './phases/phase-options';
export { Phases } from './phases/phases';
export { Resumable } from './phases/resumable.decorator';
export * from './reconciliation';
export { Deduplicated } from './transports/deduplicated/deduplicated.decorator';
export type { DeduplicatedOptions } from './transports/deduplicated/deduplicated.interceptor';
