import type { IncomingMessage } from 'node:http';
import { IdempotencyBodyUnreadableException } from '../../errors';
import { fingerprintOf } from '../../operations/fingerprint';
import type { HttpRequest } from './http-request';
import { fastifyFields, multerFiles } from './uploads';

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
  const query = new URLSearchParams(originalUrl.slice(mark + 1));
  query.sort();
  return [originalUrl.slice(0, mark), query.toString()];
}

function hasUnreadBody(request: HttpRequest): boolean {
  const { headers, body } = request;
  if (!Number(headers['content-length']) && !headers['transfer-encoding']) return false;
  if (body === undefined) return true;
  // Some middleware sets an empty body without reading one.
  const stream = request.raw ?? (request as unknown as IncomingMessage);
  return !stream.readableDidRead && !stream.readableEnded && Object.keys(body ?? {}).length === 0;
}
