import { globSync, mkdtempSync, readFileSync } from 'node:fs';
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { post } from '../support/app';
import { createDatabase, HAS_SERVER } from '../support/database';
import { installed } from '../support/installed';
import { ROOT, ServerProcess } from '../support/server-process';
import { Project, versionOf } from './project';

jest.setTimeout(600_000);

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

(installed('git') ? describe : describe.skip)('the package', () => {
  let temporary: string;
  let source: Project;
  const project = (name: string) => new Project(join(temporary, name));

  beforeAll(async () => {
    temporary = mkdtempSync(join(tmpdir(), 'payonce-package-'));
    source = project('source');
    await source.copySource();
  });
  afterAll(() => rm(temporary, { recursive: true }));

  const filesIn = (folder: string) =>
    globSync('**/*', { cwd: folder, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name).slice(folder.length + 1));
  const packageOf = (app: Project) => join(app.folder, 'node_modules/payonce');

  function behavesAsInstalled(app: () => Project) {
    it('replays a request', async () => {
      const database = HAS_SERVER ? await createDatabase() : undefined;
      const server = await ServerProcess.start(join(app().folder, 'out/main'), {
        DATABASE_URL: database?.url,
      });
      const send = async () => {
        const response = await post(`${server.url}/payments`, 'order-1001', { reference: 'a' });
        return [response.headers.get('idempotent-replayed'), await response.json()];
      };
      try {
        expect(await send()).toEqual([null, { id: 1, reference: 'a' }]);
        expect(await send()).toEqual(['true', { id: 1, reference: 'a' }]);
      } finally {
        await server.kill();
        await database?.close();
      }
    });

    it('holds the compiled libraries with their types, its papers, and nothing else', () => {
      const compiled = globSync('libs/**/*.ts', { cwd: source.folder })
        .filter((file) => !file.endsWith('.spec.ts'))
        .flatMap((file) => ['.js', '.d.ts'].map((type) => `dist/${file.slice(0, -3)}${type}`));
      const papers = globSync('{README.md,CHANGELOG.md}', { cwd: source.folder });
      const expected = [...compiled, ...papers, 'LICENSE', 'package.json'];
      expect(filesIn(packageOf(app())).sort()).toEqual(expected.sort());
    });

    it('has a command line', async () => {
      const sql = await app().run(['npx', '--no', '--', 'payonce', 'migrate', '--print']);
      expect(sql).toContain('CREATE TABLE "public".idempotency_keys');
    });
  }

  describe('from its tarball, in a CommonJS application on TypeORM 0.3', () => {
    let app: Project;
    beforeAll(async () => {
      await symlink(join(ROOT, 'node_modules'), join(source.folder, 'node_modules'));
      // What a build for development leaves behind.
      await mkdir(join(source.folder, 'dist/libs'), { recursive: true });
      for (const file of ['libs/index.js.map', 'libs/renamed.js', 'build.tsbuildinfo']) {
        await writeFile(join(source.folder, 'dist', file), '{}');
      }
      await source.run(['npm', 'pack']);
      app = project('commonjs');
      await app.install('commonjs', {
        payonce: join(source.folder, `payonce-${manifest.version}.tgz`),
        typeorm: await versionOf('typeorm-0.3'),
        jest: await versionOf('jest'),
        '@types/jest': await versionOf('@types/jest'),
      });
      // This older resolution ignores "exports".
      await app.compile('main.ts', 'payments.test.ts', '--module', 'commonjs');
    });
    const runJest = (env) =>
      app.run(['npx', '--no', '--', 'jest', '--rootDir=out', '--cacheDirectory=cache'], env);

    behavesAsInstalled(() => app);

    it('brings no second TypeORM, and no optional package', async () => {
      const found = globSync('**/node_modules/{typeorm,graphql,@nestjs/microservices}', {
        cwd: app.folder,
      });
      expect(found).toEqual(['node_modules/typeorm']);
      expect(await versionOf('typeorm', app.folder)).toMatch(/^0\.3\./);
    });

    it('declares every package that its code and its types import', () => {
      const folder = packageOf(app);
      const imported = filesIn(folder)
        .filter((file) => file.startsWith('dist'))
        .map((file) => readFileSync(join(folder, file), 'utf8'))
        .flatMap((code) => [
          ...code.matchAll(/(?:require\(|import\(|} from )["']((?:@[\w-]+\/)?\w[\w:-]*)/g),
        ])
        .map(([, name]) => name)
        .filter((name) => !isBuiltin(name));
      const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
      expect(declared).toEqual(expect.arrayContaining([...new Set(imported)]));
      expect(imported).toEqual(expect.arrayContaining(Object.keys(manifest.dependencies)));
    });

    (HAS_SERVER ? it : it.skip)('works in a jest without any configuration', async () => {
      const database = await createDatabase();
      const output = await runJest({ DATABASE_URL: database.url }).finally(() => database.close());
      expect(output).toMatch(/Tests:.*1 passed/);
    });

    it('works in jest on the embedded database', async () => {
      const output = await runJest({ DATABASE_URL: '', NODE_OPTIONS: '--experimental-vm-modules' });
      expect(output).toMatch(/Tests:.*1 passed/);
    });
  });

  describe('from a git URL, in an ES module application on TypeORM 1', () => {
    let app: Project;
    beforeAll(async () => {
      app = project('module');
      await app.install('module', { payonce: `git+${pathToFileURL(source.folder)}` });
      await app.compile('main.ts', '--module', 'nodenext');
    });

    behavesAsInstalled(() => app);

    it('gives import every name that require has', async () => {
      const program = `
        for (const name of ['payonce', 'payonce/client', 'payonce/testing']) {
          const all = await import(name);
          console.log(Object.keys(all.default).filter((key) => !(key in all)));
        }`;
      expect(await app.run(['node', '--input-type=module', '-e', program])).toBe('[]\n[]\n[]\n');
    });
  });
});
