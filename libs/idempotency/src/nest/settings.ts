import type { Type } from '@nestjs/common';
import { IdempotencySetupError } from '../core/errors';
import {
  BOOLEAN,
  checkOptions,
  FUNCTION,
  integer,
  type Rule,
  type Rules,
  text,
} from '../core/option-rules';
import type {
  CompleterOptions,
  IdempotencyOptions,
  IdempotentOptions,
  OperationOptions,
  ReaperOptions,
} from './options';

const HOUR_MS = 3_600_000;
const CENTURY_MS = 100 * 365 * 24 * HOUR_MS;

/** The longest key, and the longest scope. */
export const MAX_KEY_LENGTH = 255;

const OPERATION_DEFAULTS = {
  leaseMs: 30_000,
  retentionMs: 72 * HOUR_MS, // Outlasts a weekend, and a client's 48-hour horizon.
  waitMs: 0,
  transactional: false,
  maxAnswerBytes: 4 * 1024 * 1024,
};

const HANDLER_DEFAULTS = { ...OPERATION_DEFAULTS, required: true, header: 'Idempotency-Key' };

const COMPLETER_DEFAULTS = {
  intervalMs: 1000,
  concurrency: 16,
  minDelayMs: 1000,
  maxDelayMs: HOUR_MS,
  parkAfterMs: 48 * HOUR_MS, // A bank transfer can be pending for a day.
};

const REAPER_DEFAULTS = { intervalMs: 60_000, batchSize: 1000 };

/** The option is an isolation level. */
export const ISOLATION = text(
  /^(READ UNCOMMITTED|READ COMMITTED|REPEATABLE READ|SERIALIZABLE)$/,
  `'READ COMMITTED', 'REPEATABLE READ' or 'SERIALIZABLE'`,
);

/** The option is a time that the database counts, so it may exceed a timer's. */
export const LONG_TIME = integer(1, CENTURY_MS);

const SERVICE: Rule = {
  accepts: (value) => typeof value === 'boolean' || (typeof value === 'object' && value !== null),
  expected: 'false, or an object with its options',
};

const OPERATION_RULES: Rules<OperationOptions> = {
  leaseMs: integer(1),
  retentionMs: LONG_TIME,
  waitMs: integer(0),
  saveIf: FUNCTION,
  transactional: BOOLEAN,
  isolation: ISOLATION,
  maxAnswerBytes: integer(1, 128 * 1024 * 1024),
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
  completer: SERVICE,
  reaper: SERVICE,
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

/** How an operation runs, with the defaults filled in. */
export type OperationSettings = OperationOptions & typeof OPERATION_DEFAULTS;

/** How a decorated handler runs, with the defaults filled in. */
export type HandlerSettings = IdempotentOptions &
  typeof HANDLER_DEFAULTS &
  Pick<IdempotencyOptions, 'scope'>;

type ServiceSettings<Options> = Required<Options> & { enabled: boolean };

/** The module's options, checked, with the defaults filled in. */
export class Settings {
  readonly handler: HandlerSettings;
  readonly minKeyLength: number;
  readonly maxRunMs: number;
  readonly store: Pick<IdempotencyOptions, 'dataSource' | 'schema'> & {
    connections: number;
    migrate: boolean;
  };
  readonly completer: ServiceSettings<CompleterOptions>;
  readonly reaper: ServiceSettings<ReaperOptions>;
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
      minKeyLength = 8,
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
    this.handler = { ...HANDLER_DEFAULTS, ...handler };
    this.minKeyLength = minKeyLength;
    this.maxRunMs = maxRunMs;
    this.store = { dataSource, schema, connections, migrate };
    this.completer = service('completer', completer, COMPLETER_DEFAULTS, COMPLETER_RULES);
    this.reaper = service('reaper', reaper, REAPER_DEFAULTS, REAPER_RULES);
    this.classes = classes;
    this.encryption = encryption;
  }

  /** The settings of a handler, from its decorators' options, outermost first. */
  forHandler(place: string, ...layers: IdempotentOptions[]): HandlerSettings {
    return layers.reduce<HandlerSettings>(
      (settings, layer) => ({ ...settings, ...checkOptions(place, layer, HANDLER_RULES) }),
      this.handler,
    );
  }

  /** The settings of an operation that no request starts. */
  forOperation(place: string, options: OperationOptions): OperationSettings {
    return { ...this.handler, ...checkOptions(place, options, OPERATION_RULES) };
  }
}

function service<Options extends object>(
  name: string,
  given: boolean | Options | undefined,
  defaults: Required<Options>,
  rules: Rules<Options>,
): ServiceSettings<Options> {
  const options = typeof given === 'object' ? checkOptions(`the ${name}`, given, rules) : {};
  return { ...defaults, ...options, enabled: given !== false };
}
