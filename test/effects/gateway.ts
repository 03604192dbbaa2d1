import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import type { AddressInfo, Server, Socket } from 'node:net';

/** A provider on loopback with a ledger. A POST to `/…/ORDER` charges, once for each key. */
export class Gateway {
  origin = '';
  port = 0;
  /** How many of the next charges lose their reply. */
  repliesToLose = 0;
  private readonly ledger: string[] = [];
  private readonly keys = new Set<unknown>();
  private readonly sockets = new Set<Socket>();

  private constructor(private readonly server: Server) {}

  static async start(version: 1 | 2 = 1): Promise<Gateway> {
    const server: Server = version === 1 ? http.createServer() : http2.createServer();
    const gateway = new Gateway(server);
    server.on('connection', (socket) => gateway.sockets.add(socket));
    server.on('request', (request: http.IncomingMessage, response: http.ServerResponse) =>
      request.resume().on('end', () => gateway.answer(request, response)),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    gateway.port = (server.address() as AddressInfo).port;
    gateway.origin = `http://127.0.0.1:${gateway.port}`;
    return gateway;
  }

  /** Charges for an order through `fetch`. */
  async charge(order: string, key?: string): Promise<void> {
    const headers = key === undefined ? undefined : { 'idempotency-key': key };
    await (await fetch(`${this.origin}/${order}`, { method: 'POST', headers })).text();
  }

  /** How often an order has been charged. */
  charges(order: string): number {
    return this.ledger.filter((path) => path.endsWith(`/${order}`)).length;
  }

  async close(): Promise<void> {
    for (const socket of this.sockets) socket.destroy();
    await new Promise((resolve) => this.server.close(resolve));
  }

  private answer(request: http.IncomingMessage, response: http.ServerResponse): void {
    const key = request.headers['idempotency-key'];
    if (request.method === 'POST') {
      if (key === undefined || !this.keys.has(key)) this.ledger.push(request.url!);
      this.keys.add(key);
      if (this.repliesToLose > 0) return void (this.repliesToLose--, response.destroy());
    }
    response.end('{}');
  }
}

/** A gateway for the tests of the enclosing `describe` or file. */
export function useGateway(version: 1 | 2 = 1): () => Gateway {
  let gateway: Gateway;
  beforeAll(async () => void (gateway = await Gateway.start(version)));
  afterAll(() => gateway.close());
  return () => gateway;
}
