import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import { type AddressInfo, connect, type Server, type Socket } from 'node:net';
import { pipeline } from 'node:stream';

/** A key and a self-signed certificate for 127.0.0.1, in one PEM text. */
export function makeCertificate(): string {
  const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -keyout -
    -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1,DNS:localhost`;
  return execFileSync('openssl', command.split(/\s+/), { encoding: 'utf8', stdio: 'pipe' });
}

/** A server on loopback that records what reaches it. */
export class Receiver {
  origin = '';
  port = 0;
  /** Every byte received over HTTP/1.1, after TLS. */
  bytes = '';
  /** The method and path of every request whose headers have arrived. */
  requests: string[] = [];
  /** The headers and body of every whole request. */
  contents: string[] = [];
  readonly sessions = new Set<http2.Http2Session>();
  private readonly sockets = new Set<Socket>();

  private constructor(private readonly server: Server) {}

  /** Answers `{}`; at `/redirect` with 307, at `/busy` with 503, and at `/slow` after 200 ms. */
  static start(version: 1 | 2, pem?: string): Promise<Receiver> {
    const tls = { key: pem, cert: pem };
    let server: Server;
    if (version === 1) server = pem ? https.createServer(tls) : http.createServer();
    else server = pem ? http2.createSecureServer(tls) : http2.createServer();
    const receiver = new Receiver(server);
    server.on('request', (request: http.IncomingMessage, response: http.ServerResponse) =>
      receiver.answer(request, response),
    );
    server.on('session', (session: http2.Http2Session) => receiver.sessions.add(session));
    if (version === 1) {
      server.on(pem ? 'secureConnection' : 'connection', (socket: Socket) =>
        socket.on('data', (chunk: Buffer) => (receiver.bytes += chunk.toString('latin1'))),
      );
    }
    return receiver.listen(pem ? 'https' : 'http');
  }

  /** A proxy that forwards requests and opens tunnels, to loopback only. */
  static startProxy(): Promise<Receiver> {
    const server = http.createServer((request, response) => {
      const { port, pathname: path } = new URL(request.url!);
      const { method, headers } = request;
      const target = { host: '127.0.0.1', port, path, method, headers, agent: false };
      const forwarded = http.request(target, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      );
      request.pipe(forwarded).on('error', () => response.destroy());
    });
    server.on('connect', (request, client) => {
      const target = connect(Number(request.url!.split(':')[1]), '127.0.0.1');
      client.on('error', () => target.destroy());
      target.on('error', () => client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n'));
      target.on('connect', () => {
        client.write('HTTP/1.1 200 OK\r\n\r\n');
        pipeline(client, target, client, () => undefined);
      });
    });
    return new Receiver(server).listen('http');
  }

  forget(): void {
    this.bytes = '';
    this.requests = [];
    this.contents = [];
  }

  /** Ends every connection. */
  disconnect(): void {
    for (const socket of this.sockets) socket.destroy();
    this.sockets.clear();
    this.sessions.clear();
  }

  async close(): Promise<void> {
    this.disconnect();
    await new Promise((resolve) => this.server.close(resolve));
  }

  private async listen(scheme: string): Promise<this> {
    this.server.on('connection', (socket: Socket) => this.sockets.add(socket));
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
    this.origin = `${scheme}://127.0.0.1:${this.port}`;
    return this;
  }

  private answer(request: http.IncomingMessage, response: http.ServerResponse): void {
    this.requests.push(`${request.method} ${request.url}`);
    let body = '';
    request.on('data', (chunk: Buffer) => (body += chunk.toString('latin1')));
    request.on('end', () => {
      this.contents.push(`${request.rawHeaders.join('\n')}\n\n${body}`);
      if (request.url === '/redirect') response.writeHead(307, { location: '/' }).end();
      else if (request.url === '/busy') response.writeHead(503).end();
      else if (request.url === '/slow') setTimeout(() => response.end('{}'), 200);
      else response.end('{}');
    });
  }
}
