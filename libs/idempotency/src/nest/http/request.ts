import { createHash, hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Http2ServerRequest } from 'node:http2';
import { pipeline } from 'node:stream/promises';
import { parseItem } from 'structured-headers';
import { fingerprintOf, NotDataError } from '../../core/fingerprint';
import { MAX_KEY_LENGTH } from '../../core/identifier';
import { IdempotencyKeyInvalidException } from '../exceptions';

const REPLACEMENT_CHARACTER = '%EF%BF%BD';

/** What the requests of Express and Fastify have in common. */
export interface HttpRequest {
  method: string;
  originalUrl: string;
  headers: IncomingHttpHeaders;
  body?: unknown;
  /** Fastify's request wraps Node's; Express's is Node's. */
  raw?: IncomingMessage;
  /** From multer. */
  file?: unknown;
  files?: unknown;
  /** From `@fastify/multipart`. */
  isMultipart?: () => boolean;
}

/** The key in a header's value: quoted as in the IETF draft, or bare as real clients send it. */
export function parseKeyHeader(value: string | string[] | undefined): string | undefined {
  if (value === undefined) return undefined;
  if (Array.isArray(value)) return parseKeyHeader(value.join(', '));
  // Too long even with every character escaped; the check of the length says so.
  if (value.length > 2 * MAX_KEY_LENGTH + 2) return value;
  if (value.startsWith('"')) return parseQuoted(value);
  // Node and proxies join repeated headers like this.
  if (value.includes(', ')) throw new IdempotencyKeyInvalidException('was sent more than once');
  return value;
}

function parseQuoted(value: string): string {
  try {
    return parseItem(value)[0] as string;
  } catch {
    throw new IdempotencyKeyInvalidException('is not one properly quoted string');
  }
}

/** The fingerprint of method, path, query, body and files. This is a stored format. */
export function requestFingerprint(request: HttpRequest): Buffer | Promise<Buffer> {
  const { method, body } = request;
  if (hasUnreadBody(request)) {
    throw new NotDataError('no parser has read its body. Check its Content-Type');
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

interface MulterFile {
  fieldname: string;
  originalname: string;
  mimetype: string;
  buffer?: Buffer;
  path?: string;
}

interface FastifyPart {
  type?: 'field' | 'file';
  value?: unknown;
  filename?: string;
  mimetype?: string;
  file?: { bytesRead: number };
  toBuffer: () => Promise<Buffer>;
}

/** What counts of multer's uploads: one file, a list, or lists by field. */
function multerFiles(given: unknown): Promise<unknown[]> {
  const isOne = typeof (given as Partial<MulterFile>).fieldname === 'string';
  const files = (isOne ? [given] : Object.values(given as object).flat()) as MulterFile[];
  return Promise.all(
    files
      .toSorted((a, b) => Number(a.fieldname > b.fieldname) - Number(a.fieldname < b.fieldname))
      .map(async (file) => [file.fieldname, file.originalname, file.mimetype, await digest(file)]),
  );
}

/** What counts of the parts that `@fastify/multipart` has attached to the body. */
async function fastifyFields(body: unknown): Promise<unknown> {
  const fields = Object.entries(body ?? {}).map(async ([name, parts]) => [
    name,
    await Promise.all([parts].flat().map(fastifyPart)),
  ]);
  return Object.fromEntries(await Promise.all(fields));
}

async function fastifyPart(given: unknown): Promise<unknown> {
  const part = given as FastifyPart | null;
  if (part?.type === 'field' && 'fields' in part) return part.value;
  if (typeof part?.toBuffer !== 'function') return part;
  const bytes = await part.toBuffer();
  // An `onFile` hook has taken it elsewhere, and every upload would look empty.
  if (bytes.length === 0 && part.file?.bytesRead) throw outOfReach();
  return [part.filename, part.mimetype, bytes];
}

async function digest({ buffer, path }: MulterFile): Promise<string> {
  if (buffer) return hash('sha256', buffer);
  if (!path) throw outOfReach();
  const sha256 = createHash('sha256');
  await pipeline(createReadStream(path), sha256);
  return sha256.digest('hex');
}

function outOfReach(): NotDataError {
  return new NotDataError(
    'its upload has been stored elsewhere; the route needs a "fingerprint" option',
  );
}
