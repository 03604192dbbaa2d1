import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { freePort } from '../../support/free-port';
import { until } from '../../support/until';

/** A throwaway Redis on loopback that writes nothing to disk. */
export class RedisServer {
  private readonly child: ChildProcess;
  private readonly exited: Promise<unknown>;

  private constructor(readonly port: number) {
    const options = [
      '--bind',
      '127.0.0.1',
      '--port',
      `${port}`,
      '--save',
      '',
      '--appendonly',
      'no',
    ];
    this.child = spawn('redis-server', options, { stdio: 'ignore' });
    this.exited = once(this.child, 'close');
  }

  static async start(): Promise<RedisServer> {
    const server = new RedisServer(await freePort());
    await until(() => server.command('PING').catch(() => false));
    return server;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  get pid(): number {
    return this.child.pid!;
  }

  async command(...words: string[]): Promise<string> {
    const { stdout } = await promisify(execFile)('redis-cli', ['-u', this.url, ...words]);
    return stdout;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.child.kill();
    await this.exited;
  }
}
