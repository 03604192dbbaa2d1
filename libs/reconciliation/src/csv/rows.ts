import { type CsvError, type Options, Parser } from 'csv-parse';
import { MAX_ENTRIES } from '../entry';
import { SettlementFileError } from './settlement-file.error';

/** A row of cells, and the line on which it starts. */
export interface Row {
  cells: string[];
  line: number;
}

const MAX_ROW_BYTES = 65_536;
const MAX_FILE_BYTES = 2 ** 30;
const SLICE_BYTES = 16_384;
const LINE_BREAK = /\r\n?|\n/;

const DIALECT: Options = {
  bom: true,
  trim: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  max_record_size: MAX_ROW_BYTES,
};

/** A parser that keeps its rows for the taking, where a stream would lose them to an error. */
class RowParser extends Parser {
  line = 1;
  rows: Row[] = [];

  // Lines are counted here, because the parser's `info` option doubles its time.
  override push(cells: string[] | null): boolean {
    if (!cells) return super.push(null);
    this.rows.push({ cells, line: this.line++ });
    for (const cell of cells) {
      if (LINE_BREAK.test(cell)) this.line += cell.split(LINE_BREAK).length - 1;
    }
    return true;
  }
}

/** Splits a file into rows, some at a time. The rows before a fault come before its error. */
export async function* rowsOf(
  file: AsyncIterable<Buffer> | Iterable<Buffer>,
  delimiter: string,
): AsyncGenerator<Row[]> {
  // Errors arrive through the callbacks of `write` and `end`.
  const parser = new RowParser({ ...DIALECT, delimiter }).on('error', () => {});
  let bytes = 0;
  let bytesInRow = 0;

  async function* feed(slice?: Buffer): AsyncGenerator<Row[]> {
    const error = await new Promise((done) =>
      slice ? parser.write(slice, done) : parser.end(done),
    );
    // The parser's own limit does not count separators, and so not empty cells.
    bytesInRow = parser.rows.length > 0 ? 0 : bytesInRow + (slice?.length ?? 0);
    yield parser.rows.splice(0);
    if (parser.line > MAX_ENTRIES + 1) throw tooLong(parser.line, `${MAX_ENTRIES} lines`);
    if (error) throw malformed(parser.line, (error as CsvError).code);
    if (bytesInRow > MAX_ROW_BYTES) throw malformed(parser.line, 'CSV_MAX_RECORD_SIZE');
  }

  for await (const chunk of file) {
    if ((bytes += chunk.length) > MAX_FILE_BYTES) throw tooLong(parser.line, '1 GiB');
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      yield* feed(chunk.subarray(at, at + SLICE_BYTES));
    }
  }
  yield* feed();
}

function tooLong(line: number, limit: string): SettlementFileError {
  return new SettlementFileError(line, `the file is longer than ${limit}. Split it by period.`);
}

function malformed(line: number, code: string): SettlementFileError {
  return new SettlementFileError(
    line,
    code === 'CSV_MAX_RECORD_SIZE'
      ? 'the row is over 64 KiB long. Look for a quotation mark that is not closed.'
      : 'a quotation mark is out of place or not closed. Quote the whole cell, and double the marks inside it.',
  );
}
