import type { IncomingMessage } from 'node:http';
import type { Http2ServerRequest } from 'node:http2';
import { IdempotencyBodyUnreadableException } from '../exceptions';
import { fingerprintOf } from '../../core/fingerprint';
import type { HttpRequest } from './http-request';
import { fastifyFields, multerFiles } from './uploads';

const REPLACEMENT_CHARACTER = '%EF%BF%BD';

/** The fingerprint of method, path, query, body and files. This is a stored format. */
export function requestFingerprint(request: HttpRequest): Buffer | Promise<Buffer> {
  const { method, body } = request;
  if (hasUnreadBody(request)) {
    throw new IdempotencyBodyUnreadableException(
      'no parser has read its body. Check its Content-Type',
    );
  }
  const [path, query] = splitUrl(request);
  const of = (...content: unknown[]): Buffer => fingerprintOf([method, path, query, ...content]);

  if (request.isMultipart?.()) return fastifyFields(body).then(of);
  const files = request.raw ? undefined : (request.file ?? request.files);
  return files ? multerFiles(files).then((read) => of(body, read)) : of(body);
}

/** The fingerprint of method and path, and of what the application has picked. */
export function pickedFingerprint(request: HttpRequest, picked: unknown): Buffer {
  return fingerprintOf([request.method, splitUrl(request)[0], { picked }]);
}

function splitUrl({ originalUrl }: HttpRequest): [path: string, query: string] {
  const mark = originalUrl.indexOf('?');
  if (mark === -1) return [originalUrl, ''];
  const query = new URLSearchParams(originalUrl.slice(mark));
  query.sort();
  const sorted = query.toString();
  // All bytes that are no UTF-8 decode to one character, so such a query counts as it is spelt.
  const isLossy = sorted.includes(REPLACEMENT_CHARACTER);
  return [originalUrl.slice(0, mark), isLossy ? originalUrl.slice(mark) : sorted];
}

function hasUnreadBody(request: HttpRequest): boolean {
  const { body } = request;
  if (!announcesBody(request)) return false;
  if (body === undefined) return true;
  // Some middleware sets an empty body without reading one.
  const stream = request.raw ?? (request as unknown as IncomingMessage);
  return !stream.readableDidRead && !stream.readableEnded && Object.keys(body ?? {}).length === 0;
}

function announcesBody({ headers, raw }: HttpRequest): boolean {
  if (headers['content-length']) return Number(headers['content-length']) > 0;
  if (raw?.httpVersionMajor !== 2) return 'transfer-encoding' in headers;
  // HTTP/2 needs neither header for a body.
  return (
    'content-type' in headers && !(raw as unknown as Http2ServerRequest).stream.endAfterHeaders
  );
}
