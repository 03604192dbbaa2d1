import { Injectable, Logger } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { delayAfter } from './backoff';
import type { UnitOfWork } from '../postgres/unit-of-work';
import { describeError } from './errors';
import { IdempotencyEvents } from './events';
import type { Attempt } from './attempt';
import { type Settlement, SettlementsStore } from './settlements.store';

const RETRIES = { minDelayMs: 5, maxDelayMs: 1000 };

/** How an attempt ends, less what the attempt itself knows. */
export type Ending = Pick<Settlement, 'ending' | 'answer' | 'error'>;

/** Writes the end of an attempt to the store. */
@Injectable()
export class Settler {
  private readonly logger = new Logger('Idempotency');

  constructor(
    private readonly store: SettlementsStore,
    private readonly events: IdempotencyEvents,
  ) {}

  /** Keeps trying for as long as the lease is held. Resolves to `false` if it was lost first. */
  async settle(attempt: Attempt, ending: Ending): Promise<boolean> {
    const { lease, journal } = attempt;
    const settlement = settlementOf(attempt, ending);
    for (let failures = 0; !lease.isLost; await sleep(delayAfter(++failures, RETRIES))) {
      try {
        if (!ending.answer) await journal.flush();
        const problem = await this.store.settle(settlement);
        if (problem === 'lost') break;
        if (problem === 'busy') continue;
        this.report(attempt, ending);
        return true;
      } catch (error) {
        if (failures > 0 || lease.isLost) continue;
        this.logger.warn(`The end of an attempt is not saved yet. ${describeError(error)}`);
      }
    }
    lease.lose();
    attempt.end();
    return false;
  }

  /** Commits the handler's transaction with the answer in it, or throws. */
  async settleIn(unit: UnitOfWork, attempt: Attempt, ending: Ending): Promise<void> {
    const settlement = settlementOf(attempt, ending);
    await unit.commit([this.store.fencingStatement(settlement, attempt.journal.isUsed)]);
    this.report(attempt, ending);
  }

  private report(attempt: Attempt, { ending, error }: Ending): void {
    const { scope, key, state, startedAt } = attempt;
    attempt.end();
    this.events.emit('settled', { scope, key, ending, durationMs: performance.now() - startedAt });
    if (ending === 'parked' && state === 'open') {
      this.logger.error('An operation is parked and needs an operator: payonce keys list --stuck');
      this.events.emit('parked', { scope, key, reason: error ?? '' });
    }
  }
}

function settlementOf(attempt: Attempt, { ending, answer, error }: Ending): Settlement {
  const { retentionMs } = attempt.settings;
  const delayMs = answer ? 0 : attempt.journal.resumeDelayMs();
  return { ownership: attempt, ending, answer, error, retentionMs, delayMs };
}
