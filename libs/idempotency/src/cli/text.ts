import { isUtf8 } from 'node:buffer';
import type { Page } from '../maintenance/admin';

// What can move the cursor, start an escape sequence, reorder a line or hide in it.
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

/** What a table can show. */
export type Cell = string | number | Date | null;

/** Spells control characters out as JSON does, so that stored text cannot drive the terminal. */
export function printable(text: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(UNPRINTABLE, (character) => character.split('').map(escape).join(''));
}

/** Rows as lines, with their columns aligned. */
export function table(rows: Cell[][]): string[] {
  const texts = rows.map((row) => row.map(textOf));
  const widths = texts[0].map((_, column) => Math.max(...texts.map((row) => row[column].length)));
  return texts.map((row) =>
    row
      .map((text, column) => text.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
}

/** A page as a table, and how to get the next one. */
export function pageLines<Item>(
  { items, next }: Page<Item>,
  columns: Record<string, (item: Item) => Cell>,
): string[] {
  if (items.length === 0) return ['None.'];
  const rows = items.map((item) => Object.values(columns).map((read) => read(item)));
  const more = next === null ? [] : ['', `There are more. Add: --after ${next}`];
  return [...table([Object.keys(columns), ...rows]), ...more];
}

/** A value as lines of JSON. Bytes are shown as text where they are text. */
export function jsonLines(value: unknown): string[] {
  function replace(this: Record<string, unknown>, name: string, item: unknown): unknown {
    const bytes = this[name];
    if (!Buffer.isBuffer(bytes)) return typeof item === 'bigint' ? String(item) : item;
    return isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString('base64') };
  }
  return JSON.stringify(value, replace, 2).split('\n');
}

/** A length of time in its largest unit, such as `3 h`. */
export function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= 2 * size) ?? ['s', 1000];
  return `${Math.floor(ms / size)} ${unit}`;
}

/** The start of a text that would not fit a row. */
export function shorten(text: string | null, length = 80): string | null {
  return text && text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

function textOf(cell: Cell): string {
  if (cell instanceof Date) return cell.toISOString().replace(/\.\d+/, '');
  return printable(String(cell ?? '-'));
}
