export type { DeadLetter, OutboxGauges } from '../../outbox/dead-letters.store';
export { type AdminErrorCode, IdempotencyAdminError } from './admin-error';
export { IdempotencyAdmin } from './idempotency-admin';
export type { Page, PageRequest } from './page';
export type * from './views';
