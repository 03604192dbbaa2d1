import type { DatabaseFailure } from '../core/store';

/** Raised by the library's own functions when a write inside a transaction has lost its owner. */
export const LEASE_LOST = 'PO001';

// Connection, authorisation, missing database, resources, operator, system; and a standby.
const OUTAGE = /^(08|28|3D|53|57|58|25006|25P03)/;

// In those classes, but the statement's own fault: wrong parameters, temp_file_limit, a missing file.
const BAD_STATEMENT = /^(08P01|53400|58P01)$/;

const DRIVER_MESSAGES =
  /^(Connection terminated|timeout exceeded when trying to connect|Query read timeout|Client has encountered a connection error|Client was closed|Cannot use a pool after)/;

const failedConnections = new WeakSet<object>();

/** The database did not answer in time. What was sent may still commit. */
export class DatabaseTimeoutError extends Error {
  override readonly name = 'DatabaseTimeoutError';
}

/** PostgreSQL's five-character code, if the server sent this error. TypeORM copies both fields. */
export function sqlState(error: unknown): string | undefined {
  const { code, severity } = (error ?? {}) as { code?: string; severity?: string };
  return typeof severity === 'string' && typeof code === 'string' ? code : undefined;
}

/** Whether a statement failed for the state of the server or the network, not for its content. */
export function isOutage(error: unknown): boolean {
  const state = sqlState(error);
  if (state === undefined) return true;
  // PgBouncer sends 08P01 for its outages too, but only PostgreSQL names the routine that failed.
  const isFromPostgres = (error as { routine?: string }).routine !== undefined;
  return OUTAGE.test(state) && !(isFromPostgres && BAD_STATEMENT.test(state));
}

/** Whether the transaction lost to a concurrent one, and may succeed when it is run again. */
export function isConflict(error: unknown): boolean {
  const state = sqlState(error);
  return state === '40001' || state === '40P01';
}

/** Notes that connecting to the database gave this error: a socket's error does not say so. */
export function noteFailedConnection(error: unknown): void {
  if (typeof error === 'object' && error) failedConnections.add(error);
}

/** Whether an error that reached a handler's caller came from the database or its driver. */
export function isDatabaseError(error: unknown): boolean {
  if (typeof error !== 'object' || !error) return false;
  const { name = '', message = '' } = error as Partial<Error>;
  return (
    /^(QueryFailedError|QueryRunner\w*AlreadyReleasedError)$/.test(name) ||
    sqlState(error) !== undefined ||
    DRIVER_MESSAGES.test(message) ||
    error instanceof DatabaseTimeoutError ||
    failedConnections.has(error)
  );
}

/** Nothing for an error that comes from neither the database nor its driver. */
export function classify(error: unknown): DatabaseFailure | undefined {
  if (!isDatabaseError(error)) return undefined;
  if (sqlState(error) === LEASE_LOST) return 'lease_lost';
  if (isConflict(error)) return 'conflict';
  return isOutage(error) ? 'outage' : 'rejected';
}
