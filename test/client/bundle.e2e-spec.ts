import { build } from 'esbuild';
import { gzipSync } from 'node:zlib';
import { ROOT } from '../support/server-process';

it('bundles payonce/client for a browser, without a dependency, in under 3 KB gzipped', async () => {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['dist/libs/client/src/index.js'],
    platform: 'browser',
    format: 'esm',
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  const foreign = Object.keys(metafile.inputs).filter((file) => !file.includes('libs/client/'));
  expect(foreign).toEqual([]);
  expect(outputFiles[0].text).toContain('Idempotency-Key');
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(3000);
});
