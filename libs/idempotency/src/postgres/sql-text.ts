// What the text of an application's statement gives away. Whether it wrote is PostgreSQL's to say.

import type { Isolation } from '../core/settings';

const FIRST_WORD = /^(?:[\s(]|--.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*([a-z]+)/i;
const QUOTED = /'[^']*'|"[^"]*"|--.*|\/\*[^]*?\*\/|(\$\w*\$)[^]*?\1/g;
const LATER_CONTROL = /;\s*(begin|start|commit|end|abort|rollback(?!\s+to))\b/i;

const NEVER_WRITES = new Set(
  'begin start commit end rollback abort savepoint release set reset show discard lock listen unlisten fetch move close deallocate'.split(
    ' ',
  ),
);
const QUERIES = new Set(['select', 'with', 'values', 'table', 'explain', 'declare']);
const WRITING_CLAUSE = /\b(insert|delete|merge|into|(?<!\b(for|key)\s+)update)\b|\*\/\s*\(/i;
const BEFORE_PARENTHESIS = /(?<![^\s(),=<>+*/|-])([^\s(),=<>+*/|-]+)\s*\(/g;
// Keywords, and the built-in functions that ORMs use. Any other function may write.
const HARMLESS = new Set(
  `select from join on using where and or not in exists any all as values over by having filter
  union lateral distinct between case when then else cast array row count sum min max avg coalesce
  nullif greatest least lower upper length now date_trunc extract unnest array_agg string_agg
  json_agg jsonb_agg json_build_object jsonb_build_object row_number current_setting`.split(/\s+/),
);

/** How a statement bears on its transaction. A `script` has several, and begins or ends one. */
export type Control = 'begin' | 'commit' | 'rollback' | 'set_transaction' | 'script';

/** Nothing for an ordinary statement. */
export function controlOf(text = ''): Control | undefined {
  const control = controlOfFirst(text);
  if (!/;\s*\S/.test(text)) return control;
  const bare = text.replace(QUOTED, ' ');
  if (!/;\s*\S/.test(bare)) return control;
  return (control && control !== 'set_transaction') || LATER_CONTROL.test(bare)
    ? 'script'
    : undefined;
}

/** False only for a statement that plainly writes nothing, so that it need not be watched. */
export function mayWrite(text: string | undefined): boolean {
  if (text === undefined || /;\s*\S/.test(text)) return true;
  const word = firstWord(text);
  if (NEVER_WRITES.has(word)) return false;
  if (!QUERIES.has(word) || WRITING_CLAUSE.test(text)) return true;
  return text.matchAll(BEFORE_PARENTHESIS).some(([, name]) => !HARMLESS.has(name.toLowerCase()));
}

/** Whether it runs a procedure, which can commit by itself unless a transaction is open. */
export function isProcedure(text = ''): boolean {
  return /^(call|do)$/.test(firstWord(text));
}

/** Whether it may change the role under which the connection works. */
export function mayChangeRole(text = ''): boolean {
  return /\bset(\s+(local|session))?\s+role\b|\bset_config\s*\(/i.test(text);
}

/** The level that a `BEGIN` or a `SET TRANSACTION` asks for, if any. */
export function isolationOf(text = ''): Isolation | undefined {
  const [, level] = /isolation\s+level\s+(serializable|\w+\s+\w+)/i.exec(text) ?? [];
  return level?.toUpperCase().replace(/\s+/, ' ') as Isolation | undefined;
}

function controlOfFirst(text: string): Control | undefined {
  switch (firstWord(text)) {
    case 'begin':
    case 'start':
      return 'begin';
    case 'commit':
    case 'end':
      return 'commit';
    case 'rollback':
    case 'abort':
      return /\bto\b/i.test(text) ? undefined : 'rollback';
    case 'set':
      return /\bset\s+transaction\s+isolation\b/i.test(text) ? 'set_transaction' : undefined;
    default:
      return undefined;
  }
}

function firstWord(text: string): string {
  return FIRST_WORD.exec(text)?.[1].toLowerCase() ?? '';
}
