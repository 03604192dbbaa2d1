import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/server-process';

const { bin } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')) as {
  bin: { payonce: string };
};

/** How a command ended. */
export interface Run {
  exitCode: unknown;
  stdout: string;
  stderr: string;
}

/** Runs the package's command in a process that has only these variables. */
export function payonce(env: NodeJS.ProcessEnv, ...command: string[]): Promise<Run> {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [join(ROOT, bin.payonce), ...command],
      { env },
      (error, stdout, stderr) => resolve({ exitCode: error ? error.code : 0, stdout, stderr }),
    );
  });
}
