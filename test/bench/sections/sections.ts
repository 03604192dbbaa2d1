import { ADMIN } from './admin';
import { COMPLETER } from './completer';
import { DISTANCE } from './distance';
import { EFFECTS } from './effects';
import { FULL_TABLE } from './full-table';
import { HEAD_TO_HEAD, HOT_KEY, LATENCY } from './head-to-head';
import { INBOX } from './inbox';
import { KEY_COST } from './key-cost';
import { MANY_PHASES } from './many-phases';
import { MILLION } from './million';
import { BLOCKED_KEY, OUTBOX_BACKLOG, OUTBOX_DRAIN, OUTBOX_LATENCY } from './outbox';
import { RECONCILIATION } from './reconciliation';
import type { Section } from './section';
import { BY_SIZE } from './sizes';
import { START_UP } from './start-up';
import { SWITCHES } from './switches';
import { UNDECORATED } from './undecorated';

/** Every section, in the order in which they run: those with goals come first. */
export const SECTIONS: Section[] = [
  ...HEAD_TO_HEAD,
  LATENCY,
  DISTANCE,
  FULL_TABLE,
  UNDECORATED,
  MILLION,
  OUTBOX_DRAIN,
  OUTBOX_LATENCY,
  OUTBOX_BACKLOG,
  BLOCKED_KEY,
  INBOX,
  EFFECTS,
  KEY_COST,
  ...BY_SIZE,
  HOT_KEY,
  MANY_PHASES,
  COMPLETER,
  SWITCHES,
  ADMIN,
  RECONCILIATION,
  START_UP,
];
