import { execFile } from 'node:child_process';
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../support/server-process';

const NOT_SOURCE = ['.git', '.data', 'coverage', 'dist', 'node_modules'];

const ENVIRONMENT = {
  // Neither `npm test` nor jest may lend the project anything of this checkout's.
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(npm_(package_.*|config_(local_prefix|ignore_scripts))|NODE_(PATH|OPTIONS)|JEST_.*)$/.test(
          name,
        ),
    ),
  ),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.startsWith(ROOT))
    .join(delimiter),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
  SCARF_ANALYTICS: 'false',
};

/** What every application of the tests depends on. */
const BASICS = [
  ...['common', 'core', 'platform-express', 'typeorm'].map((name) => `@nestjs/${name}`),
  ...['@electric-sql/pglite', '@types/node', 'pg', 'reflect-metadata', 'rxjs', 'typeorm'],
];

/** A folder outside the checkout, in which commands run. */
export class Project {
  constructor(readonly folder: string) {}

  /** Resolves to all that the command printed, or fails with it. */
  async run(command: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
    const options = { cwd: this.folder, env: { ...ENVIRONMENT, ...env }, timeout: 540_000 };
    const { stdout, stderr } = await promisify(execFile)(
      command[0],
      command.slice(1),
      options,
    ).catch((error: Error & { stdout: string }) =>
      Promise.reject(new Error(error.message + error.stdout)),
    );
    return stdout + stderr;
  }

  /** Makes it a repository that holds the working tree, committed or not. */
  async copySource(): Promise<void> {
    const filter = (path: string): boolean => path === ROOT || !NOT_SOURCE.includes(basename(path));
    await cp(ROOT, this.folder, { recursive: true, filter });
    const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
    await this.run(['git', 'init']);
    await this.run(['git', 'add', '.']);
    await this.run(['git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-qmCopy']);
  }

  /** Makes it the application in `app`, with the versions of this repository's lock file. */
  async install(type: 'commonjs' | 'module', others: Record<string, string>): Promise<void> {
    const dependencies: Record<string, string> = {};
    for (const name of BASICS) dependencies[name] = await versionOf(name);
    await mkdir(this.folder);
    await cp(join(__dirname, 'app'), this.folder, { recursive: true });
    await cp(join(ROOT, 'package-lock.json'), join(this.folder, 'package-lock.json'));
    const manifest = { private: true, type, dependencies: { ...dependencies, ...others } };
    await writeFile(join(this.folder, 'package.json'), JSON.stringify(manifest));
    await this.run(['npm', 'install']);
  }

  /** Checks the types of these files, strictly, and compiles them into `out`. */
  async compile(...filesAndFlags: string[]): Promise<void> {
    const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
    const flags = '--strict --skipLibCheck --experimentalDecorators --emitDecoratorMetadata';
    const output = ['--target', 'es2023', '--outDir', 'out'];
    await this.run(['node', tsc, ...flags.split(' '), ...output, ...filesAndFlags]);
  }
}

/** The version of a package that is installed in a folder. */
export async function versionOf(name: string, folder = ROOT): Promise<string> {
  const manifest = await readFile(join(folder, 'node_modules', name, 'package.json'), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}
