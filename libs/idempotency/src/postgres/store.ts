import { setTimeout as sleep } from 'node:timers/promises';
import type { IdempotencyEvents } from '../core/events';
import type { Isolation } from '../core/settings';
import type {
  Dated,
  EndWrite,
  ExistingOperation,
  Mark,
  OperationId,
  OperationRequest,
  Ownership,
  PhaseRecord,
  RecordsWrite,
  Store,
  TakenOperation,
  Transaction,
} from '../core/store';
import { type Backoff, delayAfter } from '../core/timing';
import { Batcher } from './batcher';
import { type Database, STORE_TIMEOUT_MS } from './database';
import { bytesArray, type Parameter, plainArray, textArray } from './parameters';
import type { Statement } from './pg-internals';
import { classify } from './sql-errors';
import type { Transactions, UnitOfWork } from './transactions';
import { markWritesIn } from './write-watch';

// The routines are in migrations/003-operations.ts.
const CLAIM = 'SELECT * FROM public.idempotency_claim($1, $2, $3, $4, $5, $6, $7, $8, $9)';
const RENEW = 'CALL public.idempotency_renew($1, $2, $3, $4, NULL)';
const MARK = 'CALL public.idempotency_mark($1, $2, $3, $4, $5, $6, NULL)';
const RECORD = `CALL public.idempotency_add_records($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, NULL)`;
const END = 'CALL public.idempotency_end($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, NULL)';
const RECORD_IN_TRANSACTION = `CALL public.idempotency_commit_records($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`;
const ANSWER_IN_TRANSACTION = 'CALL public.idempotency_commit_answer($1, $2, $3, $4, $5, $6)';
const TAKE_OVER = 'SELECT * FROM public.idempotency_take_over($1, $2, $3, $4, $5)';
const EXPIRE = 'SELECT public.idempotency_expire($1, $2)';

const READ_ANSWER = `
  SELECT answer FROM public.idempotency_keys WHERE scope = $1 AND key = $2 AND fingerprint = $3`;

// An operation that no instance takes for its own must still be parked by one, when it is too old.
const TAKE_OVER_DUE = `
  WITH due AS MATERIALIZED (
    SELECT scope, key FROM public.idempotency_keys
    WHERE resume_at <= now() AND answer IS NULL
      AND NOT public.idempotency_is_leased(scope, owner, lease_until)
      AND (entry IS NULL
        OR entry = ANY ($1::text[]) AND (service IS NULL OR service = ANY ($2::text[]))
        OR open_since < now() - $3::bigint * interval '1 ms')
      AND (scope, key) NOT IN (SELECT * FROM unnest($4::text[], $5::text[]))
    ORDER BY resume_at LIMIT $6 FOR NO KEY UPDATE SKIP LOCKED
  )
  SELECT taken.* FROM due, public.idempotency_take_over(scope, key, NULL, $7, $8) taken`;

const EXPIRE_OLDEST = `
  WITH expired AS MATERIALIZED (
    SELECT scope, key FROM public.idempotency_keys
    WHERE expires_at <= now() AND NOT public.idempotency_is_leased(scope, owner, lease_until)
    ORDER BY expires_at LIMIT $1 FOR UPDATE SKIP LOCKED
  )
  SELECT count(*) FILTER (WHERE public.idempotency_expire(scope, key)) FROM expired`;

const DELETE_TOMBSTONES = `
  WITH deleted AS (
    DELETE FROM public.idempotency_tombstones WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM public.idempotency_tombstones WHERE expires_on < (now() AT TIME ZONE 'UTC')::date
      LIMIT $1 FOR UPDATE SKIP LOCKED))
    RETURNING 1
  )
  SELECT count(*) FROM deleted`;

const DELETE_RENEWALS = `
  DELETE FROM public.idempotency_renewals WHERE owner = ANY (ARRAY(
    SELECT owner FROM public.idempotency_renewals WHERE lease_until < now() FOR UPDATE SKIP LOCKED))`;

/** A larger answer is read by a statement of its own, so that it does not hold up the claims. */
const MAX_INLINE_BYTES = 64 * 1024;
const WHILE_LOCKED = { minDelayMs: 2, maxDelayMs: 200 };
/** After this many attempts the backoff has reached any limit that it can have. */
const BACKOFF_STEPS = 32;

/** Why an owner's write was skipped: the row was locked, has another owner, or the attempt has ended. */
type Problem = 'busy' | 'lost' | 'ended';

/** A takeover gives a row for the operation, and then one for each of its records and marks. */
interface TakenRow {
  part: 'operation' | 'records' | 'marks';
  fields: Record<string, unknown>;
  content: Buffer | null;
}

/** Which due operations a completer can take. */
export interface DueSelection {
  entries: string[];
  services: string[];
  parkAfterMs: number;
  /** Operations that this instance is still running. */
  except: OperationId[];
  limit: number;
}

/** Keeps operations in PostgreSQL. Concurrent requests share statements and commits. */
export class PostgresStore implements Store {
  readonly classify = classify;

  private readonly claims = this.batcher('claim', (claims: [OperationRequest, string][]) =>
    this.claimAll(claims),
  );

  private readonly largeAnswers = new Batcher({
    run: (requests: OperationRequest[]) => this.readAnswers(requests),
    weigh: ({ settings }) => settings.maxAnswerBytes / 4,
  });

  private readonly renewals = this.batcher('renew', (renewals: [Ownership, number][]) =>
    this.writeAll(
      RENEW,
      renewals.map(([ownership]) => ownership),
      [plainArray(renewals.map(([, leaseMs]) => leaseMs))],
    ),
  );

  private readonly marks = this.batcher('mark', (marks: [Ownership, Mark][]) =>
    this.writeAll(
      MARK,
      marks.map(([ownership]) => ownership),
      (['phase', 'kind', 'detail'] as const).map((field) =>
        textArray(marks.map(([, mark]) => mark[field])),
      ),
    ),
  );

  private readonly records = this.batcher(
    'record',
    (writes: RecordsWrite[]) => this.recordAll(writes),
    ({ records, entry }) =>
      records.reduce(
        (sum, { content }) => sum + (content?.length ?? 0),
        entry?.arguments.length ?? 0,
      ),
  );

  private readonly ends = this.batcher(
    'settle',
    (writes: EndWrite[]) => this.endAll(writes),
    ({ answer }) => answer?.length ?? 0,
  );

  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly events: IdempotencyEvents,
    private readonly options: { service: string; backoff: Backoff },
  ) {
    markWritesIn(this, database);
  }

  claim(request: OperationRequest, owner: string): Promise<ExistingOperation | undefined> {
    if (this.database.isClosing)
      return Promise.reject(new Error('The application is shutting down.'));
    return this.claims.add([request, owner]);
  }

  readAnswer(request: OperationRequest): Promise<Buffer | null> {
    return this.largeAnswers.add(request);
  }

  /** Without a fingerprint it takes the operation whatever that was asked to do. */
  async takeOver(
    { scope, key, fingerprint }: OperationId & { fingerprint?: Buffer },
    leaseMs: number,
  ): Promise<TakenOperation | undefined> {
    return (await this.take(TAKE_OVER, [scope, key, fingerprint], leaseMs)).at(0);
  }

  /** Takes the operations that have waited longest for the completer. */
  takeOverDue(due: DueSelection, leaseMs: number): Promise<TakenOperation[]> {
    const selection = [
      textArray(due.entries),
      textArray(due.services),
      due.parkAfterMs,
      textArray(due.except.map(({ scope }) => scope)),
      textArray(due.except.map(({ key }) => key)),
      due.limit,
    ];
    return this.take(TAKE_OVER_DUE, selection, leaseMs);
  }

  async expire({ scope, key }: OperationId): Promise<void> {
    await this.database.query(EXPIRE, [scope, key]);
  }

  /** Deletes the oldest expired operations and tombstones, up to `limit` of each. Returns how many. */
  async deleteExpired(limit: number): Promise<number> {
    const results = await this.database.send([
      { text: EXPIRE_OLDEST, values: [limit] },
      { text: DELETE_TOMBSTONES, values: [limit] },
      { text: DELETE_RENEWALS },
    ]);
    const [operations, tombstones] = results.map(({ rows }) => rows[0] as { count: number });
    return operations.count + tombstones.count;
  }

  async renew(ownership: Ownership, leaseMs: number): Promise<boolean> {
    return (await this.renewals.add([ownership, leaseMs])) === undefined;
  }

  async mark(ownership: Ownership, mark: Mark): Promise<boolean> {
    // There the mark would wait for the transaction that waits for it.
    if (this.transactions.isJoined && this.database.isEmbedded) return true;
    // Once the owner's answer is saved, nothing will run again.
    return (await untilUnlocked(this.marks, [ownership, mark])) !== 'lost';
  }

  async record(write: RecordsWrite): Promise<boolean> {
    return (await untilUnlocked(this.records, write)) === undefined;
  }

  async end(write: EndWrite): Promise<boolean> {
    const problem = await untilUnlocked(this.ends, write);
    // A repeat finds that the attempt has ended, or that the row has gone, if its first sending went through.
    return problem !== 'lost' || write.ending === 'freed';
  }

  begin(isolation?: Isolation): Promise<Transaction> {
    return this.transactions.begin(isolation);
  }

  commit(transaction: Transaction, last: RecordsWrite | EndWrite): Promise<void> {
    const statement = this.fencingStatement(last);
    return (transaction as UnitOfWork).commit({
      ...statement,
      text: this.database.sql(statement.text),
    });
  }

  inTransaction(): boolean {
    return this.transactions.isOpen;
  }

  /** Adds records or saves an answer in a transaction, which it fails if the lease is lost. */
  fencingStatement(write: RecordsWrite | EndWrite): Statement {
    const { scope, key, owner } = write.ownership;
    if ('ending' in write) {
      const values = [
        scope,
        key,
        owner,
        write.answer,
        write.retentionMs,
        write.hasRecords || write.hasMarks,
      ];
      return { text: ANSWER_IN_TRANSACTION, values, isCommand: true };
    }
    const { entry, retentionMs, delayMs, records } = write;
    const first = [entry?.name, entry?.arguments, retentionMs, delayMs, this.options.service];
    const values = [scope, key, owner, ...first, ...recordParameters(records)];
    return { text: RECORD_IN_TRANSACTION, values, isCommand: true };
  }

  private batcher<Item, Result>(
    statement: string,
    run: (items: Item[]) => Promise<Result[]>,
    weigh?: (item: Item) => number,
  ): Batcher<Item, Result> {
    const isUrgent = statement === 'renew' || statement === 'mark';
    return new Batcher({
      run: (items) => {
        this.events.emit('batch', { statement, size: items.length });
        return run(items);
      },
      weigh,
      mayGather: () => !isUrgent && this.database.isCrowded(),
    });
  }

  private async claimAll(
    given: [OperationRequest, string][],
  ): Promise<(ExistingOperation | undefined)[]> {
    // Sorted, so that two instances with overlapping batches lock rows in the same order.
    const claims = given.toSorted(([a], [b]) => compare(a.key, b.key) || compare(a.scope, b.scope));
    const requests = claims.map(([request]) => request);
    const rows = await this.database.call<ExistingOperation & { item: number }>(CLAIM, [
      textArray(requests.map(({ scope }) => scope)),
      textArray(requests.map(({ key }) => key)),
      bytesArray(requests.map(({ fingerprint }) => fingerprint)),
      plainArray(claims.map(([, owner]) => owner)),
      plainArray(requests.map(({ settings }) => settings.leaseMs)),
      plainArray(requests.map(({ settings }) => settings.retentionMs)),
      MAX_INLINE_BYTES,
      sparseArray(requests.map(({ settings }) => settings.tombstoneMs)),
      sparseArray(requests.map(({ variant }) => variant)),
    ]);
    const found = new Map(rows.map((row) => [claims[row.item - 1], row]));
    return given.map((claim) => found.get(claim));
  }

  private async readAnswers(requests: OperationRequest[]): Promise<(Buffer | null)[]> {
    const results = await this.database.send(
      requests.map(({ scope, key, fingerprint }) => ({
        text: READ_ANSWER,
        values: [scope, key, fingerprint],
      })),
    );
    return requests.map(
      (_, n) => (results[n].rows[0] as ExistingOperation | undefined)?.answer ?? null,
    );
  }

  private recordAll(writes: RecordsWrite[]): Promise<(Problem | undefined)[]> {
    const records: PhaseRecord[] = [];
    const firstRecords = [1];
    for (const write of writes) firstRecords.push(records.push(...write.records) + 1);
    return this.writeAll(
      RECORD,
      writes.map(({ ownership }) => ownership),
      [
        textArray(writes.map(({ entry }) => entry?.name)),
        bytesArray(writes.map(({ entry }) => entry?.arguments)),
        plainArray(writes.map(({ retentionMs }) => retentionMs)),
        plainArray(writes.map(({ delayMs }) => delayMs)),
        this.options.service,
        plainArray(firstRecords),
        ...recordParameters(records),
      ],
    );
  }

  private endAll(writes: EndWrite[]): Promise<(Problem | undefined)[]> {
    const hasReasons = writes.some(({ reason }) => reason !== undefined);
    return this.writeAll(
      END,
      writes.map(({ ownership }) => ownership),
      [
        textArray(writes.map(({ ending }) => ending)),
        bytesArray(writes.map(({ answer }) => answer)),
        plainArray(writes.map(({ retentionMs }) => retentionMs)),
        sparseArray(writes.map(({ hasRecords }) => (hasRecords ? 't' : undefined))),
        sparseArray(writes.map(({ hasMarks }) => (hasMarks ? 't' : undefined))),
        sparseArray(writes.map(({ delayMs }) => delayMs)),
        hasReasons ? textArray(writes.map(({ reason }) => reason?.replaceAll('\0', ''))) : null,
        hasReasons ? bytesArray(writes.map(({ error }) => error)) : null,
      ],
    );
  }

  /** Calls a routine that writes for owners, and gives the problem of each, if it has one. */
  private async writeAll(
    routine: string,
    owners: Ownership[],
    parameters: Parameter[],
  ): Promise<(Problem | undefined)[]> {
    type Row = { problems: Record<number, Problem> | null };
    const [{ problems }] = await this.database.call<Row>(routine, [
      textArray(owners.map(({ scope }) => scope)),
      textArray(owners.map(({ key }) => key)),
      plainArray(owners.map(({ owner }) => owner)),
      ...parameters,
    ]);
    return owners.map((_, index) => problems?.[index + 1]);
  }

  private async take(
    text: string,
    selection: Parameter[],
    leaseMs: number,
  ): Promise<TakenOperation[]> {
    // The backoff is set ahead of the attempt, so that one that kills its process backs off too.
    const delays = Array.from({ length: BACKOFF_STEPS }, (_, n) =>
      delayAfter(n + 1, this.options.backoff),
    );
    const rows = await this.database.query<TakenRow>(text, [
      ...selection,
      leaseMs,
      plainArray(delays),
    ]);
    const now = performance.now();
    const taken: TakenOperation[] = [];
    for (const { part, fields, content } of rows) {
      if (part === 'operation') taken.push(operationOf(fields, content));
      else {
        const { ageMs, ...fact } = fields;
        const dated = { ...fact, content, at: now - (ageMs as number) };
        taken.at(-1)![part].push(dated as Dated<PhaseRecord & Mark>);
      }
    }
    return taken;
  }
}

function operationOf(
  { fingerprint, entry, ...fields }: TakenRow['fields'],
  content: Buffer | null,
): TakenOperation {
  return {
    ...(fields as unknown as TakenOperation),
    fingerprint: Buffer.from(fingerprint as string, 'hex'),
    entry: entry ? { name: entry as string, arguments: content ?? Buffer.alloc(0) } : undefined,
    records: [],
    marks: [],
  };
}

/** A batch skips a row that is locked, so that it waits for nobody. That item is tried again. */
async function untilUnlocked<Item>(
  batcher: Batcher<Item, Problem | undefined>,
  item: NoInfer<Item>,
): Promise<Problem | undefined> {
  const startedAt = performance.now();
  for (let tries = 1; ; tries++) {
    const problem = await batcher.add(item);
    if (problem !== 'busy') return problem;
    if (performance.now() - startedAt > STORE_TIMEOUT_MS) throw new Error('The key stays locked.');
    await sleep(delayAfter(tries, WHILE_LOCKED));
  }
}

function recordParameters(records: PhaseRecord[]): Buffer[] {
  return [
    textArray(records.map(({ name }) => name)),
    textArray(records.map(({ kind }) => kind)),
    bytesArray(records.map(({ content }) => content)),
  ];
}

/** For a value that few items have. Each element of a null array is null. */
function sparseArray(items: (number | string | undefined)[]): string | null {
  return items.some((item) => item !== undefined) ? plainArray(items) : null;
}

function compare(a: string, b: string): number {
  return a === b ? 0 : a < b ? -1 : 1;
}
