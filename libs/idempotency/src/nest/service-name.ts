import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { resolve } from 'node:path';

/** The names under which a service's operations are stored and resumed. */
export interface ServiceNames {
  own: string;
  /** Those whose operations this instance's completer takes. */
  resumes: string[];
}

/**
 * Tells apart the services that share the library's tables. By default a service is its package,
 * and in a Nest monorepo its folder under `apps`. One without a completer counts on another
 * application of its package.
 */
export function serviceNames(given: string | undefined, hasCompleter: boolean): ServiceNames {
  if (given !== undefined) return { own: given, resumes: [given] };
  const script = resolve(process.argv[1] ?? 'main');
  const name = packageName(script);
  const [, app] = /.*[\\/]apps[\\/]([^\\/]+)[\\/]/.exec(script) ?? [];
  const full = app ? `${name}/${app}` : name;
  return { own: hasCompleter ? full : name, resumes: [full, name] };
}

function packageName(script: string): string {
  // A launcher such as pm2 or a test runner is not the application.
  const file = findPackageJSON('.', script.includes('node_modules') ? resolve('main') : script);
  if (!file?.endsWith('package.json')) return '';
  return (JSON.parse(readFileSync(file, 'utf8')) as { name?: string }).name ?? '';
}
