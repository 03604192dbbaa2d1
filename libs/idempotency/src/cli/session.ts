import type { InjectionToken } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { connectTo, TypeOrm } from '../orm/typeorm';
import { Cipher } from '../core/cipher';
import { Database } from '../postgres/database';
import { IdempotencyModule } from '../nest/idempotency.module';
import { Settings } from '../nest/settings';
import { jsonLines, printable } from './text';

const CONNECT_TIMEOUT_MS = 10_000;

/** The exit codes. */
export const EXIT = { done: 0, refused: 1, usage: 2, failed: 3 } as const;

/** The command cannot be carried out as it was given. */
export class UsageError extends Error {}

/** The options that every command takes. */
export interface GlobalOptions {
  schema?: string;
  json?: boolean;
}

/** One run of the command line: its connection, which opens when it is needed, and its output. */
export class Session {
  exitCode: number = EXIT.done;
  private dataSource?: TypeOrm['dataSource'];

  constructor(readonly options: () => GlobalOptions) {}

  /** The option `--schema`, checked as the module checks its own. */
  get schema(): string | undefined {
    try {
      return new Settings({ scope: noScope, schema: this.options().schema }).store.schema;
    } catch (error) {
      throw new UsageError(messageOf(error));
    }
  }

  /** The database, whatever the state of its tables. */
  async database(): Promise<Database> {
    const { schema } = this;
    return Database.open(new TypeOrm(await this.connect()), { schema, connections: 0 });
  }

  /** One of the module's providers. No background service runs, and no table is changed. */
  async get<T>(provider: InjectionToken<T>): Promise<T> {
    const module = IdempotencyModule.forRoot({
      scope: noScope,
      encryption: encryptionKeys(),
      schema: this.schema,
      dataSource: await this.connect(),
      connections: 0,
      migrate: false,
      completer: false,
      reaper: false,
    });
    const options = { logger: false as const, abortOnError: false };
    return (await NestFactory.createApplicationContext(module, options)).get(provider);
  }

  /** Prints `data` for a script, or else `lines` for a person. */
  print(data: unknown, lines: string[]): void {
    const output = this.options().json ? jsonLines(data) : lines;
    process.stdout.write(`${output.map(printable).join('\n')}\n`);
  }

  async close(): Promise<void> {
    await this.dataSource?.destroy();
  }

  private async connect(): Promise<TypeOrm['dataSource']> {
    const url = process.env.DATABASE_URL ?? '';
    if (!/^postgres(ql)?:\/\//.test(url)) {
      throw new UsageError('Set DATABASE_URL to a URL such as postgres://user:password@host/name.');
    }
    try {
      return (this.dataSource ??= await connectTo(url, CONNECT_TIMEOUT_MS));
    } catch (cause) {
      throw new Error(`Cannot connect to DATABASE_URL: ${messageOf(cause)}`, { cause });
    }
  }
}

/** A name with several addresses fails with one error for each, and no message of its own. */
export function messageOf(error: unknown): string {
  const { message, errors } = error as Partial<AggregateError>;
  return message || (errors?.map(messageOf).join('; ') ?? String(error));
}

/** The command line takes no requests. */
function noScope(): undefined {
  return undefined;
}

function encryptionKeys(): string[] | undefined {
  const keys = process.env.PAYONCE_ENCRYPTION_KEYS?.match(/[^\s,]+/g) ?? undefined;
  try {
    new Cipher(keys ?? []);
    return keys;
  } catch {
    throw new UsageError('PAYONCE_ENCRYPTION_KEYS must list keys of 32 bytes each, in base64.');
  }
}
