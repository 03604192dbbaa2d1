import { Injectable } from '@nestjs/common';
import { Batcher } from '../postgres/batcher';
import { Database } from '../postgres/database';
import { bytesArray, plainArray, textArray } from '../postgres/parameters';
import type { Statement } from '../postgres/pipeline';
import { type IdempotencyEventMap, IdempotencyEvents } from './events';
import type { Ownership, WriteProblem } from './operation';
import { ownerParameters, type Problems, problemsOf } from './owner-writes';

/** How an attempt ends. */
export interface Settlement {
  ownership: Ownership;
  ending: IdempotencyEventMap['settled']['ending'];
  retentionMs: number;
  /** With `answered`: the answer as it is stored. The phase records are erased. */
  answer?: Buffer;
  /** With `released`: how long the completer leaves it alone. */
  delayMs?: number;
  error?: string;
}

/** Ends attempts: saves their answers, or gives their leases up. */
@Injectable()
export class SettlementsStore {
  private readonly batcher = new Batcher({
    run: (settlements: Settlement[]) => this.settleAll(settlements),
    mayGather: () => this.database.isCrowded(),
    weigh: ({ answer }) => answer?.length ?? 0,
  });

  constructor(
    private readonly database: Database,
    private readonly events: IdempotencyEvents,
  ) {}

  /** Resolves to nothing once it has committed. It is safe to repeat. */
  async settle(settlement: Settlement): Promise<WriteProblem | undefined> {
    const problem = await this.batcher.add(settlement);
    // This is what a repeat finds after its first sending went through.
    const isRepeat = problem === 'ended' || (problem === 'lost' && settlement.ending === 'freed');
    return isRepeat ? undefined : problem;
  }

  /** Saves an answer as the last statement of a transaction, which it fails if the lease is lost. */
  fencingStatement(
    { ownership, answer, retentionMs }: Omit<Settlement, 'ending'>,
    hasRecords: boolean,
  ): Statement {
    return {
      text: `CALL ${this.database.schema}.idempotency_answer_or_fail($1, $2, $3, $4, $5, $6)`,
      isCommand: true,
      values: [ownership.scope, ownership.key, ownership.owner, answer, retentionMs, hasRecords],
    };
  }

  /** Ends several attempts. It skips those that another transaction has locked. */
  statement(settlements: Settlement[]): Statement {
    return {
      text: `CALL ${this.database.schema}.idempotency_settle($1, $2, $3, $4, $5, $6, $7, $8, NULL)`,
      values: [
        ...ownerParameters(settlements.map(({ ownership }) => ownership)),
        textArray(settlements.map(({ ending }) => ending)),
        bytesArray(settlements.map(({ answer }) => answer)),
        plainArray(settlements.map(({ retentionMs }) => retentionMs)),
        plainArray(settlements.map(({ delayMs }) => delayMs ?? 0)),
        textArray(settlements.map(({ error }) => error?.replaceAll('\0', ''))),
      ],
    };
  }

  private async settleAll(settlements: Settlement[]): Promise<(WriteProblem | undefined)[]> {
    this.events.emit('batch', { statement: 'settle', size: settlements.length });
    const [{ rows }] = await this.database.send([this.statement(settlements)]);
    return problemsOf(settlements, rows as Problems[]);
  }
}
