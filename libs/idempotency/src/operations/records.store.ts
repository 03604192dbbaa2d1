import { Injectable } from '@nestjs/common';
import { Batcher } from '../database/batcher';
import { Database } from '../database/database';
import { bytesArray, plainArray, textArray } from '../database/parameters';
import type { Statement } from '../database/pipeline';
import { IdempotencyEvents } from '../events';
import type { Entry, Ownership, WriteProblem } from './operation';
import { ownerParameters, type ProblemRow } from './owner-writes';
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
  fencingStatement(write: RecordsWrite): Statement {
    return this.statement([write], true);
  }

  private async addAll(writes: RecordsWrite[]): Promise<(WriteProblem | undefined)[]> {
    this.events.emit('batch', { statement: 'record', size: writes.length });
    const [{ rows }] = await this.database.send([this.statement(writes, false)]);
    const writeOfRecord = writes.flatMap(({ records }, index) => records.map(() => index));
    const problems = new Array<WriteProblem | undefined>(writes.length);
    for (const row of rows as ProblemRow[]) problems[writeOfRecord[row.item - 1]] = row.problem;
    return problems;
  }

  private statement(writes: RecordsWrite[], inTransaction: boolean): Statement {
    const records = writes.flatMap((write) => write.records);
    const of = writes.flatMap((write) => write.records.map(() => write));
    return {
      text: `SELECT * FROM ${this.database.schema}.idempotency_record($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
      values: [
        ...ownerParameters(of.map(({ ownership }) => ownership)),
        textArray(of.map(({ entry }) => entry?.name)),
        bytesArray(of.map(({ entry }) => entry?.arguments)),
        plainArray(of.map(({ retentionMs }) => retentionMs)),
        plainArray(of.map(({ delayMs }) => delayMs)),
        textArray(records.map(({ name }) => name)),
        textArray(records.map(({ kind }) => kind)),
        bytesArray(records.map(({ content }) => content)),
        inTransaction,
      ],
    };
  }
}
