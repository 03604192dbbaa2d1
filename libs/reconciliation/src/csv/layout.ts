import { Header } from './header';
import type { SettlementOptions } from './options';
import { type Row, rowsOf } from './rows';
import { SettlementFileError } from './settlement-file.error';

/** How a file is laid out. */
export interface Layout {
  delimiter: string;
  header: Header;
}

/** The header must lie within so many bytes from the start. */
export const HEAD_BYTES = 65_536;

const DELIMITERS = [',', ';', '\t', '|'];

/** Finds the header: the first row that names the columns, under the separator that makes it so. */
export async function layoutOf(head: Buffer, options: SettlementOptions): Promise<Layout> {
  let best: Layout | undefined;
  search: for (const delimiter of DELIMITERS) {
    for (const { cells, line } of await rowsBeforeFault(head, delimiter)) {
      const header = new Header(cells, line, options.columns);
      if (scoreOf(header) > (best ? scoreOf(best.header) : 0)) best = { delimiter, header };
      if (header.missing.length === 0) break search;
    }
  }
  best?.header.check();
  if (best) return best;
  throw new SettlementFileError(
    1,
    'no header with the columns "reference", "amount" and "currency" was found. Add one, and save the file as "CSV UTF-8".',
  );
}

function scoreOf(header: Header): number {
  return header.missing.length === 0 ? Infinity : Object.keys(header.positions).length;
}

async function rowsBeforeFault(head: Buffer, delimiter: string): Promise<Row[]> {
  let rows: Row[] = [];
  try {
    for await (const more of rowsOf([head], delimiter)) rows = rows.concat(more);
  } catch (error) {
    // Quotes look misplaced under a wrong separator, and the head may end inside a cell.
    if (!(error instanceof SettlementFileError)) throw error;
  }
  return rows.filter(({ cells }) => cells.some(Boolean));
}
