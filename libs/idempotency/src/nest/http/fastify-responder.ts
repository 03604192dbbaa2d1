import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import type { HttpAnswer } from '../../core/answer';
import { NodeResponder } from './node-responder';
import { type HeldResponse, type OnResponse, Responder } from './responder';

const RESPONDER = Symbol('payonce responder');

type Done = (error: unknown, payload?: unknown) => void;
type Stream = AsyncIterable<Uint8Array | string>;

/** The part of Fastify's reply that is used here. */
export interface FastifyReply {
  raw: ServerResponse;
  getHeaders(): OutgoingHttpHeaders;
  getHeader(name: string): OutgoingHttpHeaders[string];
  header(name: string, value: unknown): unknown;
  removeHeader(name: string): unknown;
  send(payload?: unknown): unknown;
  [RESPONDER]?: FastifyResponder;
}

/** Fastify's reply. It is held in an `onSend` hook, because Fastify resends what `end` delays. */
export class FastifyResponder extends Responder {
  private onSend?: (payload: unknown, done: Done) => void;
  /** A handler or a middleware may write to Node's response, behind Fastify's back. */
  private bypass?: NodeResponder;

  constructor(private readonly reply: FastifyReply) {
    super(reply.raw);
    reply[RESPONDER] = this;
  }

  /** The instance's `onSend` hook. Compression is a route's hook, and so comes after it. */
  static hook(
    this: void,
    _request: unknown,
    reply: FastifyReply,
    payload: unknown,
    done: Done,
  ): void {
    const onSend = reply[RESPONDER]?.onSend;
    if (onSend) onSend(payload, done);
    else done(null, payload);
  }

  headers(): OutgoingHttpHeaders {
    return this.reply.getHeaders();
  }

  getHeader(name: string): OutgoingHttpHeaders[string] {
    return this.reply.getHeader(name);
  }

  setHeader(name: string, value: string | number | string[]): void {
    this.reply.header(name, value);
  }

  removeHeader(name: string): void {
    this.reply.removeHeader(name);
    this.raw.removeHeader(name);
  }

  replay({ status, headers, body }: HttpAnswer): void {
    // The body goes in only here, because the hooks before this one have already shaped it.
    this.onSend = (_payload, done) => {
      this.onSend = undefined;
      done(null, body.length > 0 ? body : null);
    };
    this.setHead(status, headers);
    this.reply.send();
  }

  mute(): void {
    const { reply } = this;
    const send = (): FastifyReply => ((this.resent = true), reply);
    const code = (): FastifyReply => reply;
    Object.assign(reply, { send, code, status: code });
    this.bypass?.mute();
  }

  hold(maxBytes: number, onResponse: OnResponse): void {
    this.bypass = new NodeResponder(this.raw);
    this.bypass.hold(maxBytes, onResponse);
    const onFirstSend = (payload: unknown, done: Done): void => {
      this.bypass?.letGo();
      this.bypass = undefined;
      this.onSend = () => (this.resent = true);
      this.release(payload, maxBytes, onResponse).then(
        (leaving) => done(null, leaving),
        (error: unknown) => {
          // A stream broke, and the error handler's response is the one to hold.
          this.onSend = onFirstSend;
          done(error);
        },
      );
    };
    this.onSend = onFirstSend;
  }

  private async release(sent: unknown, maxBytes: number, onResponse: OnResponse): Promise<unknown> {
    let payload = sent instanceof Response ? this.unwrap(sent) : sent;
    const held: HeldResponse = { status: this.raw.statusCode, headers: this.headers() };
    if (isStream(payload)) payload = await readUpTo(maxBytes, payload);
    if (!isStream(payload)) {
      const body = Buffer.isBuffer(payload) ? payload : Buffer.from((payload ?? '') as string);
      if (body.length <= maxBytes) held.body = body;
    }

    const substitute = await onResponse(held);
    this.onSend = undefined;
    if (substitute ?? this.resent) this.replaceHead(substitute ?? held);
    if (substitute && payload instanceof Readable) payload.destroy();
    return substitute?.body ?? payload;
  }

  private unwrap({ status, headers, body }: Response): unknown {
    this.raw.statusCode = status;
    for (const [name, value] of headers) this.setHeader(name, value);
    return body;
  }
}

function isStream(payload: unknown): payload is Stream {
  return typeof payload === 'object' && payload !== null && Symbol.asyncIterator in payload;
}

/** All of a stream's bytes or, if they are more than the limit, an equal stream. */
async function readUpTo(maxBytes: number, stream: Stream): Promise<Buffer | Readable> {
  const iterator = stream[Symbol.asyncIterator]();
  const chunks: Buffer[] = [];
  for (let bytes = 0; bytes <= maxBytes; bytes += chunks.at(-1)!.length) {
    const next = await iterator.next();
    if (next.done) return Buffer.concat(chunks);
    chunks.push(Buffer.from(next.value));
  }
  async function* whole(): Stream {
    yield* chunks;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return Readable.from(whole(), { objectMode: false }).once(
    'close',
    () => void iterator.return?.(),
  );
}
