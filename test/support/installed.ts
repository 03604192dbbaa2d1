import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of a program in one of the given folders or on the PATH, if the machine has it. */
export function installed(program: string, ...folders: string[]): string | undefined {
  return [...folders, ...(process.env.PATH ?? '').split(delimiter)]
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
}
