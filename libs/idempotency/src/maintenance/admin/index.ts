export * from './contract';
export { IdempotencyAdmin } from './idempotency-admin';
export type { DeadLetter, DeadLetterContent, OutboxConsumer, OutboxGauges } from './outbox-admin';
export type { Page, PageRequest } from './page';
