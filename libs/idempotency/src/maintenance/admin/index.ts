export type { DeadLetter, DeadLetterContent, OutboxGauges } from './dead-letters';
export type { OutboxConsumer } from './outbox-consumers';
export { type AdminErrorCode, IdempotencyAdminError } from './admin-error';
export { IdempotencyAdmin } from './idempotency-admin';
export type { Page, PageRequest } from './page';
export type * from './views';
