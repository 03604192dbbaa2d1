import { execFile, fork } from 'node:child_process';
import { on, once } from 'node:events';
import { copyFile, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../support/server-process';
import type { Commands } from './instance';

const run = promisify(execFile);

const PROGRAM = 'test/formats/instance';
const TSCONFIG = {
  extends: './tsconfig.json',
  compilerOptions: { noCheck: true, declaration: false },
  include: [`${PROGRAM}.ts`],
};

/** The application of `instance.ts`, in a process of its own. */
export interface Instance {
  ask<Name extends keyof Commands>(
    name: Name,
    ...values: Parameters<Commands[Name]>
  ): Promise<Awaited<ReturnType<Commands[Name]>>>;
  kill(): Promise<unknown>;
}

/** An earlier release, built from the repository's history with today's `node_modules`. */
export class OldRelease {
  private constructor(private readonly folder: string) {}

  /** Needs a clone that has the commit, so not a shallow one. */
  static async build(commit: string): Promise<OldRelease> {
    const folder = await mkdtemp(join(tmpdir(), 'payonce-release-'));
    const archive = join(folder, 'source.tar');
    await run('git', ['archive', '--output', archive, commit], { cwd: ROOT });
    await run('tar', ['-xf', archive], { cwd: folder });
    await symlink(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
    await copyFile(join(ROOT, `${PROGRAM}.ts`), join(folder, `${PROGRAM}.ts`));
    await writeFile(join(folder, 'tsconfig.instance.json'), JSON.stringify(TSCONFIG));
    const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
    await run(process.execPath, [tsc, '-p', 'tsconfig.instance.json'], { cwd: folder });
    return new OldRelease(folder);
  }

  start(): Instance {
    const child = fork(join(this.folder, 'dist', `${PROGRAM}.js`), { execArgv: [] });
    const ended = once(child, 'exit');
    let lastId = 0;
    return {
      async ask(name, ...values) {
        const id = ++lastId;
        const replies = on(child, 'message', { close: ['exit'] });
        child.send([id, name, ...values]);
        for await (const [reply] of replies as AsyncIterable<[Reply]>) {
          if (reply.id !== id) continue;
          if (reply.error !== undefined) throw new Error(reply.error);
          return reply.result;
        }
        throw new Error(`The instance ended during "${name}".`);
      },
      kill: () => (child.kill('SIGKILL'), ended),
    };
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true });
  }
}

interface Reply {
  id: number;
  result: never;
  error?: string;
}
