import type { Exceptions, HttpError } from './errors';

/** A response as it left the application. */
export interface HttpAnswer {
  status: number;
  /** Names in lower case. */
  headers: Record<string, string | string[]>;
  body: Buffer;
}

/** Outside HTTP: an encoded outcome. */
export interface OutcomeAnswer {
  kind: 'outcome';
  content: Buffer;
  /** Its value is the list of replies that left the application, and not what the handler returned. */
  isReplies?: boolean;
}

/** What every retry of a finished operation gets. */
export type Answer = { kind: 'not_kept' } | ({ kind: 'http' } & HttpAnswer) | OutcomeAnswer;

// The stored format starts with one of these bytes. A response goes on with its status (2 bytes),
// the length of its headers (4 bytes), the headers as JSON, and the body.
const NOT_KEPT = 0;
const OUTCOME = 1;
const HTTP = 2;
const HTTP_JSON = 3; // Its Content-Type, by far the most common, is not stored.
const REPLIES = 4;
const HEADERS_AT = 7;

const JSON_TYPE = 'application/json; charset=utf-8';

/** The bytes of an answer. This is a stored format. */
export function encodeAnswer(answer: Answer): Buffer {
  if (answer.kind === 'not_kept') return Buffer.of(NOT_KEPT);
  if (answer.kind === 'outcome') {
    return Buffer.concat([Buffer.of(answer.isReplies ? REPLIES : OUTCOME), answer.content]);
  }

  const { 'content-type': type, ...others } = answer.headers;
  const headers = JSON.stringify(type === JSON_TYPE ? others : answer.headers);
  const headersLength = Buffer.byteLength(headers);
  const bytes = Buffer.allocUnsafe(HEADERS_AT + headersLength + answer.body.length);
  bytes[0] = type === JSON_TYPE ? HTTP_JSON : HTTP;
  bytes.writeUInt16BE(answer.status, 1);
  bytes.writeUInt32BE(headersLength, 3);
  bytes.write(headers, HEADERS_AT);
  answer.body.copy(bytes, HEADERS_AT + headersLength);
  return bytes;
}

/** Throws if the bytes are not an answer. */
export function decodeAnswer(bytes: Buffer): Answer {
  const format = bytes[0];
  if (format === NOT_KEPT) return { kind: 'not_kept' };
  if (format === OUTCOME) return { kind: 'outcome', content: bytes.subarray(1) };
  if (format === REPLIES) return { kind: 'outcome', content: bytes.subarray(1), isReplies: true };
  if (format !== HTTP && format !== HTTP_JSON) throw new Error('It has an unknown format.');

  const bodyAt = HEADERS_AT + bytes.readUInt32BE(3);
  const headers = JSON.parse(bytes.toString('utf8', HEADERS_AT, bodyAt)) as HttpAnswer['headers'];
  if (format === HTTP_JSON) headers['content-type'] = JSON_TYPE;
  return { kind: 'http', status: bytes.readUInt16BE(1), headers, body: bytes.subarray(bodyAt) };
}

/** How a handler ended. */
export type Outcome<T = unknown> = { failed: false; value: T } | { failed: true; error: unknown };

/** An outcome as data that the codec accepts. This is a stored format. */
export type StoredOutcome = { value: unknown } | HttpError | { name: string; message: string };

/** Of an error it keeps what its receiver sees, and neither its class nor its stack. */
export function storeOutcome(outcome: Outcome, exceptions: Exceptions): StoredOutcome {
  if (!outcome.failed) return { value: outcome.value };
  const { error } = outcome;
  const httpError = exceptions.read(error);
  if (httpError) return JSON.parse(JSON.stringify(httpError)) as HttpError;
  const { name = 'Error', message = String(error) } = error as Partial<Error>;
  return { name, message };
}

/** Returns the value, or throws the error again. */
export function repeatOutcome(stored: StoredOutcome, exceptions: Exceptions): unknown {
  if ('value' in stored) return stored.value;
  if ('status' in stored) throw exceptions.create(stored);
  throw Object.assign(new Error(stored.message), { name: stored.name });
}
