import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HAS_SERVER } from '../support/database';
import { freePort } from '../support/free-port';
import { Sample } from '../support/sample';
import { ROOT } from '../support/server-process';

const hasPromtool = spawnSync('promtool', ['--version']).status === 0;
const promtool = (...command: string[]) =>
  execFileSync('promtool', command, { cwd: ROOT, encoding: 'utf8' });
const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
const rules = read('docs/alerts.yml');

(hasPromtool ? describe : describe.skip)('the alert rules, by promtool', () => {
  it('are valid', () => {
    expect(promtool('check', 'rules', 'docs/alerts.yml')).toContain('SUCCESS');
  });

  it('are quiet while all is well, and fire when it is not', () => {
    expect(promtool('test', 'rules', 'test/telemetry/alerts.test.yml')).toContain('SUCCESS');
  });
});

it('tests every alert, and says what to do about it', () => {
  const alerts = rules.split('- alert: ').slice(1);
  expect(alerts.length).toBeGreaterThan(0);
  for (const alert of alerts) {
    expect(alert).toMatch(/action: \w/);
    expect(read('test/telemetry/alerts.test.yml')).toContain(`"${alert.split('\n')[0]}"`);
  }
});

(HAS_SERVER ? describe : describe.skip)('the sample', () => {
  it('serves every series that an alert reads, from its start', async () => {
    const port = await freePort();
    const sample = await Sample.start({ env: { METRICS_PORT: String(port) } });
    try {
      const served = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
      const lines = served.split('\n');
      const series = [...rules.matchAll(/(payonce_\w+)(?:\{(.*?)\})?/g)];
      const missing = series.filter(
        ([, name, labels = '']) =>
          !lines.some((line) => line.split(/[{ ]/)[0] === name && line.includes(labels)),
      );
      expect(series.length).toBeGreaterThan(0);
      expect(missing.map(([text]) => text)).toEqual([]);
    } finally {
      await sample.stop();
    }
  });
});
