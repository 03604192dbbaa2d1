import type { ExecutionContext, Type } from '@nestjs/common';
import type { DataSource } from 'typeorm';
import type { ContextOptions, OperationOptions } from '../core/settings';

/** Reads something from a request. Annotate `request` with the application's own type. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- only the application knows it
export type RequestReader<T> = (request: any, context: ExecutionContext) => T | Promise<T>;

/** The options of `@Idempotent()`. Handler beats controller beats module. */
export interface IdempotentOptions extends OperationOptions {
  /** Whose key it is, usually the authenticated account. Keys never meet across scopes. */
  scope?: RequestReader<string | number | null | undefined>;
  /** With `false`, a request without a key runs under a random one. Default: `true`. */
  required?: boolean;
  /** The header that carries the key. Default: `Idempotency-Key`. */
  header?: string;
  /** Reads the key from somewhere else, such as the body or the path. */
  key?: RequestReader<string | null | undefined>;
  /** Picks the data that makes two requests the same, in place of query, body and files. */
  fingerprint?: RequestReader<unknown>;
}

/** How abandoned operations are finished. */
export interface CompleterOptions {
  /** How often each instance looks for work. Default: 1,000. */
  intervalMs?: number;
  /** How many operations each instance resumes at once. Default: 16. */
  concurrency?: number;
  /** The wait after the first failed attempt. It doubles with each one. Default: 1,000. */
  minDelayMs?: number;
  /** The longest wait between attempts. Default: 5 minutes. */
  maxDelayMs?: number;
  /** How long an operation may stay open before it is parked. Default: 48 hours. */
  parkAfterMs?: number;
}

/** How expired operations are deleted. */
export interface ReaperOptions {
  /** How often each instance looks for work. Default: 60,000. */
  intervalMs?: number;
  /** How many rows one statement deletes. Default: 1,000. */
  batchSize?: number;
}

/** The options of `IdempotencyModule.forRoot`. */
export interface IdempotencyOptions extends IdempotentOptions {
  /** Whose key it is, usually the authenticated account. Keys never meet across scopes. */
  scope: NonNullable<IdempotentOptions['scope']>;
  /** Shorter keys are refused. The maximum is 255. Default: 8. */
  minKeyLength?: number;
  /** How long an attempt's lease is renewed at most. Default: one hour. */
  maxRunMs?: number;
  /** A TypeORM data source, or its name. Default: the default one. */
  dataSource?: string | DataSource;
  /** The PostgreSQL schema of the library's tables. Default: the data source's. */
  schema?: string;
  /** The size of the library's own pool. 0 shares the application's. Default: 2. */
  connections?: number;
  /** With `false`, the tables are only checked at start-up. Default: `true`. */
  migrate?: boolean;
  /** Finishes abandoned operations. Default: on. */
  completer?: boolean | CompleterOptions;
  /**
   * Carries what a request knows, such as its tenant, into the attempts of the completer. `false`
   * says that `@Resumable` methods need none of it.
   */
  context?: ContextOptions | false;
  /** Tells apart services that share these tables. Default: the name in `package.json`. */
  service?: string;
  /** Deletes expired operations. Default: on. */
  reaper?: boolean | ReaperOptions;
  /** Classes, besides entities, that a phase may return. */
  classes?: Type[];
  /** Keys that encrypt stored content, newest first: 32 bytes each, as buffers or in base64. */
  encryption?: (string | Buffer)[];
}
