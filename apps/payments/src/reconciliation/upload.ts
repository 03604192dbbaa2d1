import { HttpStatus } from '@nestjs/common';
import type { Request } from 'express';
import { Refusal } from '../refusal';

/** Room for a million rows with a few columns to spare. */
const MAX_UPLOAD_BYTES = 256 * 2 ** 20;

/** What browsers and tools call a CSV file. No body parser has read any of these. */
const CSV_TYPES = ['text/*', 'application/vnd.ms-excel', 'application/octet-stream'];

/** The request's body as it arrives. The connection stays open if the reader stops early. */
export async function* uploadOf(request: Request): AsyncGenerator<Buffer> {
  if (request.is(CSV_TYPES) === false) {
    const message = 'Send the file itself as the body, with "Content-Type: text/csv".';
    throw new Refusal(HttpStatus.UNSUPPORTED_MEDIA_TYPE, 'settlement_not_csv', message);
  }
  checkSize(Number(request.get('Content-Length')));
  let bytes = 0;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      checkSize((bytes += (chunk as Buffer).length));
      yield chunk;
    }
  } finally {
    // Many clients read no response before they have sent everything.
    request.resume();
  }
}

function checkSize(bytes: number): void {
  if (bytes > MAX_UPLOAD_BYTES) {
    const message = 'The file is over 256 MiB. Split it by period.';
    throw new Refusal(HttpStatus.PAYLOAD_TOO_LARGE, 'settlement_too_large', message);
  }
}
