import type { Migration } from '../migration';
import { claim } from './claim';
import { record } from './record';
import { settle } from './settle';
import { tables } from './tables';

/** The tables of operations, and the routines that requests call. */
export const OPERATIONS: Migration = {
  version: 1,
  sql: (schema) => [tables, claim, record, settle].map((part) => part(schema)).join('\n'),
};
