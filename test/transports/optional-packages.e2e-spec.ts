import { execFileSync } from 'node:child_process';
import { ROOT } from '../support/server-process';

it('loads neither GraphQL nor microservices with the library', () => {
  const program = `
    require('@nestjs/core');
    const before = new Set(Object.keys(require.cache));
    require('./dist/libs/idempotency/src');
    console.log(Object.keys(require.cache).filter((file) => !before.has(file)).join('\\n'));`;
  const loaded = execFileSync(process.execPath, ['-e', program], { cwd: ROOT, encoding: 'utf8' });
  expect(loaded).toContain('message-transport.js');
  expect(loaded).not.toMatch(/node_modules\/(graphql|@nestjs\/(graphql|microservices))\//);
});
