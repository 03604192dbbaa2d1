export type { NewOutboxMessage, OutboxMessage } from './message';
export { OnOutboxMessage, type OnOutboxMessageOptions } from './handlers';
export { Outbox } from './outbox';
export { type OutboxAsyncOptions, OutboxModule } from './outbox.module';
export type { OutboxOptions } from './options';
export { Relay } from './relay';
