export { migrationSql } from './postgres/migrations/migrator';
export { IdempotencySetupError, IdempotencyUsageError } from './core/errors';
export {
  IdempotencyAnswerNotKeptException,
  IdempotencyBodyUnreadableException,
  IdempotencyException,
  IdempotencyKeyInUseException,
  IdempotencyKeyInvalidException,
  IdempotencyKeyMissingException,
  IdempotencyKeyReusedException,
  IdempotencyOutcomeUnknownException,
  IdempotencyScopeInvalidException,
  IdempotencyStoreUnavailableException,
} from './nest/exceptions';
export {
  type IdempotencyErrorCode,
  type IdempotencyEventMap,
  IdempotencyEvents,
} from './core/events';
export { type IdempotencyAsyncOptions, IdempotencyModule } from './nest/idempotency.module';
export { IdempotencyInterceptor, Idempotent } from './nest/idempotent';
export * from './maintenance/admin';
export * from './inbox';
export { Completer } from './maintenance/completer';
export { Reaper } from './maintenance/reaper';
export { Idempotency, type RunOptions } from './nest/idempotency';
export { IdempotencyKey } from './orm/idempotency-key.entity';
export type { OperationId, OperationState } from './core/store';
export type {
  CompleterOptions,
  IdempotencyOptions,
  IdempotentOptions,
  ReaperOptions,
} from './nest/options';
export * from './outbox';
export type { CallContext, CallOptions, Inquiry } from './core/calls';
export type { TransactionOptions } from './core/phases';
export type { ContextOptions, Isolation, OperationOptions } from './core/settings';
export { Phases } from './nest/phases';
export { Resumable } from './nest/resumable';
export * from './reconciliation';
export { Deduplicated, type DeduplicatedOptions } from './nest/deduplicated/deduplicated';
