// What the text of an application's statement gives away. Whether it wrote is PostgreSQL's to say.

import type { Isolation } from '../core/settings';

/** The start of a comment, a string or a quoted name. Any character beyond ASCII is a letter. */
const OPENING = /--|\/\*|['"]|(?<![\w$\x80-\uffff])(?:e'|\$(?!\d)[\w\x80-\uffff]*\$)/gi;
/** What matters inside those that do not simply end as they began. The group is the end. */
const MARKS: Record<string, RegExp | undefined> = {
  '--': /([\r\n])/g,
  '/*': /\/\*|(\*\/)/g,
  "e'": /\\[^]|''|(')/g,
};

const NEVER_WRITES = new Set(
  'begin start commit end rollback abort savepoint release set reset show discard lock listen unlisten fetch move close deallocate'.split(
    ' ',
  ),
);
const QUERIES = new Set(['select', 'with', 'values', 'table', 'explain', 'declare']);
const WRITING_CLAUSE = /\b(insert|delete|merge|into|create|execute|(?<!\b(for|key) )update)\b/;
const BEFORE_PARENTHESIS = /((?:\. ?)?(?<![\w$\x80-\uffff])[\w$\x80-\uffff]+) ?\(/g;
const CALLS_ROUTINE = /^\s*(?:call|select(?:\s+\*\s+from)?)\s+([\w."]+)\s*\(/i;
// Keywords, and the built-in functions that ORMs use. Any other function may write.
const HARMLESS = new Set(
  `select from join on using where and or not in exists any all as values over by having filter
  union lateral distinct between case when then else cast array row count sum min max avg coalesce
  nullif greatest least lower upper length now date_trunc extract unnest array_agg string_agg
  json_agg jsonb_agg json_build_object jsonb_build_object row_number current_setting`.split(/\s+/),
);

/** How a statement bears on its transaction. A `script` begins or ends one in any other way. */
export type Control = 'begin' | 'commit' | 'rollback' | 'set_transaction' | 'script';

/** Nothing for an ordinary statement. */
export function controlOf(text = ''): Control | undefined {
  const controls = statementsOf(text).map(controlOfOne);
  if (controls.length <= 1) return controls[0];
  return controls.some((control) => control && control !== 'set_transaction')
    ? 'script'
    : undefined;
}

/** False only for a text that plainly writes nothing, so that it need not be watched. */
export function mayWrite(text: string | undefined): boolean {
  return text === undefined || statementsOf(text).some(oneMayWrite);
}

/** Whether it may commit before its round trip ends, as a procedure or `CREATE DATABASE` does. */
export function mayCommit(text = ''): boolean {
  return statementsOf(text).some((statement) => /^(call|do|create|alter|drop)\b/.test(statement));
}

/** The names of the savepoints that it sets. */
export function savepointsOf(text = ''): string[] {
  return statementsOf(text).flatMap((statement) => /^savepoint _*(.*)/.exec(statement)?.[1] ?? []);
}

/** The name of a savepoint, if all that it does is to roll back to that. */
export function rollbackTargetOf(text = ''): string | undefined {
  const [first = '', ...others] = statementsOf(text);
  if (others.length > 0) return undefined;
  return /^rollback (?:work |transaction )?to (?:savepoint )?_*(.*)/.exec(first)?.[1];
}

/** Whether it may change the role under which the connection works, as `SELECT set_tenant($1)` may. */
export function mayChangeRole(text = ''): boolean {
  const [, routine] = CALLS_ROUTINE.exec(text) ?? [];
  if (routine && !HARMLESS.has(routine.toLowerCase())) return true;
  return /\bset(\s+(local|session))?\s+role\b|\bset_config\s*\(/i.test(text);
}

/** The level that a `BEGIN` or a `SET TRANSACTION` asks for, if any. */
export function isolationOf(text = ''): Isolation | undefined {
  const [, level] = /isolation\s+level\s+(serializable|\w+\s+\w+)/i.exec(text) ?? [];
  return level?.toUpperCase().replace(/\s+/, ' ') as Isolation | undefined;
}

function controlOfOne(statement: string): Control | undefined {
  if (/^(prepare transaction|(commit|rollback) prepared)\b/.test(statement)) return 'script';
  if (/^(begin|start)\b/.test(statement)) return 'begin';
  if (/^(commit|end)\b/.test(statement)) return 'commit';
  if (/^(rollback|abort)\b/.test(statement) && !/\bto\b/.test(statement)) return 'rollback';
  return /^set transaction isolation\b/.test(statement) ? 'set_transaction' : undefined;
}

function oneMayWrite(statement: string): boolean {
  const word = /\w+/.exec(statement)?.[0] ?? '';
  if (NEVER_WRITES.has(word)) return /^commit prepared\b/.test(statement);
  if (!QUERIES.has(word) || WRITING_CLAUSE.test(statement)) return true;
  return statement.matchAll(BEFORE_PARENTHESIS).some(([, name]) => !HARMLESS.has(name));
}

// Several questions are asked about each text, one after the other.
let last: { text: string; statements: string[] } = { text: '', statements: [] };

/** Its statements in lower case, with single spaces, and without comments or what is in quotes. */
function statementsOf(text: string): string[] {
  if (text === last.text) return last.statements;
  let bare = '';
  let at = 0;
  OPENING.lastIndex = 0;
  for (let found = OPENING.exec(text); found; found = OPENING.exec(text)) {
    const end = endOf(found[0], text, OPENING.lastIndex);
    bare += text.slice(at, found.index) + standInFor(text.slice(found.index, end));
    at = OPENING.lastIndex = end;
  }
  const parts = (bare + text.slice(at)).toLowerCase().replace(/\s+/g, ' ').split(';');
  last = { text, statements: parts.map((part) => part.trim()).filter(Boolean) };
  return last.statements;
}

/** A quoted name becomes a word that is no keyword. */
function standInFor(piece: string): string {
  if (piece.startsWith('"')) return ` _${piece.slice(1, -1).replace(/[^\w$\x80-\uffff]/g, '_')} `;
  return /^[-/]/.test(piece) ? ' ' : " '' ";
}

/** Where the comment or the quotes end whose content begins at `from`. */
function endOf(opening: string, text: string, from: number): number {
  const marks = MARKS[opening.toLowerCase()];
  if (!marks) {
    const closing = text.indexOf(opening, from);
    return closing < 0 ? text.length : closing + opening.length;
  }
  let depth = 1;
  marks.lastIndex = from;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === '/*') depth++;
    else if (mark[1] && --depth === 0) return marks.lastIndex;
  }
  return text.length;
}
