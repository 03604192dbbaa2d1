const READY_FOR_QUERY = 0x5a;
const IDLE = 0x49;

/** The part of PGlite that is used here. */
interface Engine {
  Module: object;
  execProtocolRaw(message: Uint8Array): Promise<Uint8Array>;
  exec(sql: string): Promise<unknown>;
  close(): Promise<void>;
}

/** PGlite's only session. Connections share it as behind a pooler: one transaction at a time. */
export class EmbeddedSession {
  private holder?: object;
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly engine: Engine) {}

  /** Runs a connection's messages, which end in one that asks for an answer. */
  async exchange(connection: object, request: Buffer): Promise<Buffer> {
    await this.acquire(connection);
    const reply = await this.execute(request);
    if (reply.at(-1) === IDLE) this.passOn();
    return withOneReady(reply);
  }

  /** Rolls back what a closed connection has left open. */
  async disconnect(connection: object): Promise<void> {
    if (this.holder !== connection) return;
    await this.engine.exec('ROLLBACK');
    this.passOn();
  }

  close(): Promise<void> {
    return this.engine.close();
  }

  /** An SQL error leaves its frames on PGlite's stack, and some two thousand would overflow it. */
  private async execute(request: Buffer): Promise<Buffer> {
    // Not part of PGlite's API, so a later release may lack it.
    const { ___stack_pointer: stack = { value: 0 } } = this.engine.Module as {
      ___stack_pointer?: { value: number };
    };
    const top = stack.value;
    const reply = await this.engine.execProtocolRaw(request);
    stack.value = top;
    return Buffer.from(reply);
  }

  private async acquire(connection: object): Promise<void> {
    if (this.holder && this.holder !== connection) {
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    this.holder = connection;
  }

  private passOn(): void {
    const next = this.waiting.shift();
    // Someone holds it until the next has woken, so that no newcomer slips in between.
    this.holder = next;
    next?.();
  }
}

// After an error in the extended protocol PGlite says twice that it is ready, which derails pg.
function withOneReady(reply: Buffer): Buffer {
  const kept: Buffer[] = [];
  for (let start = 0, end; start < reply.length; start = end) {
    end = start + 1 + reply.readInt32BE(start + 1);
    if (reply[start] !== READY_FOR_QUERY || end === reply.length) {
      kept.push(reply.subarray(start, end));
    }
  }
  return Buffer.concat(kept);
}
