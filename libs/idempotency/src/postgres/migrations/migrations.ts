import { OPERATIONS } from './001-operations';
import { EVENTS } from './002-events';
import type { Migration } from './migration';

/** Every step of the schema, oldest first. */
export const MIGRATIONS: readonly Migration[] = [OPERATIONS, EVENTS];
