import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join, resolve as resolvePath } from 'node:path';

const SOURCE_ROOT = join(__dirname, '../..');

/** The repository's root, whether this file runs from its source or from `dist`. */
export const ROOT = existsSync(join(SOURCE_ROOT, 'package.json'))
  ? SOURCE_ROOT
  : join(SOURCE_ROOT, '..');

/** A compiled program of this repository, in a process that a test may kill or freeze. */
export class ServerProcess {
  /** The first loopback address that the program printed. */
  url = '';
  output = '';
  readonly exited: Promise<unknown>;

  private constructor(readonly child: ChildProcess) {
    this.exited = once(child, 'close');
    const end = (): boolean => child.kill('SIGKILL');
    process.once('exit', end);
    child.once('close', () => process.off('exit', end));
  }

  /** Starts `<program>.js`, in `dist` unless it is absolute, and waits for its address or `ready`. */
  static async start(program: string, env: NodeJS.ProcessEnv = {}): Promise<ServerProcess> {
    const child = spawn(process.execPath, [resolvePath(ROOT, 'dist', `${program}.js`)], {
      env: { ...process.env, PORT: '0', ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const server = new ServerProcess(child);
    await new Promise<void>((resolve, reject) => {
      const read = (chunk: Buffer): void => {
        server.output = (server.output + chunk.toString()).slice(-100_000);
        const ready = /(http:\/\/127\.0\.0\.1:\d+)\D|^ready$/m.exec(server.output);
        if (!ready) return;
        server.url ||= ready[1] ?? '';
        resolve();
      };
      child.stdout.on('data', read);
      child.stderr.on('data', read);
      child.once('close', () => reject(new Error(`${program} ended:\n${server.output}`)));
    });
    return server;
  }

  /** Sends a signal that ends the process, and waits for the end. */
  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    this.child.kill(signal);
    await this.exited;
  }
}
