export { Deduplicated } from './deduplicated.decorator';
export type { DeduplicatedOptions } from './deduplicated.interceptor';
export type { InboxEvent } from './event-id';
export { Inbox, type InboxResult } from './inbox';
