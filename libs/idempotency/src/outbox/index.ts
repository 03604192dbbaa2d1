export type { NewOutboxMessage, OutboxMessage } from './message';
export { OnOutboxMessage, type OnOutboxMessageOptions } from './on-outbox-message.decorator';
export { Outbox } from './outbox';
export { type OutboxAsyncOptions, OutboxModule } from './outbox.module';
export type { OutboxOptions } from './outbox-settings';
export { Relay } from './relay';
