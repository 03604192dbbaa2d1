import { EventEmitter } from 'node:events';
import { Stream } from 'node:stream';
import { inspect } from 'node:util';
import { isPlain } from './classes';
import { IdempotencyUsageError } from './errors';

// What a call returns was made by someone else's client. This file knows which parts of it are the
// provider's answer, which belong to the client, and what stands in for those that are left out.

/** Code has used a part of a recorded value that was left out. */
export class LeftOutError extends IdempotencyUsageError {
  constructor(
    path: string,
    readonly why: string,
  ) {
    super(`${path} was left out of the record, because it ${why}.`);
  }
}

const gaps = new WeakMap<object, LeftOutError>();

/** Stands in for a part that was left out. Every use of it throws. */
export function gap(error: LeftOutError): object {
  const fail = (): never => {
    throw error;
  };
  const target = Object.assign(() => undefined, { [inspect.custom]: () => `[${error.message}]` });
  const proxy = new Proxy(target, {
    // A promise asks what it resolves to for `then`.
    get: (_target, name) => (name === 'then' ? undefined : fail()),
    apply: fail,
    has: fail,
    ownKeys: fail,
    set: fail,
  });
  gaps.set(proxy, error);
  return proxy;
}

/** The error behind a {@link gap}, or nothing for any other value. */
export function errorOfGap(value: unknown): LeftOutError | undefined {
  return typeof value === 'function' ? gaps.get(value) : undefined;
}

const SECRET_HEADER = /auth(?!enticate)|cookie|token|secret|passw|session|(?<!idempoten.*)key/i;
const SECRET_FIELD =
  /(api|access|secret|private|signing)[_-]?key|(auth|access|refresh|bearer|session)[_-]?token|(api|app)[_-]?secret|passw|passphrase|credential|connection_?string|^_*(auth|secret)$|^_token$/i;
const CLIENT_FIELD =
  /^(_(?!id$|links$|embedded$).*|client|config|configuration|options|req|request|agent|httpClient)$/;
const ANSWER_FIELD =
  /^(status|statusCode|statusMessage|statusText|ok|headers|body|text|data|requestId|idempotencyKey|apiVersion|stripeAccount)$/;

/** Whether a header may let its reader act as the application. */
export function isSecretHeader(name: string): boolean {
  return SECRET_HEADER.test(name);
}

/**
 * Whether a field of an SDK's object holds, or leads to, the client that made the request. Plain
 * data is not asked: a `token` in it is what the provider answered.
 */
export function belongsToClient(name: string, value: unknown): boolean {
  return SECRET_FIELD.test(name) || (typeof value === 'object' && CLIENT_FIELD.test(name));
}

/** Whether this is a request, as clients attach it to a response: axios's settings, or fetch's. */
export function isRequest(value: object): boolean {
  if ('transformRequest' in value) return true;
  return 'headers' in value && ('validateStatus' in value || 'referrerPolicy' in value);
}

/** Whether this is a socket, a stream or a message on one, of which only some fields are data. */
export function isConnection(value: object): boolean {
  return value instanceof Stream || (value instanceof EventEmitter && 'destroy' in value);
}

/** Whether a connection's field holds a part of the answer, as got's and Stripe's responses do. */
export function isAnswerField(name: string): boolean {
  return ANSWER_FIELD.test(name);
}

/** Whether this is a `Response` of `fetch`, from any copy of undici. */
export function isResponse(value: unknown): value is Response {
  return Object.prototype.toString.call(value) === '[object Response]';
}

/** A body that is cut off here is too large for a record, and so is left out whole. */
const MAX_BODY_BYTES = 1024 * 1024;

const bodies = new WeakMap<Response, Buffer>();

/**
 * Reads the body of a `Response` that a call returned, by itself or in a field, since `encode`
 * cannot wait for it. Resolves to the result. Rejects if the connection breaks first.
 */
export async function withBodies<T>(result: T): Promise<T> {
  const isData = typeof result === 'object' && result && isPlain(Reflect.getPrototypeOf(result));
  const fields = isData ? Object.values(Object.getOwnPropertyDescriptors(result)) : [];
  for (const part of [result, ...fields.map(({ value }): unknown => value)]) {
    if (!isResponse(part) || part.bodyUsed || part.body?.locked) continue;
    const chunks: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of (part.body ?? []) as AsyncIterable<Uint8Array>) {
      chunks.push(chunk);
      if ((length += chunk.length) > MAX_BODY_BYTES) break;
    }
    bodies.set(part, Buffer.concat(chunks));
  }
  return result;
}

/** What {@link withBodies} has read. */
export function bodyOf(response: Response): Buffer | undefined {
  return bodies.get(response);
}

/** A `Response` with a recorded body. If that was left out, reading it rejects. */
export function restoreResponse(body: unknown, status: number): Response {
  const error = errorOfGap(body);
  const content = error ? new ReadableStream({ pull: (stream) => stream.error(error) }) : body;
  const isEmpty = [204, 205, 304].includes(status);
  const response = new Response(isEmpty ? null : (content as Buffer | ReadableStream), {
    status: status >= 200 && status < 600 ? status : 500,
  });
  if (!error) bodies.set(response, body as Buffer);
  return response;
}

/** Recorded headers, which can be read as those of `fetch` or of axios. */
export class RecordedHeaders {
  get(name: string): unknown {
    return this.has(name) ? Reflect.get(this, name.toLowerCase()) : null;
  }

  has(name: string): boolean {
    return Object.hasOwn(this, name.toLowerCase());
  }

  getSetCookie(): unknown {
    return this.get('set-cookie') ?? [];
  }

  forEach(visit: (value: unknown, name: string) => void): void {
    for (const [name, value] of this) visit(value, name);
  }

  entries(): Iterator<[string, unknown]> {
    return this[Symbol.iterator]();
  }

  [Symbol.iterator](): Iterator<[string, unknown]> {
    return Object.entries(this).values();
  }
}
