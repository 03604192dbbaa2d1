import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/server-process';

it('prints what the example in the manual says', () => {
  const manual = readFileSync(join(ROOT, 'docs/reconciliation.md'), 'utf8');
  const [, example] = /```js\n([^]*?)```/.exec(manual)!;
  const [, promised] = /\/\/ (.*)/.exec(example)!;
  const options = {
    cwd: ROOT,
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0' },
  } as const;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', example], options);
  expect(printed.trim()).toBe(promised);
});
