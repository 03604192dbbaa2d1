import { setTimeout as sleep } from 'node:timers/promises';
import { delayAfter } from './backoff';
import type { CodecOptions } from './codec';
import { STORE_TIMEOUT_MS } from '../postgres/database';
import { LEASE_LOST, sqlState } from '../postgres/sql-errors';
import type { UnitOfWork } from '../postgres/unit-of-work';
import {
  IdempotencyKeyInUseException,
  IdempotencyStoreUnavailableException,
} from '../nest/exceptions';
import type { Isolation } from '../nest/options';
import type { Attempt } from './attempt';
import type { AttemptServices } from './attempt-services';
import type { Entry } from './operation';
import {
  HANDLER,
  type PhaseRecord,
  placeOfArguments,
  placeOfRecord,
  type RecordedPhase,
  type RecordKind,
} from './phase-record';
import type { RecordsWrite } from './records.store';

/** Without an entry only its client can resume an operation, so it gets a while before parking. */
const CLIENT_GRACE_MS = 60_000;

const WHILE_LOCKED = { minDelayMs: 2, maxDelayMs: 200 };

/** The arguments of an entry. This is a stored format. */
interface EntryContent {
  values: unknown[];
  isolation?: Isolation;
}

/** The phase records of an operation: those that earlier attempts left, and this attempt's own. */
export class Journal {
  /** Records that go with the next write, and stay here until one is known to have committed. */
  private unsaved: PhaseRecord[] = [];
  private recordedByName?: Map<string, RecordedPhase[]>;
  private committed: boolean;
  /** Whether the operation has, or may have, a record. */
  isUsed: boolean;
  /** The handler's isolation level, which is kept with the entry for the completer's sake. */
  isolation?: Isolation;

  constructor(
    private readonly attempt: Attempt,
    private readonly services: AttemptServices,
    private readonly recorded: readonly RecordedPhase[],
    public entry?: Entry,
  ) {
    this.isUsed = this.committed = recorded.length > 0;
  }

  /** What earlier attempts recorded under a name, oldest first. */
  of(name: string): readonly RecordedPhase[] {
    this.recordedByName ??= Map.groupBy(this.recorded, (record) => record.name);
    return this.recordedByName.get(name) ?? [];
  }

  /** Makes a record, and the copy of the value that a later attempt would read from it. */
  make<T>(name: string, kind: RecordKind, value: T, options?: CodecOptions): [PhaseRecord, T] {
    const { codec, cipher } = this.services;
    const bytes = codec.encode(value, options);
    const content = cipher.seal(bytes, placeOfRecord(this.attempt, name, kind));
    return [{ name, kind, content }, codec.decode(bytes) as T];
  }

  /** Throws if the record cannot be decrypted or decoded. */
  read({ name, kind, content }: PhaseRecord): unknown {
    const { codec, cipher } = this.services;
    if (!content) throw new Error('it has been erased');
    return codec.decode(cipher.open(content, placeOfRecord(this.attempt, name, kind)));
  }

  /** Sets the entry that goes with the first record, unless there is one; returns its arguments. */
  enter(name: string, given: unknown[], options: CodecOptions): unknown[] {
    const { codec, cipher } = this.services;
    const place = placeOfArguments(this.attempt);
    const bytes = this.entry
      ? cipher.open(this.entry.arguments, place)
      : codec.encode({ values: given, isolation: this.attempt.settings.isolation }, options);
    if (!this.committed) this.entry = { name, arguments: cipher.seal(bytes, place) };
    const { values, isolation } = codec.decode(bytes, options) as EntryContent;
    this.isolation = isolation;
    return values;
  }

  /** How long the completer leaves the operation alone once this attempt is over. */
  resumeDelayMs(): number {
    if (!this.entry) return CLIENT_GRACE_MS;
    return delayAfter(this.attempt.number, this.services.settings.completer);
  }

  /** Lets a record go with the next write. Losing it must be safe. */
  addLater(record: PhaseRecord): void {
    this.unsaved.push(record);
  }

  /** Commits a transaction together with its record, unless the lease is lost. */
  async commitWith(unit: UnitOfWork, record: PhaseRecord): Promise<void> {
    const write = this.prepare([record]);
    try {
      await unit.commit([this.services.records.fencingStatement(write)]);
    } catch (error) {
      if (sqlState(error) === LEASE_LOST) this.attempt.lease.lose();
      throw error;
    }
    this.acknowledge(write);
  }

  /** Commits these records and all unsaved ones, or throws the library's refusal. */
  async flush(...records: PhaseRecord[]): Promise<void> {
    if (records.length + this.unsaved.length === 0) return;
    const write = this.prepare(records);
    const deadline = performance.now() + STORE_TIMEOUT_MS;
    for (let tries = 1; ; tries++) {
      if (this.attempt.lease.isLost) throw new IdempotencyKeyInUseException();
      const problem = await this.services.records.add(write).catch((error: unknown) => {
        throw new IdempotencyStoreUnavailableException(error);
      });
      if (!problem) return this.acknowledge(write);
      if (problem !== 'busy') this.attempt.lease.lose();
      else if (performance.now() < deadline) await sleep(delayAfter(tries, WHILE_LOCKED));
      else throw new IdempotencyStoreUnavailableException(new Error('The key stays locked.'));
    }
  }

  private prepare(records: PhaseRecord[]): RecordsWrite {
    this.isUsed = true;
    return {
      ownership: this.attempt,
      records: [...this.unsaved, ...records],
      entry: this.committed ? undefined : this.entry,
      retentionMs: this.attempt.settings.retentionMs,
      delayMs: this.resumeDelayMs(),
    };
  }

  private acknowledge({ records }: RecordsWrite): void {
    this.committed = true;
    this.unsaved = this.unsaved.filter((record) => !records.includes(record));
    const { scope, key } = this.attempt;
    for (const { name: phase, kind } of records) {
      if (phase !== HANDLER)
        this.services.events.emit('phaseRecorded', { scope, key, phase, kind });
    }
  }
}
