import { OPERATIONS } from './001-operations';
import type { Migration } from './migration';

/** Every step of the schema, oldest first. */
export const MIGRATIONS: readonly Migration[] = [OPERATIONS];
