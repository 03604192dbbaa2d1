import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ROOT } from '../support/server-process';

const SRC = 'libs/idempotency/src';
const uses = (from: string, how = 'import') => `${how} { A } from '${from}';\nexport type B = A;`;
const usesType = (from: string) => uses(from, 'import type');

const ALLOWED = {
  [`${SRC}/index.ts`]: 'export class A {}',
  [`${SRC}/core/a.ts`]: uses('node:crypto'),
  [`${SRC}/core/a.spec.ts`]: uses('@nestjs/common'),
  [`${SRC}/orm/a.ts`]: uses('typeorm'),
  [`${SRC}/nest/a.ts`]: usesType('typeorm'),
  [`${SRC}/inbox/a.ts`]: usesType('@nestjs/typeorm'),
  [`${SRC}/postgres/a.ts`]: uses('../core/a'),
  'apps/shop/a.ts': uses('typeorm'),
};

/** Runs `npm run lint:imports` on a project that has these files and this one's configuration. */
function lint(files: Record<string, string>) {
  const project = mkdtempSync(join(tmpdir(), 'payonce-imports-'));
  try {
    for (const file of ['package.json', 'tsconfig.json', '.dependency-cruiser.mjs']) {
      cpSync(join(ROOT, file), join(project, file));
    }
    symlinkSync(join(ROOT, 'node_modules'), join(project, 'node_modules'));
    for (const [file, source] of Object.entries(files)) {
      mkdirSync(dirname(join(project, file)), { recursive: true });
      writeFileSync(join(project, file), source);
    }
    return spawnSync('npm', ['run', 'lint:imports'], { cwd: project, encoding: 'utf8' });
  } finally {
    rmSync(project, { recursive: true });
  }
}

it('passes the imports that the layers allow', () => {
  expect(lint(ALLOWED)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('no dependency violations'),
  });
});

describe('fails on', () => {
  const PLANTED = [
    ['no-circle', `${SRC}/outbox/circle.ts`, uses('./values')],
    ['no-circle', 'apps/shop/circle.ts', usesType('./types')],
    ['core-knows-no-framework', `${SRC}/core/nest.ts`, usesType('@nestjs/common')],
    ['core-knows-no-framework', `${SRC}/core/pg.ts`, usesType('pg')],
    ['core-knows-no-framework', `${SRC}/core/rxjs.ts`, `require('rxjs/operators');`],
    ['core-knows-no-framework', `${SRC}/core/orm.ts`, `type A = import('typeorm').DataSource;`],
    ['core-knows-no-other-folder', `${SRC}/core/sql.ts`, usesType('../postgres/a')],
    ['core-knows-no-other-folder', `${SRC}/core/self.ts`, uses('payonce')],
    ['typeorm-only-in-orm', `${SRC}/postgres/orm.ts`, usesType('typeorm')],
    ['typeorm-only-as-types', `${SRC}/nest/orm.ts`, uses('@nestjs/typeorm')],
    ['typeorm-only-as-types', `${SRC}/nest/both.ts`, `${usesType('typeorm')}require('typeorm');`],
    ['typeorm-only-public-types', `${SRC}/inbox/deep.ts`, usesType('typeorm/driver/Query')],
    ['no-unresolved', `${SRC}/cli/lost.ts`, uses('./gone')],
  ];
  let result: ReturnType<typeof lint>;
  beforeAll(() => {
    result = lint({
      ...ALLOWED,
      [`${SRC}/outbox/values.ts`]: uses('./circle'),
      'apps/shop/types.ts': usesType('./circle'),
      ...Object.fromEntries(PLANTED.map(([, file, source]) => [file, source])),
    });
  });

  it.each(PLANTED)('%s, planted in %s', (rule, file) => {
    expect(result.status).not.toBe(0);
    expect(result.stdout).toContain(`error ${rule}: ${file}`);
  });
});
