import type { Type } from '@nestjs/common';
import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { resolve } from 'node:path';
import { IdempotencySetupError } from '../core/errors';
import { MAX_KEY_LENGTH } from '../core/identifier';
import {
  BOOLEAN,
  checkOptions,
  FUNCTION,
  integer,
  type Rule,
  type Rules,
  text,
} from '../core/option-rules';
import {
  LONG_TIME,
  OPERATION_DEFAULTS,
  OPERATION_RULES,
  type OperationOptions,
  type OperationSettings,
  override,
} from '../core/settings';
import type {
  CompleterOptions,
  IdempotencyOptions,
  IdempotentOptions,
  ReaperOptions,
} from './options';

const HOUR_MS = 3_600_000;

const HANDLER_DEFAULTS = {
  ...OPERATION_DEFAULTS,
  required: true,
  header: 'Idempotency-Key',
  minKeyLength: 8,
};

const COMPLETER_DEFAULTS = {
  intervalMs: 1000,
  concurrency: 16,
  minDelayMs: 1000,
  maxDelayMs: HOUR_MS / 12, // Several tries fit into the time for which a provider knows a key.
  parkAfterMs: 48 * HOUR_MS, // A bank transfer can be pending for a day.
};

const REAPER_DEFAULTS = { intervalMs: 60_000, batchSize: 1000 };

const BACKGROUND: Rule = {
  accepts: (value) => typeof value === 'boolean' || (typeof value === 'object' && value !== null),
  expected: 'false, or an object with its options',
};

const HANDLER_RULES: Rules<IdempotentOptions> = {
  ...OPERATION_RULES,
  scope: FUNCTION,
  required: BOOLEAN,
  header: text(/^[\w!#$%&'*+.^`|~-]+$/, 'the name of a header'),
  key: FUNCTION,
  fingerprint: FUNCTION,
};

const MODULE_RULES: Rules<IdempotencyOptions> = {
  ...HANDLER_RULES,
  minKeyLength: integer(1, MAX_KEY_LENGTH),
  maxRunMs: integer(1),
  dataSource: {
    accepts: (value) => typeof value === 'string' || Object.hasOwn(value ?? {}, 'driver'),
    expected: 'a TypeORM DataSource or its name',
  },
  schema: text(/^[^\0$]{1,63}$/, 'the name of a PostgreSQL schema, without a dollar sign'),
  connections: integer(0, 100),
  migrate: BOOLEAN,
  completer: BACKGROUND,
  context: {
    accepts: (value) => {
      const { save, restore } = Object(value) as Record<string, unknown>;
      return value === false || (FUNCTION.accepts(save) && FUNCTION.accepts(restore));
    },
    expected: 'false, or an object with the functions "save" and "restore"',
  },
  service: text(/^[\x20-\x7e]{1,200}$/, '1 to 200 printable ASCII characters'),
  reaper: BACKGROUND,
  classes: {
    accepts: (value) => Array.isArray(value) && value.every(FUNCTION.accepts),
    expected: 'a list of classes',
  },
  encryption: {
    accepts: (value) => Array.isArray(value) && value.length > 0,
    expected: 'a list of at least one key, newest first',
  },
};

const COMPLETER_RULES: Rules<CompleterOptions> = {
  intervalMs: integer(1),
  concurrency: integer(1, 10_000),
  minDelayMs: integer(1),
  maxDelayMs: integer(1),
  parkAfterMs: LONG_TIME,
};

const REAPER_RULES: Rules<ReaperOptions> = {
  intervalMs: integer(1),
  batchSize: integer(1, 100_000),
};

/** How a decorated handler runs, with the defaults filled in. */
export type HandlerSettings = IdempotentOptions &
  typeof HANDLER_DEFAULTS &
  Pick<IdempotencyOptions, 'scope'>;

type BackgroundSettings<Options> = Required<Options> & { enabled: boolean };

/** The module's options, checked, with the defaults filled in. */
export class Settings {
  readonly handler: HandlerSettings;
  readonly maxRunMs: number;
  readonly store: Pick<IdempotencyOptions, 'dataSource' | 'schema'> & {
    connections: number;
    migrate: boolean;
  };
  readonly completer: BackgroundSettings<CompleterOptions>;
  readonly reaper: BackgroundSettings<ReaperOptions>;
  readonly context: IdempotencyOptions['context'];
  readonly service: ServiceNames;
  readonly classes: Type[];
  readonly encryption: (string | Buffer)[];

  constructor(options: IdempotencyOptions | undefined) {
    if (options?.scope === undefined) {
      throw new IdempotencySetupError(
        'IdempotencyModule needs a "scope", or one customer could get the answer meant for another. ' +
          'Say whose key it is: IdempotencyModule.forRoot({ scope: (request) => request.user.accountId }).',
      );
    }
    const {
      context,
      service,
      maxRunMs = HOUR_MS,
      dataSource,
      schema,
      connections = 2,
      migrate = true,
      completer,
      reaper,
      classes = [],
      encryption = [],
      ...handler
    } = checkOptions('IdempotencyModule', options, MODULE_RULES);
    this.handler = override<HandlerSettings>(
      { ...HANDLER_DEFAULTS, scope: handler.scope },
      handler,
    );
    this.maxRunMs = maxRunMs;
    this.store = { dataSource, schema, connections, migrate };
    this.completer = background('completer', completer, COMPLETER_DEFAULTS, COMPLETER_RULES);
    this.reaper = background('reaper', reaper, REAPER_DEFAULTS, REAPER_RULES);
    this.context = context;
    this.service = serviceNames(service, this.completer.enabled);
    this.classes = classes;
    this.encryption = encryption;
  }

  /** The settings of a handler, from its decorators' options, outermost first. */
  forHandler(place: string, ...layers: IdempotentOptions[]): HandlerSettings {
    return layers.reduce<HandlerSettings>(
      (settings, layer) => override(settings, checkOptions(place, layer, HANDLER_RULES)),
      this.handler,
    );
  }

  /** The settings of an operation that no request starts. */
  forOperation(place: string, options: OperationOptions): OperationSettings {
    return override(this.handler, checkOptions(place, options, OPERATION_RULES));
  }
}

function background<Options extends object>(
  name: string,
  given: boolean | Options | undefined,
  defaults: Required<Options>,
  rules: Rules<Options>,
): BackgroundSettings<Options> {
  const options = typeof given === 'object' ? checkOptions(`the ${name}`, given, rules) : {};
  return { ...defaults, ...options, enabled: given !== false };
}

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
function serviceNames(given: string | undefined, hasCompleter: boolean): ServiceNames {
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
