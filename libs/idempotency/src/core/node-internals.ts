// Every reach into a private part of Node, and of the two clients that queue requests in front of
// it: undici (Node's `fetch`) and grpc-js. "Private parts" in test/effects/requests.e2e-spec.ts has
// a test for each.
import { AsyncResource } from 'node:async_hooks';
import http2, { type ClientHttp2Session, type ClientHttp2Stream } from 'node:http2';
import { Socket } from 'node:net';
import { PassThrough } from 'node:stream';

type Method = (this: unknown, ...args: unknown[]) => unknown;
type Methods = Record<string, Method | undefined>;

/** Takes back a patch or a subscription. */
export type Undo = () => void;

/** Replaces a method. If someone else has wrapped it since, undoing leaves theirs in place. */
function patch(target: object, name: string, wrap: (original: Method) => Method): Undo {
  const methods = target as Record<string, Method>;
  const original = methods[name];
  const wasOwn = Object.hasOwn(target, name);
  let current = wrap(original);
  const patched: Method = function (...args) {
    return current.apply(this, args);
  };
  methods[name] = patched;
  return () => {
    current = original;
    if (methods[name] !== patched) return;
    if (wasOwn) methods[name] = original;
    else delete methods[name];
  };
}

function symbolOf(target: object, description: string): symbol | undefined {
  return Object.getOwnPropertySymbols(target).find((key) => key.description === description);
}

/** Makes those of the named methods that `target` has run in the async context of `caller`. */
export function bindMethods(target: object, names: string[], caller: AsyncResource): void {
  const methods = target as Methods;
  for (const name of names) {
    const method = methods[name];
    if (method) methods[name] = (...args) => caller.runInAsyncScope(method, target, ...args);
  }
}

/** nock's socket takes the bytes in `write`, and says that it is connected only once it has them. */
function isMock(socket: Socket): boolean {
  return socket.write !== Socket.prototype.write;
}

/** Calls `then` once the socket has connected and, with TLS, has accepted the peer. */
export function whenConnected(socket: Socket, then: () => void): void {
  // `secureConnect` may have passed already, and only this flag tells.
  const { secureConnecting } = socket as { secureConnecting?: boolean };
  if (isMock(socket)) then();
  else if (secureConnecting) socket.once('secureConnect', then);
  else if (socket.connecting) socket.once('connect', then);
  else then();
}

/**
 * Keeps what is written to a socket from leaving, until the returned function is called. `cork`
 * cannot do that, since `ClientRequest.end` takes out every cork. The hold sits below the stream's
 * buffer, so back pressure works as it does on a slow network.
 */
export function holdWrites(socket: Socket, onFirstWrite?: () => void): () => void {
  const held: { write: Method; args: unknown[] }[] = [];
  const names = isMock(socket) ? ['write'] : ['_write', ...(socket._writev ? ['_writev'] : [])];
  const undos = names.map((name) =>
    patch(socket, name, (write) => (...args) => {
      if (held.push({ write, args }) === 1) onFirstWrite?.();
      return true;
    }),
  );
  const release = (): void => {
    socket.off('close', release);
    for (const undo of undos) undo();
    for (const { write, args } of held.splice(0)) {
      const callback = args.at(-1);
      if (!socket.destroyed) write.apply(socket, args);
      else if (typeof callback === 'function') (callback as Method)(socket.errored ?? closed());
    }
  };
  socket.on('close', release);
  return release;
}

function closed(): Error {
  return new Error('The connection was closed before the request was sent.');
}

/** The head of a request as it is sent. `getHeaders` misses implicit ones and those of an array. */
export function headOf(request: object): string {
  return (request as { _header: string })._header;
}

/** Gets a stream whose connection is up, and the function that sends its headers. */
export type Http2Hold = (stream: ClientHttp2Stream, send: () => void) => void;

/** Makes an HTTP/2 stream. With `hold`, it stays pending until `send` is called. */
export type OpenStream = (hold?: Http2Hold) => ClientHttp2Stream;

/**
 * Stands in for `request` on every HTTP/2 session. Node's channels fire when a stream's headers
 * have been submitted, and holding the socket would hold every other stream too.
 */
export function interceptHttp2(
  intercept: (headers: unknown, open: OpenStream) => ClientHttp2Stream,
): Undo {
  // The class is not exported. This session has no connection, and serves only to find it.
  const probe = http2.connect('http://localhost', { createConnection: () => new PassThrough() });
  const pendingCalls = symbolOf(probe, 'kPendingRequestCalls');
  probe.on('error', () => undefined).destroy();
  if (!pendingCalls) {
    throw new Error(
      `PayOnce cannot watch HTTP/2 requests on Node.js ${process.version}. Upgrade PayOnce, or use Node.js 24.`,
    );
  }
  return patch(
    Object.getPrototypeOf(probe) as object,
    'request',
    (request) =>
      function (...args) {
        const session = this as ClientHttp2Session;
        const open = (): ClientHttp2Stream => request.apply(session, args) as ClientHttp2Stream;
        return intercept(args[0], (hold) =>
          hold ? openPending(session, pendingCalls, open, hold) : open(),
        );
      },
  );
}

/** A session that is connecting lists the functions that will send its streams. We take ours. */
function openPending(
  session: ClientHttp2Session,
  pendingCalls: symbol,
  open: () => ClientHttp2Stream,
  hold: Http2Hold,
): ClientHttp2Stream {
  const lists = session as unknown as Record<symbol, (() => void)[] | null>;
  const { connecting } = session;
  const listBefore = lists[pendingCalls];
  if (session.closed || session.destroyed) return open();

  if (connecting) {
    const stream = open();
    const list = lists[pendingCalls]!;
    const send = list.pop()!;
    list.push(() => hold(stream, send));
    return stream;
  }

  const list: (() => void)[] = (lists[pendingCalls] = []);
  Object.defineProperty(session, 'connecting', { value: true, configurable: true });
  let stream: ClientHttp2Stream;
  try {
    stream = open();
  } finally {
    Reflect.deleteProperty(session, 'connecting');
    lists[pendingCalls] = listBefore;
  }
  hold(stream, list[0]);
  return stream;
}

/** What undici's diagnostics channels publish as `request`. */
export interface UndiciRequest {
  method: string;
  origin: string | URL;
  path: string;
  aborted: boolean;
  abort(error: unknown): void;
}

/**
 * Calls `listener` just before undici writes the request, in the same tick. That ties an HTTP/2
 * stream to its request, for which undici 6 publishes nothing.
 */
export function onUndiciWrite(request: UndiciRequest, listener: () => void): void {
  patch(
    request,
    'onRequestStart' in request ? 'onRequestStart' : 'onConnect',
    (start) =>
      function (...args) {
        const result = start.apply(this, args);
        if (!request.aborted) listener();
        return result;
      },
  );
}

/** Where undici's interceptors start a retry or a redirect: in undici 8, and before it. */
export const UNDICI_RESPONSE_METHODS = [
  ...['onResponseStart', 'onResponseEnd', 'onResponseError'],
  ...['onHeaders', 'onComplete', 'onError'],
];

/**
 * On GOAWAY, undici 8 sends again every request from the first whose stream has no id or too high
 * a one. A held stream gets its id late and out of order, so requests that the server has taken
 * would go twice. With the id 0 it never starts that list, and fails if it was refused.
 */
export function preventUndiciResend(stream: ClientHttp2Stream): void {
  Object.defineProperty(stream, 'id', { value: 0 });
}

const CALLER = Symbol('payonce.caller');

/**
 * undici's pools and grpc-js's channels start a queued request in the async context of whoever
 * freed or opened the connection. This makes them start it in that of its caller. Neither library
 * is a dependency, so they are patched where the application has loaded them.
 */
export class ClientQueues {
  private readonly undos = new Map<object, Undo[]>();

  /** Patches the copies in a module cache. */
  patchLoaded(modules: NodeJS.Dict<NodeJS.Module>): void {
    for (const path of Object.keys(modules)) {
      if (!/(dispatcher-base|internal-channel)\.js$/.test(path)) continue;
      const exported = modules[path]?.exports as
        { prototype?: object; InternalChannel?: { prototype: object } } | undefined;
      this.patchUndici(exported?.prototype);
      this.patchGrpc(exported?.InternalChannel?.prototype);
    }
  }

  /** Patches the copy of undici that owns a socket. A bundled copy is in no module cache. */
  patchOwnerOf(socket: Socket): void {
    const key = symbolOf(socket, 'client');
    let owner = key && (Reflect.get(socket, key) as object | null);
    while (owner && !Object.hasOwn(owner, 'dispatch')) owner = Reflect.getPrototypeOf(owner);
    if (owner && Object.hasOwn(owner, 'constructor')) this.patchUndici(owner);
  }

  /** Takes back every patch. */
  restore(): void {
    for (const undo of [...this.undos.values()].flat()) undo();
  }

  private patchUndici(dispatcher: object | undefined): void {
    if (!dispatcher || this.undos.has(dispatcher) || !('dispatch' in dispatcher)) return;
    const undo = patch(
      dispatcher,
      'dispatch',
      (dispatch) =>
        function (options, handler) {
          if (typeof options !== 'object' || !options) return dispatch.call(this, options, handler);
          const { [CALLER]: caller } = options as { [CALLER]?: AsyncResource };
          if (caller) return caller.runInAsyncScope(dispatch, this, options, handler);
          // A copy, because an application may pass the same options for many requests.
          const copy = {
            __proto__: Reflect.getPrototypeOf(options),
            ...options,
            [CALLER]: new AsyncResource('PayOnceRequest'),
          };
          return dispatch.call(this, copy, handler);
        },
    );
    this.undos.set(dispatcher, [undo]);
  }

  private patchGrpc(channel: object | undefined): void {
    if (!channel || this.undos.has(channel) || !('queueCallForPick' in channel)) return;
    const resumeInCaller = (queue: string, resume: string): Undo =>
      patch(
        channel,
        queue,
        (enqueue) =>
          function (call) {
            if (!Object.hasOwn(call as object, resume)) {
              bindMethods(call as object, [resume], new AsyncResource('PayOnceRequest'));
            }
            return enqueue.call(this, call);
          },
      );
    this.undos.set(channel, [
      resumeInCaller('queueCallForConfig', 'getConfig'),
      resumeInCaller('queueCallForPick', 'doPick'),
    ]);
  }
}
