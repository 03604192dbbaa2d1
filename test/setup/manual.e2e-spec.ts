import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Settings } from '../../libs/idempotency/src/nest/settings';
import { ROOT } from '../support/server-process';

const scope = () => 'account';
const rows = readFileSync(join(ROOT, 'docs/options.md'), 'utf8').matchAll(
  /^\| `([\w.]+)` +\| (.+?) +\|.+\|$/gm,
);
const documented = new Map([...rows].map(([, name, byDefault]) => [name, byDefault]));

/** The names that the refusal of an unknown option lists. */
function namesFor(options: object): string[] {
  try {
    new Settings({ scope, ...options });
  } catch (error) {
    return /It takes: (.*)\./.exec((error as Error).message)![1].split(', ');
  }
  throw new Error('An unknown option was accepted.');
}

describe('docs/options.md', () => {
  it('lists every option, and no other', () => {
    const ofServices = ['completer', 'reaper'].flatMap((service) =>
      namesFor({ [service]: { unknown: 1 } }).map((name) => `${service}.${name}`),
    );
    const names = [...namesFor({ unknown: 1 }), ...ofServices];
    expect([...documented.keys()].sort()).toEqual(names.sort());
  });

  it('gives the defaults that the module has', () => {
    const settings = new Settings({ scope });
    const defaults = { ...settings, ...settings.handler, ...settings.store };
    const literals = [...documented].filter(([, byDefault]) => byDefault.startsWith('`'));
    expect(literals.length).toBeGreaterThan(15);
    for (const [name, literal] of literals) {
      expect(defaults).toHaveProperty(
        name,
        JSON.parse(literal.replace(/[`_]/g, '').replace(/'/g, '"')),
      );
    }
  });
});
