import { type ChildProcess, fork } from 'node:child_process';
import { createInterface } from 'node:readline';

/** A server that the demo runs in a process of its own. */
export class Child {
  /** Where it listens, once it does. Rejects if it ends first. */
  readonly url: Promise<string>;
  readonly ended: Promise<void>;
  private readonly process: ChildProcess;

  constructor(name: string, program: string, env: NodeJS.ProcessEnv) {
    this.process = fork(program, {
      env: { ...process.env, ...env },
      execArgv: ['--require', require.resolve('./end-with-parent')],
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    });
    this.ended = new Promise((resolve) => this.process.once('exit', () => resolve()));
    this.url = new Promise((resolve, reject) => {
      createInterface(this.process.stdout!).on('line', (line) => {
        const [, url] = /listens on (\S+)$/.exec(line) ?? [];
        if (url) resolve(url);
        else console.log(line);
      });
      void this.ended.then(() => reject(new Error(`The ${name} ended before it could listen.`)));
    });
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  stop(): Promise<void> {
    this.process.kill('SIGTERM');
    return this.ended;
  }
}
