import { Injectable } from '@nestjs/common';
import { Batcher } from '../postgres/batcher';
import { Database } from '../postgres/database';
import { bytesArray, plainArray, textArray } from '../postgres/parameters';
import type { Statement } from '../postgres/pipeline';
import { IdempotencyEvents } from './events';
import type { Entry, Ownership, WriteProblem } from './operation';
import { ownerParameters, type Problems, problemsOf } from './owner-writes';
import type { PhaseRecord } from './phase-record';

/** Records of one attempt, and what the completer needs if they are the operation's first. */
export interface RecordsWrite {
  ownership: Ownership;
  records: PhaseRecord[];
  entry?: Entry;
  retentionMs: number;
  /** How long after the lease the completer leaves the operation alone. */
  delayMs: number;
}

/** Adds phase records. */
@Injectable()
export class RecordsStore {
  private readonly batcher = new Batcher({
    run: (writes: RecordsWrite[]) => this.addAll(writes),
    mayGather: () => this.database.isCrowded(),
    weigh: ({ records, entry }) =>
      records.reduce((sum, { content }) => sum + (content?.length ?? 0), 0) +
      (entry?.arguments.length ?? 0),
  });

  constructor(
    private readonly database: Database,
    private readonly events: IdempotencyEvents,
  ) {}

  /** Resolves to nothing once they have committed. It is safe to repeat. */
  add(write: RecordsWrite): Promise<WriteProblem | undefined> {
    return this.batcher.add(write);
  }

  /** The same as the last statement of a transaction, which it fails if the lease is lost. */
  fencingStatement({ ownership, records, entry, retentionMs, delayMs }: RecordsWrite): Statement {
    const { scope, key, owner } = ownership;
    return {
      text: `CALL ${this.database.schema}.idempotency_record_or_fail($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
      isCommand: true,
      values: [
        ...[scope, key, owner, entry?.name, entry?.arguments, retentionMs, delayMs],
        ...recordParameters(records),
      ],
    };
  }

  private async addAll(writes: RecordsWrite[]): Promise<(WriteProblem | undefined)[]> {
    this.events.emit('batch', { statement: 'record', size: writes.length });
    const records: PhaseRecord[] = [];
    const firstRecords = [1];
    for (const write of writes) firstRecords.push(records.push(...write.records) + 1);
    const rows = await this.database.query<Problems>(
      `CALL ${this.database.schema}.idempotency_record($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, NULL)`,
      [
        ...ownerParameters(writes.map(({ ownership }) => ownership)),
        textArray(writes.map(({ entry }) => entry?.name)),
        bytesArray(writes.map(({ entry }) => entry?.arguments)),
        plainArray(writes.map(({ retentionMs }) => retentionMs)),
        plainArray(writes.map(({ delayMs }) => delayMs)),
        plainArray(firstRecords),
        ...recordParameters(records),
      ],
    );
    return problemsOf(writes, rows);
  }
}

function recordParameters(records: PhaseRecord[]): Buffer[] {
  return [
    textArray(records.map(({ name }) => name)),
    textArray(records.map(({ kind }) => kind)),
    bytesArray(records.map(({ content }) => content)),
  ];
}
