import { AsyncResource } from 'node:async_hooks';
import diagnostics from 'node:diagnostics_channel';
import { errorMonitor } from 'node:events';
import type { ClientRequest, OutgoingHttpHeader } from 'node:http';
import { type ClientHttp2Stream, constants } from 'node:http2';
import type { Socket } from 'node:net';
import { context, createContextKey } from '@opentelemetry/api';
import {
  bindMethods,
  ClientQueues,
  headOf,
  holdWrites,
  type Http2Hold,
  interceptHttp2,
  onUndiciWrite,
  type OpenStream,
  preventUndiciResend,
  UNDICI_RESPONSE_METHODS,
  type UndiciRequest,
  type Undo,
  whenConnected,
} from './node-internals';

/** A request that is about to leave. */
export interface OutgoingRequest {
  method: string;
  /** Such as `https://api.stripe.com`: the target, also behind a proxy. No credentials or path. */
  origin: string;
  /** With the query, which may include credentials. */
  path: string;
  /** Names in lower case. The values include credentials, so they must not be logged. */
  headers: Record<string, string>;
}

/** Decides when one request may leave. One of its methods is called, once, in the caller's context. */
export interface RequestGate {
  /**
   * Called when the connection is up and the headers are final, before any byte of the request
   * leaves. The request waits for the promise. If that rejects, or this throws, nothing is sent and
   * the request fails with that error, as the error or its cause. With `undefined` it goes at once.
   */
  beforeSend(request: OutgoingRequest): Promise<void> | undefined;
  /** Called if the request ends before that: a refused connection, a DNS or TLS failure, an abort. */
  cancel(): void;
}

type GateOfCaller = () => RequestGate | undefined;

/** CONNECT only opens a tunnel. What goes through the tunnel is watched. */
const UNWATCHED_METHODS = new Set(['GET', 'HEAD', 'OPTIONS', 'CONNECT']);

const SUPPRESS_TRACING = createContextKey('OpenTelemetry SDK Context Key SUPPRESS_TRACING');
const SUPPRESSED_BEFORE = createContextKey('PayOnce: tracing was suppressed before the attempt');

/** On a built-in, because jest loads this file anew for each test file and shares the built-ins. */
const WATCH = Symbol.for('payonce.request-watch.1');
const shared = diagnostics as { [WATCH]?: Watch };

/**
 * Watches the requests that leave through `fetch`, undici, `node:http`, `node:https` and
 * `node:http2`. `gateOfCaller` is called synchronously, in the async context of the code that makes
 * the request, once for each request other than GET, HEAD and OPTIONS. Where it gives `undefined`,
 * the request is not watched. Several watches with the same function count as one.
 *
 * @returns The function that ends the watch. The last to end restores everything.
 */
export function watchRequests(gateOfCaller: GateOfCaller): () => void {
  shared[WATCH] ??= new Watch();
  return shared[WATCH].add({ gateOfCaller, isTelemetry, modules: require.cache ?? {} });
}

/**
 * Runs an attempt. A telemetry exporter's requests are known by their suppressed tracing, but
 * OpenTelemetry also suppresses it for all of a route that it is told to ignore. Inside `run`, a
 * suppression that came from outside exempts no request.
 */
export function ignoringOuterSuppression<T>(run: () => T): T {
  const active = context.active();
  if (active.getValue(SUPPRESS_TRACING) !== true) return run();
  return context.with(active.setValue(SUPPRESSED_BEFORE, true), run);
}

function isTelemetry(): boolean {
  const active = context.active();
  return active.getValue(SUPPRESS_TRACING) === true && !active.getValue(SUPPRESSED_BEFORE);
}

/** One call of `watchRequests`. Under jest, each has an OpenTelemetry and modules of its own. */
interface Watcher {
  gateOfCaller: GateOfCaller;
  isTelemetry: () => boolean;
  modules: NodeJS.Dict<NodeJS.Module>;
}

/** The gates of one request. */
class Gates {
  private readonly caller = new AsyncResource('PayOnceRequest');
  private verdict?: Promise<unknown>;

  constructor(private readonly unasked: RequestGate[]) {}

  /** Calls `send` or `refuse`. If a client writes the request a second time, the verdict stands. */
  ask(request: OutgoingRequest, send: () => void, refuse: (error: Error) => void): void {
    const waits = this.unasked.splice(0).flatMap((gate) => {
      try {
        return this.caller.runInAsyncScope(() => gate.beforeSend(request)) ?? [];
      } catch (error) {
        return refusal(error);
      }
    });
    if (waits.length > 0) this.verdict = Promise.all(waits);
    if (this.verdict) this.verdict.then(send, refuse);
    else send();
  }

  /** Does nothing once the gates have been asked. */
  readonly cancel = (): void => {
    for (const gate of this.unasked.splice(0)) this.caller.runInAsyncScope(() => gate.cancel());
  };
}

/** The subscriptions and patches, which a process has once however many watchers there are. */
class Watch {
  private readonly watchers = new Set<Watcher>();
  private readonly queues = new ClientQueues();
  private readonly undos: Undo[];
  /** The watched undici requests that have been neither written nor failed. */
  private readonly unwritten = new Set<UndiciRequest>();
  /** The undici request that is being written in this tick. */
  private writing?: { request: UndiciRequest; gates?: Gates };
  private readonly undiciGates = new WeakMap<UndiciRequest, Gates>();
  /** Each copy of undici has its own class of requests, and is searched for once. */
  private readonly undiciCopies = new WeakMap<object, 'created' | 'written'>();

  constructor() {
    this.undos = [
      interceptHttp2((headers, open) => this.onHttp2Request(headers, open)),
      subscribe('http.client.request.created', ({ request }: { request: ClientRequest }) =>
        this.onHttpRequest(request),
      ),
      subscribe('undici:request:create', ({ request }: UndiciMessage) =>
        this.onUndiciRequest(request),
      ),
      subscribe('undici:client:sendHeaders', (message: UndiciMessage) =>
        this.onUndiciHeaders(message),
      ),
      subscribe('undici:request:error', ({ request }: UndiciMessage) =>
        this.onUndiciError(request),
      ),
    ];
  }

  add(watcher: Watcher): () => void {
    this.watchers.add(watcher);
    this.queues.patchLoaded(watcher.modules);
    return () => {
      this.watchers.delete(watcher);
      this.restoreIfIdle();
    };
  }

  /** A request that has its gates still needs the channels, or it would leave without asking. */
  private restoreIfIdle(): void {
    if (this.watchers.size > 0 || this.unwritten.size > 0 || shared[WATCH] !== this) return;
    delete shared[WATCH];
    for (const undo of this.undos) undo();
    this.queues.restore();
  }

  private gatesOfCaller(): Gates | undefined {
    const called: GateOfCaller[] = [];
    const gates: RequestGate[] = [];
    for (const { gateOfCaller, isTelemetry } of this.watchers) {
      if (called.includes(gateOfCaller) || isTelemetry()) continue;
      called.push(gateOfCaller);
      try {
        const gate = gateOfCaller();
        if (gate) gates.push(gate);
      } catch (error) {
        // Thrown from a channel's subscriber, it would end the process.
        gates.push({ beforeSend: () => refusal(error), cancel: () => undefined });
      }
    }
    return gates.length > 0 ? new Gates(gates) : undefined;
  }

  private onHttpRequest(request: ClientRequest): void {
    const gates = isWatched(request.method) && this.gatesOfCaller();
    if (!gates) return;
    request.once(errorMonitor, gates.cancel).prependOnceListener('close', gates.cancel);
    request.prependOnceListener('socket', (socket) => {
      const ask = (): void => {
        if (socket.destroyed) return;
        const headers = parseHead(headOf(request));
        const host = `${request.protocol}//${headers.host ?? request.host}`;
        const { method, path } = request;
        gates.ask({ method, origin: originOf(path, host), path, headers }, release, (error) =>
          request.destroy(error),
        );
      };
      const release = holdWrites(socket, () => whenConnected(socket, ask));
    });
  }

  private onUndiciRequest(request: UndiciRequest): void {
    if (!this.undiciCopies.has(request.constructor)) {
      this.undiciCopies.set(request.constructor, 'created');
      for (const { modules } of this.watchers) this.queues.patchLoaded(modules);
    }
    if (!isWatched(request.method)) return;
    const gates = this.gatesOfCaller();
    if (gates) {
      this.undiciGates.set(request, gates);
      this.unwritten.add(request);
    }
    // Also without gates: a retry must not be taken for a request of whoever opened the socket.
    bindMethods(request, UNDICI_RESPONSE_METHODS, new AsyncResource('PayOnceRequest'));
    onUndiciWrite(request, () => (this.writing = { request, gates }));
  }

  private onUndiciHeaders({ request, headers, socket }: UndiciMessage): void {
    const isHttp1 = headers.startsWith(`${request.method} `);
    if (!isHttp1) return;
    if (this.undiciCopies.get(request.constructor) !== 'written') {
      this.undiciCopies.set(request.constructor, 'written');
      this.queues.patchOwnerOf(socket);
    }
    const gates = this.takeWriting()?.gates;
    if (!gates) return;
    const { path } = request;
    const origin = originOf(path, String(request.origin));
    const release = holdWrites(socket);
    gates.ask(
      { method: request.method.toUpperCase(), origin, path, headers: parseHead(headers) },
      release,
      (error) => {
        request.abort(error);
        socket.destroy();
      },
    );
  }

  private onUndiciError(request: UndiciRequest): void {
    if (this.writing?.request === request) this.writing = undefined;
    this.undiciGates.get(request)?.cancel();
    if (this.unwritten.delete(request)) this.restoreIfIdle();
  }

  private takeWriting(): Watch['writing'] {
    const { writing } = this;
    this.writing = undefined;
    if (writing && this.unwritten.delete(writing.request)) this.restoreIfIdle();
    return writing;
  }

  private onHttp2Request(headers: unknown, open: OpenStream): ClientHttp2Stream {
    const undici = this.takeWriting();
    const gates = undici ? undici.gates : isWatched(http2Method(headers)) && this.gatesOfCaller();
    if (!gates) return open();

    const hold: Http2Hold = (stream, send) => {
      const isAbandoned = (): boolean =>
        stream.aborted ||
        stream.rstCode !== constants.NGHTTP2_NO_ERROR ||
        undici?.request.aborted === true;
      // Through 'end', as after a reset: before version 8, undici frees the stream's place only then.
      const drop = (): void => {
        stream.push(null);
        stream.once('end', () => stream.destroy()).resume();
      };
      const sendOrDrop = (): void => (isAbandoned() ? drop() : send());
      const refuse = (error: Error): void => {
        undici?.request.abort(error);
        if (isAbandoned()) drop();
        else stream.destroy(error);
      };
      // `send` does nothing on a destroyed stream, and fails one whose session is closed.
      if (isAbandoned() || stream.destroyed || stream.session?.closed) sendOrDrop();
      else gates.ask(describeStream(stream), sendOrDrop, refuse);
    };
    try {
      const stream = open(hold);
      if (!undici) stream.once(errorMonitor, gates.cancel).once('close', gates.cancel);
      else if (stream.pending) preventUndiciResend(stream);
      return stream;
    } catch (error) {
      if (!undici) gates.cancel();
      throw error;
    }
  }
}

/** What undici publishes. Only `undici:client:sendHeaders` has the headers and the socket. */
interface UndiciMessage {
  request: UndiciRequest;
  headers: string;
  socket: Socket;
}

function subscribe<Message>(name: string, listener: (message: Message) => void): Undo {
  const channel = diagnostics.channel(name);
  channel.subscribe(listener as (message: unknown) => void);
  return () => channel.unsubscribe(listener as (message: unknown) => void);
}

function refusal(thrown: unknown): Promise<void> {
  const error = thrown as Error;
  return Promise.reject(error);
}

function isWatched(method: string): boolean {
  return !UNWATCHED_METHODS.has(method.toUpperCase());
}

/** A request to a proxy that is not tunnelled names its target in the path. */
function originOf(path: string, connectedTo: string): string {
  return URL.parse(/^https?:\/\//i.test(path) ? path : connectedTo)?.origin ?? 'unknown';
}

function parseHead(head: string): Record<string, string> {
  const lines = head.trimEnd().split('\r\n').slice(1);
  return joinHeaders(
    lines.map((line) => {
      const colon = line.indexOf(':');
      return [line.slice(0, colon), line.slice(colon + 1).trim()];
    }),
  );
}

function joinHeaders(fields: [name: string, value?: OutgoingHttpHeader][]): Record<string, string> {
  const headers = new Map<string, string>();
  for (const [name, values] of fields) {
    if (values === undefined) continue;
    const key = name.toLowerCase();
    headers.set(key, [headers.get(key) ?? [], values].flat().join(', '));
  }
  return Object.fromEntries(headers);
}

/** `session.request` takes an object, or names and values in turn in one array. */
function http2Method(headers: unknown): string {
  const fields: unknown[] = Array.isArray(headers) ? headers : Object.entries(headers ?? {}).flat();
  const index = fields.findIndex((name, at) => at % 2 === 0 && /^:method$/i.test(String(name)));
  const method = index < 0 ? undefined : fields[index + 1];
  return typeof method === 'string' ? method : 'GET';
}

function describeStream(stream: ClientHttp2Stream): OutgoingRequest {
  const sent = joinHeaders(Object.entries(stream.sentHeaders));
  return {
    method: sent[':method'].toUpperCase(),
    origin: originOf('', `${sent[':scheme']}://${sent[':authority'] ?? sent.host}`),
    path: sent[':path'],
    headers: Object.fromEntries(Object.entries(sent).filter(([name]) => !name.startsWith(':'))),
  };
}
