import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import type { HttpAnswer } from '../../core/answer';
import { type HeldResponse, type OnResponse, Responder } from './responder';

type Method = (...values: unknown[]) => unknown;
type Sending = Record<'write' | 'end' | 'writeHead' | 'flushHeaders', Method>;

/** What Express builds on `end`. Each sets headers first, which throws once they are sent. */
const EXPRESS_SENDS = ['send', 'json', 'jsonp', 'redirect', 'render', 'sendStatus', 'sendFile'];

/** What throws once the headers are sent. */
const HEAD_SETTERS = ['setHeader', 'appendHeader', 'removeHeader', 'writeHead'];

/** Express's response, or Node's own. It collects what is written, in front of any compression. */
export class NodeResponder extends Responder {
  private state: 'passing' | 'collecting' | 'holding' = 'passing';
  private chunks: Buffer[] = [];
  private bytes = 0;
  private statusOfChunks = 0;
  private ended = false;
  private muted = false;

  headers(): OutgoingHttpHeaders {
    return this.raw.getHeaders();
  }

  getHeader(name: string): OutgoingHttpHeaders[string] {
    return this.raw.getHeader(name);
  }

  setHeader(name: string, value: string | number | string[]): void {
    this.raw.setHeader(name, value);
  }

  removeHeader(name: string): void {
    this.raw.removeHeader(name);
  }

  replay({ status, headers, body }: HttpAnswer): void {
    this.setHead(status, headers);
    this.raw.end(body);
  }

  mute(): void {
    this.muted = true;
    if (this.state !== 'passing') return;
    const { raw } = this;
    const response = raw as unknown as Record<string, Method>;
    const ignoreSend = (): ServerResponse => ((this.resent = true), raw);
    for (const name of EXPRESS_SENDS) response[name] = ignoreSend;
    response.end = response.write = ignoreSend;
    if (!raw.headersSent) return;
    const ignore = (): ServerResponse => raw;
    for (const name of HEAD_SETTERS) response[name] = ignore;
  }

  hold(maxBytes: number, onResponse: OnResponse): void {
    const { raw } = this;
    const response = raw as unknown as Sending;
    const { write, end, writeHead, flushHeaders } = response;
    const take = (values: unknown[], ends: boolean): void => {
      this.collect(values, ends);
      if (this.state !== 'collecting' || (!ends && this.bytes <= maxBytes)) return;
      void this.release(maxBytes, onResponse, { write, end });
    };

    this.state = 'collecting';
    response.write = (...values) => {
      if (this.state === 'passing') return write.apply(raw, values);
      take(values, false);
      return this.state === 'collecting';
    };
    response.end = (...values) => {
      if (this.state === 'passing') return end.apply(raw, values);
      take(values, true);
      return raw;
    };
    response.writeHead = (...values) =>
      this.state === 'passing' ? writeHead.apply(raw, values) : this.noteHead(values);
    response.flushHeaders = () => this.state === 'passing' && flushHeaders.call(raw);
    raw.on('unpipe', (source: Readable) => this.readToEnd(source));
  }

  /** Stops holding, because the response leaves by another way. */
  letGo(): void {
    this.state = 'passing';
  }

  private collect(values: unknown[], ends: boolean): void {
    const callback = values.find((value) => typeof value === 'function') as Method | undefined;
    if (callback && ends) this.raw.once('finish', callback);
    else if (callback) process.nextTick(callback);
    if (this.ended) return void (this.resent = true);

    // No header has left, so an error handler starts a response of its own over a broken stream.
    if (this.state === 'collecting' && this.statusOfChunks !== this.raw.statusCode) {
      this.statusOfChunks = this.raw.statusCode;
      this.chunks = [];
      this.bytes = 0;
    }
    const [data, encoding] = values;
    if (data != null && typeof data !== 'function') {
      const chunk = toBuffer(data, encoding, ends);
      this.chunks.push(chunk);
      this.bytes += chunk.length;
    }
    this.ended = ends;
  }

  private noteHead([status, ...rest]: unknown[]): ServerResponse {
    const headers = rest.find((value) => typeof value === 'object') ?? {};
    if (!Array.isArray(headers)) {
      this.setHead(status as number, headers as OutgoingHttpHeaders);
      return this.raw;
    }
    const flat = headers.flat() as string[];
    for (let i = 0; i < flat.length; i += 2) this.raw.appendHeader(flat[i], flat[i + 1]);
    this.raw.statusCode = status as number;
    return this.raw;
  }

  private async release(
    maxBytes: number,
    onResponse: OnResponse,
    { write, end }: Pick<Sending, 'write' | 'end'>,
  ): Promise<void> {
    const { raw } = this;
    this.state = 'holding';
    const held: HeldResponse = { status: raw.statusCode, headers: this.headers() };
    if (this.bytes <= maxBytes) held.body = this.collected();

    const substitute = await onResponse(held);
    this.state = 'passing';
    if (substitute ?? this.resent) this.replaceHead(substitute ?? held);
    const body = substitute?.body ?? held.body ?? this.collected();
    this.chunks = [];
    if (substitute ?? this.ended) end.call(raw, body);
    else if (write.call(raw, body)) raw.emit('drain');
    if (substitute ?? (this.muted && this.ended)) this.mute();
  }

  private collected(): Buffer {
    return this.chunks.length === 1 ? this.chunks[0] : Buffer.concat(this.chunks);
  }

  /** Node unpipes a stream when the client hangs up, but the answer is saved all the same. */
  private readToEnd(source: Readable): void {
    if (this.state !== 'collecting' || !this.raw.closed) return;
    source.on('data', (chunk) => this.raw.write(chunk) || source.destroy());
    source.once('end', () => this.raw.end()).resume();
  }
}

// A writer may reuse its buffer once it has been called back.
function toBuffer(data: unknown, encoding: unknown, isLast: boolean): Buffer {
  if (typeof data !== 'string') {
    return isLast && Buffer.isBuffer(data) ? data : Buffer.from(data as Uint8Array);
  }
  return Buffer.from(data, typeof encoding === 'string' ? (encoding as BufferEncoding) : 'utf8');
}
