import { type INestApplication, Injectable } from '@nestjs/common';
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { Idempotency, Phases, Resumable, type RunOptions } from 'payonce';
import type { DataSource } from 'typeorm';
import { type AppSetup, startApp, type TestApp } from '../support/app';
import { createDatabase, type TestDatabase } from '../support/database';

/** The scope of a rig's operations, which is also that of requests without an account. */
export const SCOPE = 'account';

/** Runs a function as a bystander would, whatever attempt or transaction calls it. */
export const asBystander = AsyncLocalStorage.snapshot();

/** For a background service that a test runs by hand, with `runOnce`. */
export const BY_HAND = { intervalMs: 86_400_000 };

/** An operation's row. */
export interface OperationRow {
  state: string;
  attempts: number;
  entry: string | null;
  arguments: Buffer | null;
  answer: Buffer | null;
  last_error: string | null;
  /** How long it is until the completer may take it. */
  resume_in_ms: number | null;
}

/** What a call was refused with: the library's `code`, if any, and every message behind it. */
export interface Failure {
  code?: string;
  reason: string;
}

/** An entry whose body each test writes for itself. */
@Injectable()
class Scripts {
  readonly byKey = new Map<string, () => unknown>();

  @Resumable('script')
  play(key: string): unknown {
    return this.byKey.get(key)!();
  }
}

/** An application whose operations a test writes as functions, and a table for their effects. */
export class Rig {
  app!: TestApp;
  database!: TestDatabase;
  /** What the methods use unless they are given another key. Each test gets a new one. */
  key: string = randomUUID();

  /** Starts it, with the completer and the reaper left to the test. */
  async start(database: TestDatabase, setup: Partial<AppSetup> = {}): Promise<this> {
    this.database = database;
    this.app = await startApp({
      ...setup,
      database,
      idempotency: { completer: false, reaper: false, ...setup.idempotency },
      providers: [Scripts, ...(setup.providers ?? [])],
    });
    await this.dataSource.query(
      'CREATE TABLE IF NOT EXISTS effects (id serial, key text, what text)',
    );
    return this;
  }

  get: INestApplication['get'] = (token: string) => this.app.nest.get(token);

  get phases(): Phases {
    return this.get(Phases);
  }

  get dataSource(): DataSource {
    return this.app.dataSource;
  }

  /** One attempt of the operation. */
  run<T>(work: () => T | Promise<T>, options: Partial<RunOptions> = {}): Promise<T> {
    const operation = { scope: SCOPE, key: this.key, fingerprint: null, ...options };
    return this.get(Idempotency).run(operation, work);
  }

  /** The same inside a `@Resumable` method, so that the completer can run `work` too. */
  runResumable(work: () => unknown, options: Partial<RunOptions> = {}): Promise<unknown> {
    const key = options.key ?? this.key;
    this.teach(work, key);
    return this.run(() => this.get(Scripts).play(key), options);
  }

  /** Tells this instance's completer what the operation's `@Resumable` method does. */
  teach(work: () => unknown, key = this.key): void {
    this.get(Scripts).byKey.set(key, work);
  }

  /** Runs an attempt that fails after `work`, and so leaves its records for the next. */
  async interrupt(work: () => unknown, options: Partial<RunOptions> = {}): Promise<void> {
    const interrupted = async (): Promise<never> => {
      await work();
      throw new Error('Interrupted');
    };
    expect((await failureOf(this.run(interrupted, options))).reason).toContain('Interrupted');
  }

  /** Leaves an effect through the data source, as a service that knows no phases would. */
  async write(what: string, key = this.key): Promise<string> {
    await this.dataSource.query('INSERT INTO effects (key, what) VALUES ($1, $2)', [key, what]);
    return what;
  }

  /** A transaction phase whose effect and result are its name. */
  step(name: string, key = this.key): Promise<string> {
    return this.phases.transaction(name, () => this.write(name, key));
  }

  effects(key = this.key): Promise<string[]> {
    return this.column('SELECT what AS value FROM effects WHERE key = $1 ORDER BY id', key);
  }

  /** The phase records, as `name kind`. */
  records(key = this.key): Promise<string[]> {
    return this.column(
      `SELECT name || ' ' || kind AS value FROM idempotency_phases
       WHERE key = $1 ORDER BY attempt, recorded_at, kind`,
      key,
    );
  }

  async operation(key = this.key): Promise<OperationRow | undefined> {
    const [row] = await this.dataSource.query<OperationRow[]>(
      `SELECT *, extract(epoch FROM resume_at - now())::float8 * 1000 AS resume_in_ms
       FROM idempotency_keys WHERE key = $1`,
      [key],
    );
    return row;
  }

  /** Lets time pass for one operation, by moving its stored times into the past. */
  async age(ms: number, key = this.key): Promise<void> {
    const back = (...columns: string[]): string =>
      columns.map((column) => `${column} = ${column} - $2 * interval '1 ms'`).join(', ');
    await this.tamper(
      `WITH marks AS (
        UPDATE idempotency_marks SET ${back('marked_at')} WHERE key = $1
      ), phases AS (
        UPDATE idempotency_phases SET ${back('recorded_at')} WHERE key = $1
      ), renewals AS (
        UPDATE idempotency_renewals SET ${back('lease_until')}
        WHERE owner IN (SELECT owner FROM idempotency_keys WHERE key = $1)
      )
      UPDATE idempotency_keys
      SET ${back('created_at', 'expires_at', 'lease_until', 'open_since', 'resume_at')}
      WHERE key = $1`,
      [key, ms],
    );
  }

  /** Does to the running attempt what a takeover by an instance that then fails would. */
  async steal(key = this.key): Promise<void> {
    await this.tamper(
      `UPDATE idempotency_keys SET owner = gen_random_uuid(), attempts = attempts + 1,
        lease_until = NULL WHERE key = $1`,
      [key],
    );
  }

  private tamper(text: string, values: unknown[]): Promise<unknown> {
    return asBystander(() => this.dataSource.query(text, values));
  }

  private async column(text: string, key: string): Promise<string[]> {
    const rows = await this.dataSource.query<{ value: string }[]>(text, [key]);
    return rows.map(({ value }) => value);
  }
}

/** A rig on a database of its own, for the tests of the enclosing `describe` or file. */
export function useRig(setup?: Partial<AppSetup>): Rig {
  const rig = new Rig();
  beforeAll(async () => rig.start(await createDatabase(), setup));
  beforeEach(() => void (rig.key = randomUUID()));
  afterAll(async () => {
    await rig.app.close();
    await rig.database.close();
  });
  return rig;
}

/** Waits for a promise that must reject. */
export async function failureOf(promise: Promise<unknown>): Promise<Failure> {
  const reasonOf = ({ message, cause }: Error): string =>
    cause ? `${message} ${reasonOf(cause as Error)}` : message;
  return promise.then(
    (value) => Promise.reject(new Error(`It resolved to ${String(value)}.`)),
    (error: Error & { code?: string }) => ({ code: error.code, reason: reasonOf(error) }),
  );
}
