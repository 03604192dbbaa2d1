import { AsyncLocalStorage } from 'node:async_hooks';
import { execFile } from 'node:child_process';
import diagnostics from 'node:diagnostics_channel';
import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import tls from 'node:tls';
import { promisify } from 'node:util';
import * as grpc from '@grpc/grpc-js';
import axios from 'axios';
import Stripe from 'stripe';
import undici8 from 'undici';
import undici7 from 'undici-7';
import {
  type OutgoingRequest,
  type RequestGate,
  watchRequests,
} from '../../libs/idempotency/src/core/requests';
import { freePort } from '../support/free-port';
import { until } from '../support/until';
import { makeCertificate, Receiver } from './receivers';

/** An application that an earlier suite in this process could not start or close still watches. */
const WAS_WATCHED = diagnostics.hasSubscribers('undici:request:create');

/** Stands for an attempt: its requests wait until the test opens or refuses. */
class Caller {
  readonly asked: OutgoingRequest[] = [];
  gates = 0;
  cancelled = 0;
  private readonly verdict = Promise.withResolvers<void>();
  readonly open = this.verdict.resolve;
  readonly refuse = this.verdict.reject;

  gate(): RequestGate {
    this.gates++;
    return {
      beforeSend: (request) => {
        if (callers.getStore() !== this) throw new Error('Asked in the wrong context');
        this.asked.push(request);
        return this.verdict.promise;
      },
      cancel: () => void this.cancelled++,
    };
  }

  run<T>(send: () => Promise<T>): Promise<T> {
    const result = callers.run(this, send);
    result.catch(() => undefined);
    return result;
  }

  /** Waits for the gate, and then long enough for a request that is not held to arrive. */
  async isHeld(): Promise<void> {
    await until(() => this.asked.length, 5_000);
    await sleep(40);
  }

  static opened(): Caller {
    const caller = new Caller();
    caller.open();
    return caller;
  }
}

const callers = new AsyncLocalStorage<Caller>();
const gateOfCaller = () => callers.getStore()?.gate();
const KEY = Object.freeze({ 'Idempotency-Key': 'key-1' });
const POST = { method: 'POST', headers: KEY, body: 'amount=5' } as const;
const UNDICIS = [
  ['undici 7', undici7 as unknown as typeof undici8],
  ['undici 8', undici8],
] as const;

const trusted = tls.getCACertificates();
let plain: Receiver, secure: Receiver, plain2: Receiver, secure2: Receiver;
let untrusted: Receiver, proxy: Receiver;
let endWatch: () => void;
const receivers = () => [plain, secure, plain2, secure2, untrusted, proxy];

beforeAll(async () => {
  const pem = makeCertificate();
  tls.setDefaultCACertificates([pem.slice(pem.indexOf('-----BEGIN CERTIFICATE'))]);
  plain = await Receiver.start(1);
  secure = await Receiver.start(1, pem);
  plain2 = await Receiver.start(2);
  secure2 = await Receiver.start(2, pem);
  untrusted = await Receiver.start(1, makeCertificate());
  proxy = await Receiver.startProxy();
});
beforeEach(() => {
  for (const receiver of receivers()) receiver.forget();
  endWatch = watchRequests(gateOfCaller);
});
afterEach(() => endWatch());
afterAll(async () => {
  tls.setDefaultCACertificates(trusted);
  await Promise.all(receivers().map((receiver) => receiver.close()));
});

function viaHttp(
  url: string,
  options: https.RequestOptions = {},
  write: (request: http.ClientRequest) => unknown = (request) => request.end(POST.body),
): Promise<string> {
  return new Promise((resolve, reject) => {
    const client = url.startsWith('https') ? https : http;
    const request = client.request(url, { method: 'POST', headers: KEY, ...options });
    write(request.on('response', (response) => resolve(text(response))).on('error', reject));
  });
}

async function viaFetch(url: string, options: object = {}): Promise<string> {
  return (await fetch(url, { ...POST, ...options })).text();
}

async function viaUndici(undici: typeof undici8, url: string, options: object): Promise<string> {
  return (await undici.request(url, { ...POST, headers: { ...KEY }, ...options })).body.text();
}

function onSession(
  session: http2.ClientHttp2Session,
  body?: string,
  options = {},
): Promise<string> {
  const stream = session.request({ ':method': 'POST', ...KEY }, { endStream: !body, ...options });
  return text(body ? stream.end(body) : stream);
}

async function viaHttp2(origin: string, body?: string): Promise<string> {
  const session = http2.connect(origin).on('error', () => undefined);
  return onSession(session, body).finally(() => session.close());
}

function viaStripe(origin: string, httpClient?: Stripe.HttpClient): Promise<unknown> {
  const { hostname: host, port } = new URL(origin);
  const options = { host, port, httpClient, maxNetworkRetries: 0, telemetry: false };
  return new Stripe('sk_test_none', options).charges.create(
    { amount: 5 },
    { idempotencyKey: 'key-1' },
  );
}

function messagesOf(error: any): string[] {
  return error ? [error.message, ...messagesOf(error.cause ?? error.detail)] : [];
}

const chunks = () =>
  Readable.from([Buffer.from('a'), Buffer.alloc(300_000, 'b'), Buffer.from('c')]);

type Client = [name: string, receiver: () => Receiver, send: (origin: string) => Promise<unknown>];

const CLIENTS: Client[] = [
  ['fetch', () => plain, viaFetch],
  ['fetch with TLS', () => secure, viaFetch],
  ['fetch without a body', () => plain, (url) => viaFetch(url, { method: 'DELETE', body: null })],
  ['fetch with a stream', () => plain, (url) => viaFetch(url, { body: chunks(), duplex: 'half' })],
  [
    'fetch with its own dispatcher',
    () => secure,
    (url) => viaFetch(url, { dispatcher: new undici7.Agent() }),
  ],
  [
    'fetch with a ProxyAgent',
    () => secure,
    (url) => viaFetch(url, { dispatcher: new undici7.ProxyAgent(proxy.origin) }),
  ],
  ...UNDICIS.flatMap(([name, undici]): Client[] => {
    const through =
      (dispatcher: () => unknown, options = () => ({})) =>
      (url: string) =>
        viaUndici(undici, url, { dispatcher: dispatcher(), ...options() });
    const h2 = () => new undici.Agent({ allowH2: true });
    return [
      [name, () => plain, through(() => new undici.Agent())],
      [`${name} with HTTP/2`, () => secure2, through(h2)],
      [`${name} with HTTP/2 and no body`, () => secure2, through(h2, () => ({ body: null }))],
      [`${name} with HTTP/2 and a stream`, () => secure2, through(h2, () => ({ body: chunks() }))],
      [
        `${name} with an EnvHttpProxyAgent`,
        () => secure,
        through(() => new undici.EnvHttpProxyAgent({ httpsProxy: proxy.origin, noProxy: '' })),
      ],
    ];
  }),
  ['node:http', () => plain, viaHttp],
  ['node:https', () => secure, viaHttp],
  ['node:http without a body', () => plain, (url) => viaHttp(url, {}, (request) => request.end())],
  [
    'node:http with a stream',
    () => secure,
    (url) => viaHttp(url, {}, (request) => chunks().pipe(request)),
  ],
  [
    'node:http with an array of headers',
    () => plain,
    (url) => viaHttp(url, { headers: ['Host', new URL(url).host, 'Idempotency-Key', 'key-1'] }),
  ],
  [
    'node:http with a header set late',
    () => plain,
    (url) =>
      viaHttp(url, { headers: {} }, (request) =>
        request.on('socket', () =>
          setTimeout(() => request.setHeader('Idempotency-Key', 'key-1').end('a'), 20),
        ),
      ),
  ],
  [
    'node:http with flushHeaders',
    () => plain,
    (url) =>
      viaHttp(url, {}, (request) => {
        request.flushHeaders();
        setTimeout(() => request.end('a'), 20);
      }),
  ],
  [
    'node:http with Expect',
    () => plain,
    (url) =>
      viaHttp(url, { headers: { ...KEY, Expect: '100-continue' } }, (request) =>
        request.on('continue', () => request.end('a')),
      ),
  ],
  [
    'node:https with proxyEnv',
    () => secure,
    (url) => viaHttp(url, { agent: new https.Agent({ proxyEnv: { HTTPS_PROXY: proxy.origin } }) }),
  ],
  [
    'https-proxy-agent',
    () => secure,
    async (url) => {
      const { HttpsProxyAgent } = await import('https-proxy-agent');
      const answer = await viaHttp(url, { agent: new HttpsProxyAgent(proxy.origin) });
      if (!answer) throw new Error('The proxy has no connection');
    },
  ],
  ['axios', () => secure, (url) => axios.post(url, POST.body, { headers: KEY, proxy: false })],
  ['got', () => secure, async (url) => (await import('got')).default.post(url, POST)],
  ["Stripe's Node client", () => secure, viaStripe],
  ["Stripe's fetch client", () => secure, (url) => viaStripe(url, Stripe.createFetchHttpClient())],
  ['node:http2', () => plain2, (url) => viaHttp2(url, POST.body)],
  ['node:http2 with TLS and no body', () => secure2, viaHttp2],
];

/** These connect to the proxy only, so they cannot know whether the target is up. */
const FORWARDED_CLIENTS: Client[] = [
  [
    'http-proxy-agent',
    () => plain,
    async (url) => {
      const { HttpProxyAgent } = await import('http-proxy-agent');
      return viaHttp(url, { agent: new HttpProxyAgent(proxy.origin) });
    },
  ],
  [
    'axios with a proxy',
    () => plain,
    (url) =>
      axios.post(url, POST.body, {
        headers: KEY,
        proxy: { protocol: 'http', host: '127.0.0.1', port: proxy.port },
      }),
  ],
  [
    'a ProxyAgent without a tunnel',
    () => plain,
    (url) =>
      viaUndici(undici8, url, {
        dispatcher: new undici8.ProxyAgent({ uri: proxy.origin, proxyTunnel: false }),
      }),
  ],
];

describe.each([...CLIENTS, ...FORWARDED_CLIENTS])('%s', (_, receiverOf, send) => {
  it('sends nothing until the gate opens, and then what it sends without the watch', async () => {
    const receiver = receiverOf();
    endWatch();
    await send(receiver.origin);
    const unwatched = { bytes: receiver.bytes, contents: receiver.contents };
    receiver.forget();
    endWatch = watchRequests(gateOfCaller);

    const caller = new Caller();
    const answer = caller.run(() => send(receiver.origin));
    await caller.isHeld();
    expect(receiver).toMatchObject({ bytes: '', requests: [] });
    caller.open();
    await answer;

    expect(receiver).toMatchObject(unwatched);
    expect(caller).toMatchObject({
      gates: 1,
      cancelled: 0,
      asked: [
        {
          method: receiver.requests[0].split(' ')[0],
          origin: receiver.origin,
          headers: { 'idempotency-key': 'key-1' },
        },
      ],
    });
  });

  it("fails with the gate's error, having sent nothing", async () => {
    const caller = new Caller();
    const answer = caller.run(() => send(receiverOf().origin));
    await caller.isHeld();
    caller.refuse(new Error('No mark'));

    expect(await answer.then(() => [], messagesOf)).toContain('No mark');
    await sleep(20);
    expect(receiverOf()).toMatchObject({ bytes: '', requests: [] });
    expect(caller.cancelled).toBe(0);
  });
});

describe('a connection that cannot be made', () => {
  async function expectCancelled(send: () => Promise<unknown>): Promise<void> {
    const caller = Caller.opened();
    await expect(caller.run(send)).rejects.toBeDefined();
    await until(() => caller.cancelled, 2_000);
    expect(caller).toMatchObject({ gates: 1, cancelled: 1, asked: [] });
  }

  it.each(CLIENTS)('cancels the gate of %s', async (_, receiverOf, send) => {
    const origin = receiverOf().origin.replace(/\d+$/, String(await freePort()));
    await expectCancelled(() => send(origin));
  });

  it.each([
    ['fetch', viaFetch],
    ['node:https', viaHttp],
    ['node:http2', viaHttp2],
  ])('cancels the gate of %s at a certificate that is not trusted', (_, send) =>
    expectCancelled(() => send(untrusted.origin)),
  );

  it('cancels the gate at a name that does not resolve', async () => {
    const lookup: net.LookupFunction = (_, __, done) =>
      setImmediate(done, new Error('No such name'), '');
    await expectCancelled(() => viaHttp('http://provider.invalid', { lookup }));
    const dispatcher = new undici7.Agent({ connect: { lookup } });
    await expectCancelled(() => viaFetch('http://provider.invalid', { dispatcher }));
  });

  it('still calls back a write', async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const written = Promise.withResolvers<unknown>();
    await expectCancelled(() => viaHttp(url, {}, (request) => request.write('a', written.resolve)));
    expect(await written.promise).toMatchObject({ code: 'ECONNREFUSED' });
  });

  it('cancels the gate of a request that is destroyed before it is written', () =>
    expectCancelled(() => viaHttp(plain.origin, {}, (request) => request.destroy())));
});

type Connection = { receiver: Receiver; send(signal?: AbortSignal): Promise<unknown> };

/** Clients whose requests share one connection. */
const SHARED: [name: string, connect: () => Connection][] = [
  [
    'an Agent of node:https',
    () => {
      const agent = new https.Agent({ keepAlive: true, maxSockets: 1 });
      return { receiver: secure, send: (signal) => viaHttp(secure.origin, { agent, signal }) };
    },
  ],
  [
    'a dispatcher of fetch',
    () => {
      const dispatcher = new undici7.Agent({
        connections: 1,
        factory: (origin) => new undici7.Pool(origin, { connections: 1 }),
      });
      return { receiver: plain, send: (signal) => viaFetch(plain.origin, { dispatcher, signal }) };
    },
  ],
  ...UNDICIS.flatMap(([name, undici]) =>
    [1, 2].map((version): [string, () => Connection] => [
      `a Pool of ${name} with HTTP/${version}`,
      () => {
        const receiver = version === 1 ? secure : secure2;
        const dispatcher = new undici.Pool(receiver.origin, { connections: 1, allowH2: true });
        return {
          receiver,
          send: (signal) => viaUndici(undici, receiver.origin, { dispatcher, signal }),
        };
      },
    ]),
  ),
  [
    'a session of node:http2',
    () => {
      const session = http2.connect(plain2.origin).on('error', () => undefined);
      return { receiver: plain2, send: (signal) => onSession(session, 'a', { signal }) };
    },
  ],
];

describe.each(SHARED)('%s', (_, connect) => {
  it('gives each queued request to the caller that made it', async () => {
    const { receiver, send } = connect();
    const all = Array.from({ length: 12 }, Caller.opened);
    await Promise.all(all.flatMap((caller) => [caller.run(send), send()]));

    expect(all.map(({ gates, asked }) => [gates, asked.length])).toEqual(all.map(() => [1, 1]));
    expect(receiver.contents).toHaveLength(24);
  });

  it('goes on with the other requests after a refusal', async () => {
    const { receiver, send } = connect();
    await send();
    const refused = new Caller();
    const answer = refused.run(send);
    await refused.isHeld();
    const others = [send(), Caller.opened().run(send)];
    refused.refuse(new Error('No mark'));

    await expect(answer).rejects.toBeDefined();
    expect(await Promise.all(others)).toEqual(['{}', '{}']);
    expect(receiver.requests).toHaveLength(3);
  });

  it.each(['open', 'refuse'] as const)(
    'never sends a request that was aborted while held (%s)',
    async (verdict) => {
      const { receiver, send } = connect();
      const caller = new Caller();
      const controller = new AbortController();
      const answer = caller.run(() => send(controller.signal));
      await caller.isHeld();
      controller.abort();
      await expect(answer).rejects.toBeDefined();
      caller[verdict]();

      expect(await send()).toBe('{}');
      expect(receiver.requests).toHaveLength(1);
      expect(caller.cancelled).toBe(0);
    },
  );
});

describe('a held request', () => {
  it.each([
    ['fetch', viaFetch],
    ['node:http', viaHttp],
  ])('of %s does not delay others', async (_, send) => {
    await send(plain.origin);
    const caller = new Caller();
    const answer = caller.run(() => send(plain.origin));
    await caller.isHeld();

    await Promise.all([send(plain.origin), Caller.opened().run(() => send(plain.origin))]);
    expect(plain.requests).toHaveLength(3);
    caller.open();
    expect(await answer).toBe('{}');
  });

  it('keeps back pressure on its body', async () => {
    const caller = new Caller();
    let read = 0;
    const body = new Readable({
      read() {
        this.push(read++ < 200 ? Buffer.alloc(65_536) : null);
      },
    });
    const answer = caller.run(() => viaHttp(plain.origin, {}, (request) => body.pipe(request)));
    await caller.isHeld();

    expect(read).toBeLessThan(10);
    caller.open();
    await answer;
    expect(plain.contents[0].length).toBeGreaterThan(200 * 65_536);
  });
});

describe('the gate', () => {
  it.each(['GET', 'HEAD', 'OPTIONS'])('is not asked for %s', async (method) => {
    const caller = new Caller();
    const session = http2.connect(plain2.origin);
    await caller.run(async () => {
      await viaFetch(plain.origin, { method, body: null });
      await viaHttp(plain.origin, { method }, (request) => request.end());
      await text(session.request({ ':method': method }, { endStream: true }));
    });
    session.close();
    expect(caller.gates).toBe(0);
  });

  it('learns neither credentials, path nor query from the origin', async () => {
    const caller = Caller.opened();
    await caller.run(() =>
      viaHttp(`http://me:secret@127.0.0.1:${plain.port}//other.invalid/a?b=c`),
    );
    expect(caller.asked).toMatchObject([{ origin: plain.origin }]);
  });

  it('sees an HTTP/2 request whose headers are an array', async () => {
    const caller = Caller.opened();
    const session = http2.connect(plain2.origin);
    const headers: any = ['x-a', ':method', ':method', 'PUT', 'X-A', 'b'];
    await caller.run(() => text(session.request(headers).end()));
    session.close();
    expect(caller.asked).toEqual([
      { method: 'PUT', origin: plain2.origin, path: '/', headers: { 'x-a': ':method, b' } },
    ]);
  });

  it.each<[string, (url: string) => Promise<unknown>]>([
    ['fetch', viaFetch],
    ['axios', (url) => axios.post(url, 'a', { proxy: false })],
  ])('is asked for each leg of a redirect that %s follows', async (_, send) => {
    const opener = Caller.opened();
    await opener.run(() => send(plain.origin));
    const caller = Caller.opened();
    await caller.run(() => send(`${plain.origin}/redirect`));

    expect(plain.requests).toEqual(['POST /', 'POST /redirect', 'POST /']);
    expect([opener.asked.length, caller.asked.length]).toEqual([1, 2]);
  });

  it('sees fetch through a replaced global dispatcher', async () => {
    // Node's fetch reads the real global object, which jest's sandbox hides.
    expect(await inNode('watch', 'globalDispatcher')).toEqual(['fetch']);
  });

  it.each([
    ['fetch', () => viaFetch(plain.origin)],
    ['node:http', () => viaHttp(plain.origin)],
    ['node:http2', () => viaHttp2(plain2.origin)],
  ])('may answer %s at once, or throw', async (_, send) => {
    const fail = (): never => {
      throw new Error('No mark');
    };
    const open = { beforeSend: () => undefined, cancel: fail };
    const outcome = async (gate: () => RequestGate) => {
      const end = watchRequests(gate);
      return send().catch(messagesOf).finally(end);
    };

    expect(await outcome(() => ({ ...open, beforeSend: fail }))).toContain('No mark');
    expect(await outcome(fail)).toContain('No mark');
    expect(await outcome(() => open)).toBe('{}');
    expect([...plain.requests, ...plain2.requests]).toHaveLength(1);
  });
});

describe('several watches', () => {
  it('ask each function once, and the last to end restores everything', async () => {
    endWatch();
    const session = http2.connect(plain2.origin);
    const state = () => [
      session.request,
      undici8.Pool.prototype.dispatch,
      diagnostics.hasSubscribers('http.client.request.created'),
      diagnostics.hasSubscribers('undici:request:create'),
    ];
    const before = state();
    let copy!: { watchRequests: typeof watchRequests };
    await jest.isolateModulesAsync(async () => {
      copy = jest.requireActual('../../libs/idempotency/src/core/requests');
    });
    const ends = [
      watchRequests(gateOfCaller),
      copy.watchRequests(gateOfCaller),
      watchRequests(() => gateOfCaller()),
    ];
    const countAsked = async () => {
      const caller = Caller.opened();
      await caller.run(() =>
        Promise.all([viaFetch(plain.origin), viaHttp(plain.origin), onSession(session)]),
      );
      return caller.asked.length;
    };

    expect(await countAsked()).toBe(6);
    ends[2]();
    ends[0]();
    ends[0]();
    expect(await countAsked()).toBe(3);
    ends[1]();
    expect(await countAsked()).toBe(0);
    expect(state()).toEqual(before);
    session.close();
  });

  it('still hold a request that was made before the last one ended', async () => {
    const caller = new Caller();
    const answer = caller.run(() =>
      viaUndici(undici8, plain.origin, { dispatcher: new undici8.Agent() }),
    );
    endWatch();
    await caller.isHeld();

    expect(plain.bytes).toBe('');
    caller.open();
    await answer;
    expect(diagnostics.hasSubscribers('undici:request:create')).toBe(WAS_WATCHED);
  });
});

async function inNode(...steps: string[]): Promise<string[]> {
  const program = join(__dirname, 'requests-in-node.mjs');
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [program, plain.origin, ...steps],
    { timeout: 30_000 },
  );
  return JSON.parse(stdout);
}

describe('in plain Node', () => {
  it('sees a named import that is older than the watch', async () => {
    expect(await inNode('watch', 'namedImport')).toEqual(['http']);
  });

  it.each([
    ['watch', 'otel'],
    ['otel', 'watch'],
  ])(
    'works beside OpenTelemetry (%s, then %s), and lets its exporter pass',
    async (first, second) => {
      expect(await inNode(first, second, 'traced')).toEqual(['http traced', 'fetch traced']);
      expect(plain.requests).toContain('POST /v1/traces');
    },
  );

  it('sees the requests of a route that OpenTelemetry ignores', async () => {
    expect(await inNode('otel', 'watch', 'ignoredRoute')).toEqual(['route']);
  });

  it.each([
    ['watch', 'nock'],
    ['nock', 'watch'],
  ])(
    "asks before nock's mock is consumed (%s, then %s), and leaves its fetch alone",
    async (first, second) => {
      expect(await inNode(first, second, 'mocked')).toEqual([
        ...['refused unconsumed', 'No mark'],
        ...['http unconsumed', 'mocked'],
        'mocked',
      ]);
      expect(plain.requests).toEqual([]);
    },
  );

  it('sees the requests that nock lets through', async () => {
    expect(await inNode('watch', 'passedThrough')).toEqual(['http', 'fetch']);
    expect(plain.requests).toHaveLength(2);
  });
});

describe('private parts', () => {
  it("Node's `_header` and `_writev`: the gate sees the headers that leave", async () => {
    const caller = Caller.opened();
    await caller.run(() => viaHttp(plain.origin));
    expect(caller.asked[0].headers).toEqual({
      'idempotency-key': 'key-1',
      host: `127.0.0.1:${plain.port}`,
      connection: 'keep-alive',
      'content-length': '8',
    });
  });

  it("Node's `secureConnecting`: a server that never shakes hands causes no question", async () => {
    const silent = net.createServer((socket) => socket.once('data', () => socket.destroy()));
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    const caller = Caller.opened();
    const url = `https://127.0.0.1:${(silent.address() as net.AddressInfo).port}`;

    await expect(caller.run(() => viaHttp(url))).rejects.toBeDefined();
    silent.close();
    expect(caller).toMatchObject({ asked: [], cancelled: 1 });
  });

  it("Node's `kPendingRequestCalls`: other streams pass a held one", async () => {
    const session = http2.connect(plain2.origin);
    await onSession(session);
    const caller = new Caller();
    const answer = caller.run(() => onSession(session));
    await caller.isHeld();

    await onSession(session, 'other');
    expect(plain2.requests).toHaveLength(2);
    caller.open();
    expect(await answer).toBe('{}');
    session.close();
  });

  it("undici's `dispatcher-base.js`: a pool that is loaded after the watch keeps its callers", async () => {
    expect(await inNode('watch', 'poolLoadedLater')).toEqual(['a', 'b', 'c']);
  });

  it("undici's `kClient`: a bundled pool keeps its callers once it has sent a request", async () => {
    expect(await inNode('watch', 'bundledPool')).toEqual(['a', 'b', 'c']);
  });

  it.each(UNDICIS)(
    "%s's response methods: a retry belongs to the first try's caller",
    async (_, undici) => {
      const client = new undici.Client(plain.origin);
      const retry = undici.interceptors.retry({ methods: ['POST'], maxRetries: 1, minTimeout: 1 });
      const dispatcher = client.compose(retry);
      const [opener, caller] = [Caller.opened(), Caller.opened()];
      await opener.run(() => viaUndici(undici, plain.origin, { dispatcher }));
      await caller
        .run(() => viaUndici(undici, `${plain.origin}/busy`, { dispatcher }))
        .catch(() => undefined);

      expect(plain.requests).toEqual(['POST /', 'POST /busy', 'POST /busy']);
      expect([opener.asked.length, caller.asked.length]).toEqual([1, 2]);
    },
  );

  it.each(['sent', 'held'])(
    "undici 8's stream ids: GOAWAY repeats no request while one is %s",
    async (state) => {
      secure2.disconnect();
      const dispatcher = new undici8.Client(secure2.origin, { allowH2: true });
      const send = (path: string) => viaUndici(undici8, secure2.origin + path, { dispatcher });
      await send('/');
      const caller = new Caller();
      const answers = [caller.run(() => send('/slow')), send('/slow')];
      await caller.isHeld();
      if (state === 'sent') caller.open();
      await until(() => secure2.requests.length === (state === 'sent' ? 3 : 2));
      for (const session of secure2.sessions) session.close();
      await sleep(40);
      caller.open();

      const outcomes = await Promise.allSettled(answers);
      expect(outcomes.map(({ status }) => status)).toEqual([
        state === 'sent' ? 'fulfilled' : 'rejected',
        'fulfilled',
      ]);
      expect(secure2.requests).toHaveLength(state === 'sent' ? 3 : 2);
      expect(await send('/')).toBe('{}');
    },
  );

  it("grpc-js's queues: calls that wait for the connection keep their callers", async () => {
    const same = (bytes: Buffer) => bytes;
    const method = {
      path: '/Bank/Pay',
      requestStream: false,
      responseStream: false,
      requestSerialize: same,
      requestDeserialize: same,
      responseSerialize: same,
      responseDeserialize: same,
    };
    const paid: string[] = [];
    const server = new grpc.Server();
    server.addService(
      { pay: method },
      {
        pay: ({ request }: any, done: grpc.sendUnaryData<Buffer>) => {
          paid.push(String(request));
          done(null, request);
        },
      },
    );
    const port = await promisify(server.bindAsync.bind(server))(
      '127.0.0.1:0',
      grpc.ServerCredentials.createInsecure(),
    );
    const client = new grpc.Client(`127.0.0.1:${port}`, grpc.credentials.createInsecure(), {
      'grpc.enable_http_proxy': 0,
    });
    const pay = (name: string) =>
      new Promise((resolve, reject) =>
        client.makeUnaryRequest(method.path, same, same, Buffer.from(name), (error) =>
          error ? reject(error) : resolve(name),
        ),
      );
    try {
      const [first, held, refused] = [Caller.opened(), new Caller(), new Caller()];
      const answers = [
        first.run(() => pay('first')),
        held.run(() => pay('held')),
        refused.run(() => pay('refused')),
      ];
      await answers[0];
      await held.isHeld();
      expect(paid).toEqual(['first']);
      held.open();
      refused.refuse(new Error('No mark'));

      await answers[1];
      await expect(answers[2]).rejects.toThrow('No mark');
      expect(paid).toEqual(['first', 'held']);
      expect(held.asked).toMatchObject([{ method: 'POST', origin: `http://127.0.0.1:${port}` }]);
    } finally {
      client.close();
      server.forceShutdown();
    }
  });
});
