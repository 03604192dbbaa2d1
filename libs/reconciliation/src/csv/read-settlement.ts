import type { ReconciliationEntry } from '../entry';
import { Backlog } from './backlog';
import { draftOf } from './draft';
import { Interpreter } from './interpreter';
import { HEAD_BYTES, layoutOf } from './layout';
import type { SettlementOptions } from './options';
import { rowsOf } from './rows';

type Chunk = Uint8Array | string;

/**
 * Reads a settlement file in CSV, as a provider or a spreadsheet saved it, and yields its charges
 * and refunds in order. Whatever cannot be read for certain throws a `SettlementFileError`.
 *
 * @param file A stream of the file, or all of it.
 */
export async function* readSettlement(
  file: Chunk | AsyncIterable<Chunk> | Iterable<Chunk>,
  options: SettlementOptions = {},
): AsyncGenerator<ReconciliationEntry> {
  const interpreter = new Interpreter(options);
  const chunks = buffersOf(file);
  try {
    const head = await headOf(chunks);
    const layout = await layoutOf(head.subarray(0, HEAD_BYTES), options);
    const backlog = new Backlog(interpreter, layout.delimiter);

    for await (const rows of rowsOf(rejoin(head, chunks), layout.delimiter)) {
      for (const row of rows) {
        const draft = row.line > layout.header.line && draftOf(row, layout);
        if (draft) for (const entry of backlog.add(draft)) yield entry;
      }
    }
    yield* backlog.flush();
  } finally {
    await chunks.return(undefined);
  }
}

async function* buffersOf(
  file: Chunk | AsyncIterable<Chunk> | Iterable<Chunk>,
): AsyncGenerator<Buffer, undefined> {
  for await (const chunk of typeof file === 'string' || ArrayBuffer.isView(file) ? [file] : file) {
    yield Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
  }
}

async function headOf(chunks: AsyncIterator<Buffer, undefined>): Promise<Buffer> {
  const head: Buffer[] = [];
  for (let bytes = 0; bytes < HEAD_BYTES;) {
    const { value } = await chunks.next();
    if (!value) break;
    head.push(value);
    bytes += value.length;
  }
  return head.length === 1 ? head[0] : Buffer.concat(head);
}

async function* rejoin(head: Buffer, rest: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  yield head;
  yield* rest;
}
