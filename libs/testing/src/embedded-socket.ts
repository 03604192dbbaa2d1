import { Duplex } from 'node:stream';
import type { EmbeddedSession } from './embedded-session';

const [QUERY, SYNC, TERMINATE] = Buffer.from('QSX');

/** What the pg driver takes for a socket. It hands whole requests to the embedded session. */
export class EmbeddedSocket extends Duplex {
  private messages: Buffer[] = [];
  private started = false;
  private exchanging: Promise<unknown> = Promise.resolve();

  constructor(private readonly session: EmbeddedSession) {
    super({ allowHalfOpen: false });
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
  }

  setNoDelay(): void {}
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}

  override _read(): void {}

  /** pg writes each message on its own. */
  override _write(message: Buffer, _encoding: string, done: (error?: Error) => void): void {
    const type = this.started ? message[0] : QUERY;
    this.started = true;
    if (type === TERMINATE) return done();
    this.messages.push(message);
    if (type !== QUERY && type !== SYNC) return done();

    const request = Buffer.concat(this.messages.splice(0));
    this.exchanging = this.session.exchange(this, request).then((reply) => {
      // In a later turn, as from a network, so that timers and requests are not starved.
      setImmediate(() => this.push(reply));
      done();
    }, done);
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    const finish = (): void => done(error);
    this.exchanging.then(() => this.session.disconnect(this)).then(finish, finish);
  }
}
