import { byTable, fromMarkdown, type Row, type Table, toMarkdown } from './table';

/**
 * The page with these rows in their tables. A row replaces the one with the same subjects, and the
 * others stay, so that a partial run changes only what it measured.
 */
export function withRows(page: string, rows: Row[]): string {
  return byTable(rows).reduce((text, [table, measured]) => {
    const subject = (cells: string[]): string => cells.slice(0, table.subjects.length).join('|');
    const merged = new Map([...rowsOf(text, table), ...measured].map((row) => [subject(row), row]));
    return withBlock(text, table.name, toMarkdown(table, [...merged.values()]));
  }, page);
}

/** The rows that a table has on the page. */
export function rowsOf(page: string, table: Table): string[][] {
  return fromMarkdown(blockPattern(table.name).exec(page)?.[0] ?? '');
}

/** The page with this text between the markers of that name, which are added if it has none. */
export function withBlock(page: string, name: string, text: string): string {
  const block = `<!-- bench:${name} -->\n\n${text}\n\n<!-- /bench:${name} -->`;
  const pattern = blockPattern(name);
  return pattern.test(page) ? page.replace(pattern, () => block) : `${page}\n${block}\n`;
}

function blockPattern(name: string): RegExp {
  return new RegExp(`<!-- bench:${name} -->.*?<!-- /bench:${name} -->`, 's');
}
