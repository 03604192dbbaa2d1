import type { Place } from './cipher';
import type { CodecOptions } from './codec';
import type { Lease } from './lease';
import type { Runtime } from './runtime';
import type { Isolation, OperationSettings } from './settings';
import {
  type Dated,
  type Entry,
  HANDLER,
  type OperationId,
  type Ownership,
  type PhaseRecord,
  type RecordKind,
  type RecordsWrite,
  type TakenOperation,
  type Transaction,
} from './store';
import { delayAfter } from './timing';

/** Without an entry only its client can resume an operation, so it gets a while before parking. */
const CLIENT_GRACE_MS = 60_000;

/** What the completer needs to call a `@Resumable` method as the request did. A stored format. */
export interface EntryContent {
  values: unknown[];
  isolation?: Isolation;
  repeatable?: boolean;
  keyLifetimeMs?: number;
  context?: unknown;
}

interface RecordsOwner extends Ownership {
  readonly number: number;
  readonly settings: OperationSettings;
  readonly lease: Lease;
}

/** What the encryption of a record is bound to. */
export function placeOfRecord({ scope, key }: OperationId, name: string, kind: RecordKind): Place {
  return [kind, scope, key, name];
}

/** What the encryption of a column of the operation's own row is bound to. */
export function placeOf(column: 'answer' | 'arguments' | 'error', id: OperationId): Place {
  return [column, id.scope, id.key];
}

/** The phase records of an operation: those that earlier attempts left, and this attempt's own. */
export class Records {
  /** Records that go with the next write, and stay here until one is known to have committed. */
  private unsaved: PhaseRecord[] = [];
  private earlierByName?: Map<string, Dated<PhaseRecord>[]>;
  private state: 'none' | 'sent' | 'committed';
  private ownEntry?: Entry;

  /** What earlier attempts recorded, oldest first. */
  readonly earlier: readonly Dated<PhaseRecord>[];

  constructor(
    private readonly runtime: Runtime,
    private readonly attempt: RecordsOwner,
    taken?: TakenOperation,
  ) {
    this.earlier = taken?.records ?? [];
    this.state = this.earlier.length > 0 ? 'committed' : 'none';
    this.ownEntry = taken?.entry;
  }

  /** Whether the operation has, or may have, a record. */
  get exist(): boolean {
    return this.state !== 'none';
  }

  /** The operation's `@Resumable` method, once an attempt has entered it. */
  get entry(): Entry | undefined {
    return this.ownEntry;
  }

  /** How long the completer leaves the operation alone once this attempt is over. */
  get resumeDelayMs(): number {
    return this.entry ? delayAfter(this.attempt.number, this.runtime.backoff) : CLIENT_GRACE_MS;
  }

  /** What earlier attempts recorded under a name, oldest first. */
  of(name: string): readonly Dated<PhaseRecord>[] {
    if (this.earlier.length === 0) return this.earlier;
    this.earlierByName ??= Map.groupBy(this.earlier, (record) => record.name);
    return this.earlierByName.get(name) ?? [];
  }

  /** Makes a record, and the copy of the value that a later attempt would read from it. */
  make<T>(name: string, kind: RecordKind, value: T, options?: CodecOptions): [PhaseRecord, T] {
    const { codec, cipher } = this.runtime;
    const bytes = codec.encode(value, options);
    const content = cipher.seal(bytes, placeOfRecord(this.attempt, name, kind));
    return [{ name, kind, content }, codec.decode(bytes) as T];
  }

  /** Throws if the record cannot be decrypted or decoded. */
  read({ name, kind, content }: PhaseRecord): unknown {
    const { codec, cipher } = this.runtime;
    if (!content) throw new Error('it has been erased');
    return codec.decode(cipher.open(content, placeOfRecord(this.attempt, name, kind)));
  }

  /** Sets the entry that goes with the first record, unless there is one; returns its content. */
  enter(name: string, content: () => EntryContent, options: CodecOptions): EntryContent {
    const { codec, cipher } = this.runtime;
    const place = placeOf('arguments', this.attempt);
    const bytes = this.entry
      ? cipher.open(this.entry.arguments, place)
      : codec.encode(content(), options);
    if (this.state !== 'committed') this.ownEntry = { name, arguments: cipher.seal(bytes, place) };
    return codec.decode(bytes, options) as EntryContent;
  }

  /** Lets a record go with the next write. Losing it must be safe. */
  addLater(record: PhaseRecord): void {
    this.unsaved.push(record);
  }

  /** Commits a transaction together with its record, unless the lease is lost. */
  async commitWith(transaction: Transaction, record: PhaseRecord): Promise<void> {
    const { store } = this.runtime;
    const write = this.prepare([record]);
    try {
      await store.commit(transaction, write);
    } catch (error) {
      if (store.classify(error) === 'lease_lost') this.attempt.lease.lose();
      throw error;
    }
    this.acknowledge(write);
  }

  /** Commits these records and all unsaved ones, or throws a refusal. */
  async flush(...records: PhaseRecord[]): Promise<void> {
    if (records.length + this.unsaved.length === 0) return;
    const write = this.prepare(records);
    await this.attempt.lease.fence(() => this.runtime.store.record(write));
    this.acknowledge(write);
  }

  private prepare(records: PhaseRecord[]): RecordsWrite {
    if (this.state === 'none') this.state = 'sent';
    return {
      ownership: this.attempt,
      records: [...this.unsaved, ...records],
      entry: this.state === 'committed' ? undefined : this.entry,
      retentionMs: this.attempt.settings.retentionMs,
      delayMs: this.resumeDelayMs,
    };
  }

  private acknowledge({ records }: RecordsWrite): void {
    this.state = 'committed';
    this.unsaved = this.unsaved.filter((record) => !records.includes(record));
    const { scope, key } = this.attempt;
    for (const { name: phase, kind } of records) {
      if (phase !== HANDLER) this.runtime.events.emit('phaseRecorded', { scope, key, phase, kind });
    }
  }
}
