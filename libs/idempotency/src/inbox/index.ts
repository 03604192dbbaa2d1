export type { InboxEvent } from './event-id';
export { Inbox, type InboxResult } from './inbox';
