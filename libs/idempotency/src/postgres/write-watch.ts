// Sees the writes that an attempt commits outside the library's transactions, on any connection.

import type { ClientBase } from 'pg';
import { Effects, type MarkedCommit } from '../core/effects';
import { type EffectWatch, effectWatch } from '../core/watch';
import type { Ownership, Store } from '../core/store';
import { type AppTransaction, COMMIT, Connection, ROLLBACK } from './connection';
import type { Database } from './database';
import {
  type AppQuery,
  canShareRoundTrip,
  isStream,
  type Result,
  sendAlone,
  sendAround,
  type Statement,
} from './pg-internals';
import { isOutage, LEASE_LOST, sqlState } from './sql-errors';
import {
  controlOf,
  mayChangeRole,
  mayCommit,
  mayWrite,
  rollbackTargetOf,
  savepointsOf,
} from './sql-text';
import { transactionScope } from './transaction';

const BEGIN: Statement = { text: 'BEGIN', isCommand: true };
const MARK_IF_WRITTEN = 'CALL public.idempotency_mark_write($1, $2, $3, NULL)';
const HAS_WRITTEN: Statement = { text: 'SELECT txid_current_if_assigned() IS NOT NULL AS wrote' };
// Other databases speak PostgreSQL's protocol too.
const CAN_TELL: Statement = {
  text: `SELECT 1 FROM pg_catalog.pg_proc WHERE proname = 'txid_current_if_assigned'`,
};
/** It cannot run in a transaction, as `VACUUM`, or it is a procedure that tried to commit. */
const NEEDS_NO_TRANSACTION = /^(25001|2D000)$/;

const databases = new WeakMap<Store, Database>();

/** Lets writes to this database commit together with their marks in that store. */
export function markWritesIn(store: Store, database: Database): void {
  databases.set(store, database);
}

/** Runs a query of the application's if it needs watching. Otherwise pg runs it as ever. */
export function watchQuery(client: ClientBase, query: AppQuery): Promise<unknown> | undefined {
  const connection = Connection.of(client);
  if (!connection.isSupported) return undefined;
  if (connection.pool) connection.changesRole ||= mayChangeRole(query.text);

  const scope = transactionScope.getStore();
  if (scope?.awaitsBegin && connection.pool && controlOf(query.text) === 'begin') {
    Object.assign(scope, { own: connection.beginning(), awaitsBegin: false });
  }
  const watch = effectWatch.getStore();
  const isWatched =
    (watch && mayWrite(query.text)) || connection.transaction?.watches.size || connection.hasTurns;
  return isWatched ? connection.inTurn(() => run(connection, query, watch)) : undefined;
}

/** Notes that the calling code writes in a transaction of the application's own. */
export function noteWrite(transaction: AppTransaction, watch: EffectWatch | undefined): void {
  transactionScope.getStore()?.level?.transaction.dependOn(transaction);
  if (!watch || transaction.watches.has(watch)) return;
  transaction.watches.add(watch);
  if (watch instanceof Effects) watch.trackTransaction(transaction.ended);
}

async function run(connection: Connection, query: AppQuery, watch?: EffectWatch): Promise<unknown> {
  const { client, transaction } = connection;
  const control = controlOf(query.text);
  const writer = mayWrite(query.text) ? watch : undefined;

  if (control === 'script') {
    // Nothing can be put before its commit, so it counts as a write.
    await markBeforehand([writer, ...(transaction?.watches ?? [])]);
  } else if (connection.status !== 'I') {
    if (writer) noteWrite(connection.beginning(), writer);
    if (control === 'commit' && connection.status === 'T' && transaction) {
      return commit(connection, [...transaction.watches], query);
    }
    if (connection.transaction?.watches.size) return runAfterWrite(connection.transaction, query);
  } else if (needsMark(writer)) {
    return runAndCommit(connection, query, writer);
  }
  return sendAlone(client, query);
}

/** PostgreSQL still says that a transaction has written when a savepoint has undone all of that. */
async function runAfterWrite(transaction: AppTransaction, query: AppQuery): Promise<unknown> {
  const { connection, watches, savepointsAfterWrite } = transaction;
  for (const name of savepointsOf(query.text)) savepointsAfterWrite.add(name);
  const target = rollbackTargetOf(query.text);
  const result = await sendAlone(connection.client, query);
  if (target !== undefined && !savepointsAfterWrite.has(target)) {
    watches.clear();
    savepointsAfterWrite.clear();
  }
  return result;
}

/** A statement that would commit by itself. */
async function runAndCommit(
  connection: Connection,
  query: AppQuery,
  watch: EffectWatch,
): Promise<unknown> {
  const { client } = connection;
  const mark = markStatement(connection, watch);
  try {
    if (isStream(query.config) || !(mark ?? (await reportsWrites(connection)))) {
      await markBeforehand([watch]);
      return await sendAlone(client, query);
    }
    if (mark && canShareRoundTrip(query) && !mayCommit(query.text)) {
      return await withMark(watch, sendAround(client, [], query, connection.asLibrary([mark])));
    }
    return await runInTransaction(connection, query, watch);
  } catch (error) {
    if (!NEEDS_NO_TRANSACTION.test(sqlState(error) ?? '')) throw error;
    await markBeforehand([watch]);
    return sendAlone(client, query);
  }
}

async function runInTransaction(
  connection: Connection,
  query: AppQuery,
  watch: EffectWatch,
): Promise<unknown> {
  const { client } = connection;
  let result: unknown;
  try {
    if (canShareRoundTrip(query)) [result] = await sendAround(client, [BEGIN], query, []);
    else result = await connection.send([BEGIN]).then(() => sendAlone(client, query));
  } catch (error) {
    await connection.send([ROLLBACK]).catch(() => undefined);
    throw error;
  }
  await commit(connection, [watch], { config: COMMIT.text, text: COMMIT.text });
  return result;
}

/** The mark commits with the transaction if it can, and otherwise just before it. */
async function commit(
  connection: Connection,
  watches: EffectWatch[],
  query: AppQuery,
): Promise<unknown> {
  const { client } = connection;
  const waiting = watches.filter(needsMark);
  if (waiting.length === 0) return sendAlone(client, query);
  try {
    const [watch] = waiting;
    const mark = waiting.length === 1 ? markStatement(connection, watch) : undefined;
    if (mark && canShareRoundTrip(query)) {
      return await withMark(watch, sendAround(client, connection.asLibrary([mark]), query, []));
    }
    const canTell = await reportsWrites(connection);
    if (!canTell || wrote(await connection.send([HAS_WRITTEN]))) await markBeforehand(waiting);
    return await sendAlone(client, query);
  } catch (error) {
    // Its caller takes a commit that has failed for the end of the transaction.
    await connection.send([ROLLBACK]).catch(() => undefined);
    throw error;
  }
}

async function withMark(watch: EffectWatch, sent: Promise<[unknown, Result[]]>): Promise<unknown> {
  const report = (watch as Effects).commitWithMark();
  try {
    const [result, results] = await sent;
    report(wrote(results) ? 'wrote' : 'wrote_nothing');
    return result;
  } catch (error) {
    report(resultOf(error));
    throw error;
  }
}

function resultOf(error: unknown): MarkedCommit {
  if (sqlState(error) === LEASE_LOST) return 'lease_lost';
  return isOutage(error) ? 'unknown' : 'wrote_nothing';
}

function wrote(results: Result[]): boolean {
  return results.some(({ rows }) => (rows[0] as { wrote?: boolean } | undefined)?.wrote);
}

/**
 * After the first mark, a write matters only if the lease may be lost, or to a transaction of the
 * library's that may be retried.
 */
function needsMark(watch: EffectWatch | undefined): watch is EffectWatch {
  if (!watch?.watchesWrites) return false;
  if (!(watch instanceof Effects)) return true;
  const { isFreed, lease, runtime } = watch.attempt;
  // The write holds the only session, so the key could not be taken back.
  if (isFreed && databases.get(runtime.store)?.isEmbedded) return false;
  if (watch.level !== 'other' || lease.isInDoubt) return true;
  const scope = transactionScope.getStore();
  return (scope?.level ?? scope?.suspended) !== undefined;
}

async function markBeforehand(watches: (EffectWatch | undefined)[]): Promise<void> {
  await Promise.all(watches.filter(needsMark).map((watch) => watch.beforeWrite()));
}

/** Nothing unless the connection is one to the database that holds the operation. */
function markStatement({ pool }: Connection, watch: EffectWatch): Statement | undefined {
  if (!pool || !(watch instanceof Effects) || !watch.marksWithWrite) return undefined;
  const database = databases.get(watch.attempt.runtime.store);
  if (pool !== database?.orm.primary()) return undefined;
  const { scope, key, owner }: Ownership = watch.attempt;
  return { text: database.sql(MARK_IF_WRITTEN), values: [scope, key, owner] };
}

async function reportsWrites(connection: Connection): Promise<boolean> {
  return (connection.reportsWrites ??= (await connection.send([CAN_TELL]))[0].rows.length > 0);
}
