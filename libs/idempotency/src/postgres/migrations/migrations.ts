import { OPERATIONS } from './001-operations';
import { EVENTS } from './002-events';
import { INBOX_CHANGES } from './003-inbox';
import { OUTBOX_CHANGES } from './003-outbox';
import { inSchema, type Migration } from './migration';

/** Every step of the schema, oldest first. */
export const MIGRATIONS: readonly Migration[] = [
  OPERATIONS,
  EVENTS,
  { version: 3, sql: (schema) => inSchema([INBOX_CHANGES, OUTBOX_CHANGES].join(''), schema) },
];
