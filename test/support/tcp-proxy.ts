import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

// A client's COMMIT and the server's tag for it both end like this. READ COMMITTED does not.
const COMMIT = 'COMMIT\0';
/** The server is ready, and no transaction is open. */
const IDLE = Buffer.from('Z\0\0\0\x05I', 'latin1');

/** A commit that is to be cut off. */
interface Trap {
  when: 'before' | 'after';
  marker: string;
  /** The connections whose open transaction has mentioned the marker. */
  marked: WeakSet<Socket>;
  sprung: () => void;
}

/** A network between an application and PostgreSQL, on loopback, that fails on demand. */
export class TcpProxy {
  /** Added to everything that passes, in each direction. */
  delayMs = 0;
  /** What the server has answered so far. `commits` counts only those that were asked for. */
  readonly traffic = { roundTrips: 0, statements: 0, commits: 0 };
  private readonly server = createServer({ noDelay: true }, (client) => this.accept(client));
  private readonly sockets = new Set<Socket>();
  private refusing = false;
  private hanging?: PromiseWithResolvers<void>;
  private trap?: Trap;

  private constructor(private target: URL) {}

  /** Listens on a free port, and forwards to the server in this `postgres://` URL. */
  static async start(databaseUrl: string): Promise<TcpProxy> {
    const proxy = new TcpProxy(new URL(databaseUrl));
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    return proxy;
  }

  /** The database's URL, through the proxy. */
  get url(): string {
    const url = new URL(this.target);
    url.host = `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return url.href;
  }

  /**
   * Drops the connection of the next transaction that sends `marker`, in its SQL or a parameter,
   * at its COMMIT. `after` lets the commit go through and loses only its acknowledgement.
   * Resolves when that has happened.
   */
  dropAtCommit(when: Trap['when'], marker = ''): Promise<void> {
    return new Promise((sprung) => (this.trap = { when, marker, marked: new WeakSet(), sprung }));
  }

  /** Sends new connections to another server, as after a failover. */
  redirect(databaseUrl: string): void {
    this.target = new URL(databaseUrl);
  }

  /** Drops every open connection. New ones work. */
  dropConnections(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  /** Drops every open connection and resets each new one, until `restore`. */
  refuse(): void {
    this.refusing = true;
    this.dropConnections();
  }

  /** Keeps connections open but holds back all that they send, until `restore`. */
  hang(): void {
    this.hanging ??= Promise.withResolvers();
  }

  /** Ends every fault. What a hang held back arrives now, even if its sender has given up. */
  restore(): void {
    this.hanging?.resolve();
    this.hanging = this.trap = undefined;
    this.refusing = false;
    this.delayMs = 0;
  }

  async close(): Promise<void> {
    this.refuse();
    await once(this.server.close(), 'close');
  }

  private accept(client: Socket): void {
    if (this.refusing) return void client.resetAndDestroy();
    const port = Number(this.target.port || 5432);
    const server = connect({ host: this.target.hostname, port, noDelay: true });
    this.count(server);
    let isIdle = true;
    this.forward(client, server, (bytes) => {
      if (this.trap && bytes.includes(this.trap.marker)) this.trap.marked.add(client);
      const commitsByItself = isIdle && !bytes.includes('BEGIN') && !bytes.includes('START');
      return this.springs('before', client, commitsByItself || bytes.includes(COMMIT));
    });
    this.forward(server, client, (bytes) => {
      if (bytes.includes('ROLLBACK\0')) this.trap?.marked.delete(client);
      isIdle = bytes.subarray(-IDLE.length).equals(IDLE);
      return this.springs('after', client, isIdle);
    });
  }

  /** Each message of the server's is a letter, its length, and its content. */
  private count(server: Socket): void {
    let unread = Buffer.alloc(0);
    server.on('data', (bytes: Buffer) => {
      unread = Buffer.concat([unread, bytes]);
      while (unread.length >= 5 && unread.length > unread.readUInt32BE(1)) {
        const [type, end] = [String.fromCharCode(unread[0]), 1 + unread.readUInt32BE(1)];
        if (type === 'Z') this.traffic.roundTrips++;
        if (type === 'C') this.traffic.statements++;
        if (unread.subarray(0, end).equals(IDLE)) this.traffic.commits++;
        unread = unread.subarray(end);
      }
    });
  }

  private springs(when: Trap['when'], client: Socket, isCommit: boolean): boolean {
    const { trap } = this;
    if (trap?.when !== when || !trap.marked.has(client) || !isCommit) return false;
    this.trap = undefined;
    trap.sprung();
    return true;
  }

  private forward(from: Socket, to: Socket, drops: (bytes: Buffer) => boolean): void {
    let lastTurn = Promise.resolve();
    const inOrder = (deliver: () => unknown): void => {
      const delay = this.delayMs > 0 ? sleep(this.delayMs) : undefined;
      lastTurn = lastTurn.then(async () => {
        await delay;
        await this.hanging?.promise;
        deliver();
      });
    };
    this.sockets.add(from);
    from.on('data', (bytes: Buffer) => {
      if (drops(bytes)) from.destroy();
      else inOrder(() => to.write(bytes));
    });
    from.on('error', () => from.destroy());
    from.on('close', () => {
      this.sockets.delete(from);
      inOrder(() => to.destroySoon());
    });
  }
}
