// Every reach into a private part of `pg`. `pg-internals.spec.ts` names the part that has changed.

import { AsyncResource } from 'node:async_hooks';
import {
  Client,
  type ClientBase,
  type Connection,
  type FieldDef,
  Pool,
  type PoolClient,
  Query,
  type QueryConfig,
  type Submittable,
  types,
} from 'pg';
import type { Parameter } from './parameters';
import { noteFailedConnection } from './sql-errors';

/** One SQL command of the library's, and its parameters. */
export interface Statement {
  text: string;
  values?: Parameter[];
  /** It returns no rows, so PostgreSQL need not describe them. */
  isCommand?: boolean;
}

/** What a statement returned. */
export interface Result<Row = unknown> {
  /** PostgreSQL's tag, such as `COMMIT` or `DELETE 3`. */
  command: string;
  rows: Row[];
}

/** What the application has passed to `query`. */
export interface AppQuery {
  config: string | QueryConfig | Submittable;
  values?: unknown[];
  /** Nothing for a statement that was prepared earlier, and is now run by its name. */
  text: string | undefined;
}

/** Takes the place of `Pool.connect` and `Client.query` wherever it returns something. */
export interface Interceptor {
  connect(pool: Pool): PoolClient | undefined;
  query(client: ClientBase, query: AppQuery): Promise<unknown> | undefined;
}

type Callback = (error?: Error | null, ...results: unknown[]) => void;
type Method = (this: unknown, ...values: unknown[]) => unknown;

/** On an intercepted prototype: the method that was there before. */
const ORIGINAL = Symbol('original');

/**
 * pg has no hook before a statement, so this wraps the two methods on their prototypes. That also
 * covers the pools that an application makes later, such as one for each tenant.
 */
export function intercept(pool: Pool, interceptor: Interceptor): void {
  // The pool's own classes too, in case the application has a second copy of pg.
  for (const type of [Pool, pool.constructor]) {
    wrap(type, 'connect', (original) => interceptConnect(original, interceptor));
  }
  for (const type of [Client, (pool as unknown as { Client: typeof Client }).Client]) {
    wrap(type, 'query', (original) => interceptQuery(original, interceptor));
  }
}

function wrap(type: object, name: string, wrapper: (original: Method) => Method): void {
  const { prototype } = type as { prototype: Record<string | symbol, Method> };
  if (ORIGINAL in prototype) return;
  prototype[ORIGINAL] = prototype[name];
  prototype[name] = wrapper(prototype[name]);
}

function interceptConnect(original: Method, interceptor: Interceptor): Method {
  return function (given) {
    const callback = given as Callback | undefined;
    const client = interceptor.connect(this as Pool);
    if (client) {
      if (!callback) return Promise.resolve(client);
      return process.nextTick(callback, undefined, client, () => client.release());
    }
    if (!callback) {
      return (original.call(this) as Promise<unknown>).catch((error: unknown) => {
        noteFailedConnection(error);
        throw error;
      });
    }
    const bound = inCallersContext(callback);
    return original.call(this, (error: Error | undefined, ...results: unknown[]) => {
      noteFailedConnection(error);
      bound(error, ...results);
    });
  };
}

function interceptQuery(original: Method, interceptor: Interceptor): Method {
  return function (config, values, callback) {
    if (config == null || config instanceof Exchange) return original.call(this, config);
    const done = interceptor.query(this as ClientBase, queryOf(config, values));
    return done
      ? deliver(done, config, values, callback)
      : original.call(this, config, bindIfCallback(values), bindIfCallback(callback));
  };
}

/** pg calls back in the context of whoever freed or opened the connection: another request's. */
function inCallersContext(callback: Callback): Callback {
  const resource = new AsyncResource('payonce');
  return (...values) => resource.runInAsyncScope(callback, undefined, ...values);
}

function bindIfCallback(value: unknown): unknown {
  return typeof value === 'function' ? inCallersContext(value as Callback) : value;
}

/** Reads the first two arguments of `query`. */
export function queryOf(given: unknown, values: unknown): AppQuery {
  const config = given as string | (QueryConfig & { callback?: unknown; cursor?: QueryConfig });
  const list = Array.isArray(values) ? values : undefined;
  if (typeof config === 'string') return { config, values: list, text: config };
  const hasCallback = config.callback && !isStream(config);
  return {
    config: hasCallback ? ({ ...config, callback: undefined } as QueryConfig) : config,
    values: list,
    text: config.text ?? config.cursor?.text,
  };
}

/** Hands a result over as `query` would for these arguments: by promise, callback or stream. */
export function deliver(done: Promise<unknown>, ...given: unknown[]): unknown {
  const config = given[0] as { callback?: Callback; handleError: (...values: unknown[]) => void };
  const callback = (given.find((value) => typeof value === 'function') ?? config.callback) as
    Callback | undefined;
  if (isStream(config)) {
    if (callback) config.callback ??= callback;
    done.catch((error: unknown) => config.handleError(error));
    return config;
  }
  if (!callback) return done;
  return void done.then((result) => callback(null, result), callback);
}

/** Whether it is a cursor, a stream or the like, which drives the connection itself. */
export function isStream(config: unknown): boolean {
  return typeof (config as Partial<Submittable>).submit === 'function';
}

/** Runs the application's query as if nothing intercepted it. A stream resolves once it is queued. */
export function sendAlone(client: ClientBase, { config, values }: AppQuery): Promise<unknown> {
  const result = (client as unknown as Record<symbol, Method>)[ORIGINAL].call(
    client,
    config,
    values,
  );
  return isStream(config) ? Promise.resolve() : (result as Promise<unknown>);
}

/** Takes a real connection from a pool, whatever transaction the caller is in. */
export function connectDirectly(
  pool: Pool,
  callback: (error: Error | undefined, client: PoolClient) => void,
): void {
  const methods = pool as unknown as Record<string | symbol, Method>;
  (methods[ORIGINAL] ?? methods.connect).call(pool, callback);
}

/** Whether a query can travel with statements of the library's. A script needs the simple protocol. */
export function canShareRoundTrip({ config, values, text }: AppQuery): boolean {
  if (text === undefined || isStream(config) || (config as { rows?: number }).rows) return false;
  return !!(values ?? (config as QueryConfig).values)?.length || !/;\s*\S/.test(text);
}

/**
 * Sends several statements in one round trip, and resolves to a result for each. After an error
 * PostgreSQL skips the rest. Nothing is named, so nothing outlives the transaction.
 */
export function send(client: ClientBase, statements: Statement[]): Promise<Result[]> {
  return new Promise((resolve, reject) => {
    const text = statements.map(({ text }) => text).join('; '); // For tracers.
    const exchange = new Exchange({ text }, statements, undefined, (error) =>
      error ? reject(error) : resolve(exchange.results),
    );
    client.query(exchange);
  });
}

/**
 * The same with a query of the application's in between. With no Sync message between them, they
 * are one transaction even without a `BEGIN`.
 */
export function sendAround(
  client: ClientBase,
  before: Statement[],
  { config, values, text }: AppQuery,
  after: Statement[],
): Promise<[result: unknown, others: Result[]]> {
  const options: Partial<QueryConfig> = typeof config === 'string' ? {} : (config as QueryConfig);
  const query = { ...options, text, values: values ?? options.values };
  return new Promise((resolve, reject) => {
    const exchange = new Exchange(
      { ...query, queryMode: 'extended' },
      before,
      after,
      (error, result) => (error ? reject(error) : resolve([result, exchange.results])),
    );
    client.query(
      Object.assign(exchange, { query_timeout: Reflect.get(query, 'query_timeout') as unknown }),
    );
  });
}

/** Whether the client is still at work on a statement, even one that has already failed. */
export function isBusy(client: ClientBase): boolean {
  return !(client as unknown as { readyForQuery: boolean }).readyForQuery;
}

/** In pipeline mode `end` waits for the running statement, which may hold locks and never end. */
export function cutIfBusy(client: ClientBase): void {
  if (isBusy(client)) (client as Partial<Client>).connection?.stream.destroy();
}

/** Idle, in a transaction, or in one that has failed. */
export type TransactionStatus = 'I' | 'T' | 'E';

/** Calls back at the end of each round trip, with the tag of its last command. False for pg-native. */
export function onRoundTrip(
  client: ClientBase,
  listener: (status: TransactionStatus, command: string) => void,
): boolean {
  const { connection } = client as Partial<Client>;
  let command = '';
  connection?.on('commandComplete', ({ text }: { text: string }) => (command = text));
  connection?.prependListener('readyForQuery', ({ status }: { status: TransactionStatus }) => {
    listener(status, command);
    command = '';
  });
  return connection !== undefined;
}

/** A pool with the settings of another, and a size of its own. */
export function clonePool(pool: Pool, max: number, connectionTimeoutMillis: number): Pool {
  const PoolClass = pool.constructor as new (options: object) => Pool;
  // pg hides the password from enumeration.
  const { password } = pool.options;
  return new PoolClass({ ...pool.options, password, max, min: 0, connectionTimeoutMillis });
}

const { BOOL, BYTEA, FLOAT8, INT2, INT4, INT8, JSONB, NUMERIC, TIMESTAMPTZ } = types.builtins;

// Our own, because applications replace pg's global parsers for numbers and dates.
const PARSERS: Record<number, ((text: string) => unknown) | undefined> = {
  [BOOL]: (text) => text === 't',
  [BYTEA]: types.getTypeParser(BYTEA) as (text: string) => Buffer,
  [INT2]: Number,
  [INT4]: Number,
  [INT8]: Number,
  [FLOAT8]: Number,
  [NUMERIC]: Number,
  [JSONB]: JSON.parse,
  [TIMESTAMPTZ]: (text) => new Date(text),
};

/** The methods of pg's own query that its types leave out. */
const DriverQuery = Query as unknown as new (
  config: object,
  callback: Callback,
) => Submittable & {
  name?: string;
  prepare(connection: Connection): void;
  _getRows(connection: Connection): void;
  handleRowDescription(message: object): void;
  handleDataRow(message: object): void;
  handleCommandComplete(message: object): void;
  handleEmptyQuery(): void;
};

/**
 * One round trip: statements of the library's and, if `after` is given, a query of the application's
 * between the two lists. It extends pg's query, because a client in pipeline mode takes no other.
 */
class Exchange extends DriverQuery {
  readonly results: Result[] = [];

  private readonly statementName = this.name;
  private completed = 0;
  private fields: FieldDef[] = [];
  private received: unknown[] = [];

  constructor(
    config: object,
    private readonly before: Statement[],
    private readonly after: Statement[] | undefined,
    callback: Callback,
  ) {
    super(config, callback);
  }

  requiresPreparation(): boolean {
    return true;
  }

  override prepare(connection: Connection): void {
    for (const statement of this.before) write(connection, statement);
    if (this.after) super.prepare(connection);
    else connection.sync();
    // pg takes any ParseComplete for that of the named statement, so the name waits for its turn.
    if (!this.isAtAppQuery) this.name = undefined;
  }

  /** The last step of `prepare`. */
  override _getRows(connection: Connection): void {
    connection.execute({}, true);
    for (const statement of this.after!) write(connection, statement);
    connection.sync();
  }

  override handleRowDescription(message: { fields: FieldDef[] }): void {
    if (this.isAtAppQuery) super.handleRowDescription(message);
    else this.fields = message.fields;
  }

  override handleDataRow(message: { fields: (string | null)[] }): void {
    if (this.isAtAppQuery) return super.handleDataRow(message);
    const row: Record<string, unknown> = {};
    this.fields.forEach(({ name, dataTypeID }, column) => {
      const text = message.fields[column];
      const parse = PARSERS[dataTypeID];
      row[name] = text !== null && parse ? parse(text) : text;
    });
    this.received.push(row);
  }

  override handleCommandComplete(message: { text: string }): void {
    if (this.isAtAppQuery) super.handleCommandComplete(message);
    else this.results.push({ command: message.text, rows: this.received.splice(0) });
    this.completed++;
    if (this.isAtAppQuery) this.name = this.statementName;
  }

  override handleEmptyQuery(): void {
    this.completed++;
  }

  private get isAtAppQuery(): boolean {
    return this.after !== undefined && this.completed === this.before.length;
  }
}

function write(connection: Connection, { text, values = [], isCommand }: Statement): void {
  connection.parse({ name: '', text, types: [] }, true);
  connection.bind({ values: values.map(toWire) }, true);
  if (!isCommand) connection.describe({ type: 'P' }, true);
  connection.execute({}, true);
}

function toWire(value: Parameter): string | Buffer | null {
  return value == null ? null : typeof value === 'object' ? value : String(value);
}
