import { Injectable } from '@nestjs/common';
import { decodeAnswer, type StoredOutcome } from '../../core/answer';
import type { Send } from '../../core/calls';
import { Cipher, type Place } from '../../core/cipher';
import { Codec } from '../../core/codec';
import { placeOf, placeOfRecord } from '../../core/records';
import { HANDLER, type OperationId, type PhaseRecord, type RecordKind } from '../../core/store';
import type { DatedRecord, Snapshot } from './admin.store';
import { IdempotencyAdminError, type OperationContent, type PhaseSummary } from './contract';

// The command line knows none of the application's classes, and shows them as plain data.
const ANY_CLASS = { dataClasses: [], display: true };

const STATUS_AFTER: Record<RecordKind, PhaseSummary['status']> = {
  transaction: 'done',
  outcome: 'failed',
  sent: 'unknown',
  result: 'done',
  void: 'never_made',
};

/** Where a phase stands, from its records, oldest first. */
export function statusOf(records: readonly PhaseRecord[]): PhaseSummary['status'] {
  // A result can share a statement, and so a timestamp, with a later record.
  const decisive = records.find(({ kind }) => kind === 'result') ?? records.at(-1)!;
  return STATUS_AFTER[decisive.kind];
}

/** Turns what is stored into what an operator reads, and an operator's finding into a record. */
@Injectable()
export class StoredContent {
  constructor(
    private readonly cipher: Cipher,
    private readonly codec: Codec,
  ) {}

  phasesOf({ operation, records }: Snapshot): PhaseSummary[] {
    const ofPhases = records.filter(({ name }) => name !== HANDLER);
    return [...Map.groupBy(ofPhases, ({ name }) => name).values()].map((ofPhase) =>
      this.summarise(operation, ofPhase),
    );
  }

  contentOf({ operation, records, content }: Snapshot): OperationContent {
    const { answer, arguments: values, error, plainError } = content!;
    const results = records
      .filter(({ kind }) => kind === 'transaction' || kind === 'result')
      .map((record) => [record.name, this.readRecord(operation, record)] as const);
    return {
      answer: answer && this.readAnswer(operation, answer),
      arguments:
        values && this.read<{ values: unknown[] }>(values, placeOf('arguments', operation)).values,
      results: Object.fromEntries(results),
      error: error?.length ? this.read<string>(error, placeOf('error', operation)) : plainError,
    };
  }

  readRecord<Content>(operation: OperationId, { name, kind, content }: PhaseRecord): Content {
    return this.read(content!, placeOfRecord(operation, name, kind));
  }

  /** The record that the call would have left, had it returned this. */
  makeResult(operation: OperationId, name: string, result: unknown): PhaseRecord {
    try {
      const place = placeOfRecord(operation, name, 'result');
      return { name, kind: 'result', content: this.cipher.seal(this.codec.encode(result), place) };
    } catch (error) {
      const message = `The result cannot be recorded: ${(error as Error).message}.`;
      throw new IdempotencyAdminError('invalid', message);
    }
  }

  private summarise(operation: OperationId, records: DatedRecord[]): PhaseSummary {
    const sends = records.filter(({ kind }) => kind === 'sent');
    return {
      name: records[0].name,
      kind: sends.length > 0 ? 'call' : 'transaction',
      status: statusOf(records),
      recordedAt: records.at(-1)!.recordedAt,
      sends: sends.length,
      providerKey: sends.length > 0 ? this.providerKey(operation, sends[0]) : null,
    };
  }

  private providerKey(operation: OperationId, send: PhaseRecord): string | null {
    try {
      return this.readRecord<Send>(operation, send).key;
    } catch {
      // An operation that is parked for this very reason must still be shown.
      return null;
    }
  }

  private readAnswer(operation: OperationId, stored: Buffer): OperationContent['answer'] {
    return orUnreadable(() => {
      const answer = decodeAnswer(this.cipher.open(stored, placeOf('answer', operation)));
      if (answer.kind !== 'outcome') return answer;
      return {
        kind: 'outcome',
        ...(this.codec.decode(answer.content, ANY_CLASS) as StoredOutcome),
      };
    });
  }

  private read<Content>(stored: Buffer, place: Place): Content {
    return orUnreadable(
      () => this.codec.decode(this.cipher.open(stored, place), ANY_CLASS) as Content,
    );
  }
}

function orUnreadable<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    const message = `The operation's stored content cannot be read. ${(error as Error).message}`;
    throw new IdempotencyAdminError('unreadable', message);
  }
}
