import { hash } from 'node:crypto';
import type { OperationId } from './store';

/** Far deeper than any real request, and far from the end of the stack. */
const MAX_DEPTH = 200;

/** What was asked cannot be fingerprinted. */
export class NotDataError extends Error {}

/**
 * SHA-256 of data in a canonical form, in which the order of fields and the spelling of numbers
 * do not count. This is a stored format.
 */
export function fingerprintOf(data: unknown): Buffer {
  // Callers put what was asked in a list, which is no level of the request's own.
  return sha256(canonical(data, -1));
}

/**
 * The key for a provider. It needs nothing but the request, so it survives even the loss of the
 * operation's row. This is a stored format: the provider stores it.
 */
export function deriveKey(
  { scope, key, fingerprint }: OperationId & { fingerprint: Buffer },
  phase: string,
): string {
  const source = JSON.stringify(['payonce', scope, key, fingerprint.toString('hex'), phase]);
  const bytes = sha256(source);
  // Marked as version 4, because some providers check that.
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString('hex', 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** A short name for a handler, beside a fingerprint that others share. This is a stored format. */
export function variantOf(identity: string): number {
  return sha256(identity).readInt32BE() || 1;
}

/** Through a string, because a buffer from Node's pool costs far less than one of the hash's own. */
export function sha256(text: string): Buffer {
  return Buffer.from(hash('sha256', text, 'binary'), 'binary');
}

// JSON with sorted fields, and tokens that JSON lacks for bytes and big integers.
function canonical(value: unknown, depth: number): string {
  switch (typeof value) {
    case 'string':
      return JSON.stringify(value);
    case 'number':
    case 'boolean':
      return String(value);
    case 'bigint':
      return `${value}n`;
    case 'undefined':
      return 'null';
    case 'object':
      return value === null ? 'null' : canonicalObject(value, depth + 1);
    default:
      throw notData(typeof value);
  }
}

function canonicalObject(value: object, depth: number): string {
  if (depth > MAX_DEPTH) {
    throw new NotDataError(`it is nested more than ${MAX_DEPTH} deep`);
  }
  if (Array.isArray(value)) return canonicalList(value, depth);
  if (ArrayBuffer.isView(value)) return `<${hash('sha256', value as Uint8Array)}>`;

  const fields = value as Record<string, unknown> & { toJSON?: unknown };
  if (typeof fields.toJSON === 'function') return canonical(fields.toJSON.call(value), depth);
  // A map, a stream or a promise shows none of its content here, so all would look the same.
  if (Symbol.toStringTag in value || Symbol.asyncIterator in value) {
    throw notData(value.constructor.name);
  }

  let text = '';
  for (const name of Object.keys(fields).sort()) {
    if (fields[name] === undefined) continue;
    text += `${text && ','}${JSON.stringify(name)}:${canonical(fields[name], depth)}`;
  }
  return `{${text}}`;
}

// Not `join`, which would copy the whole text again at each level of nesting.
function canonicalList(items: unknown[], depth: number): string {
  let text = '';
  for (const item of items) text += `${text && ','}${canonical(item, depth)}`;
  return `[${text}]`;
}

function notData(kind: string): NotDataError {
  return new NotDataError(
    `it holds a ${kind}, which is not data; the route needs a "fingerprint" option`,
  );
}
