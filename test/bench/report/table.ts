/** A table of the page. Several sections may add rows to one. */
export interface Table {
  /** Names its markers on the page. */
  name: string;
  /** The columns that say what a row is about. */
  subjects: string[];
  /** The columns that hold what was measured. */
  figures: string[];
}

/** One row of a table: its subjects, then its figures. */
export interface Row {
  table: Table;
  cells: string[];
}

/** Splits rows by their table. */
export function byTable(rows: Row[]): [Table, string[][]][] {
  const groups = Map.groupBy(rows, ({ table }) => table);
  return [...groups].map(([table, own]) => [table, own.map(({ cells }) => cells)]);
}

/** A Markdown table, with its figures on the right. */
export function toMarkdown({ subjects, figures }: Table, rows: string[][]): string {
  const rule = [...subjects.map(() => '---'), ...figures.map(() => '--:')];
  const lines = [[...subjects, ...figures], rule, ...rows];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** The rows of a Markdown table, without its head. */
export function fromMarkdown(text: string): string[][] {
  const lines = text.split('\n').filter((line) => line.startsWith('|'));
  return lines.slice(2).map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}
