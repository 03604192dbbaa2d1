import { Injectable, Logger } from '@nestjs/common';
import { Cipher } from './cipher';
import { LEASE_LOST, sqlState } from '../postgres/sql-errors';
import { LATE, within } from './time-limit';
import type { UnitOfWork } from '../postgres/unit-of-work';
import { describeError } from './errors';
import {
  IdempotencyException,
  IdempotencyKeyInUseException,
  IdempotencyOutcomeUnknownException,
  IdempotencyStoreUnavailableException,
} from '../nest/exceptions';
import { type Answer, encodeAnswer } from './answer';
import type { Attempt } from './attempt';
import { Checkpoints } from './checkpoints';
import { judge, type Response, responseOf, type Verdict } from './error-policy';
import type { Outcome } from './operation';
import { HANDLER, placeOfAnswer } from './phase-record';
import { historyOf } from './review';
import { type Ending, Settler } from './settler';
import { storeOutcome } from './stored-outcome';

/** How long a response is held for a store that does not answer. */
const HOLD_MS = 2000;

/** Ends attempts by the error policy. No method rejects. */
@Injectable()
export class Endings {
  private readonly logger = new Logger('Idempotency');

  constructor(
    private readonly settler: Settler,
    private readonly cipher: Cipher,
    private readonly checkpoints: Checkpoints,
  ) {}

  /** Ends an attempt whose caller waits. Resolves to a refusal if `answer` must not be given. */
  async answer(
    attempt: Attempt,
    response: Response,
    answer: Answer,
  ): Promise<IdempotencyException | undefined> {
    // Outside the hold, whose time limit would let an attempt go on that a test has crashed here.
    if (this.checkpoints.listener) await attempt.reach('before the answer is saved');
    const refusal = await this.saveOrGiveUp(attempt, response, answer);
    if (this.checkpoints.listener) await attempt.reach('after the answer is saved');
    return refusal;
  }

  /** Ends an attempt that was answered for, as by a timeout. Its outcome is kept for the retry. */
  async keepForRetry(attempt: Attempt, outcome: Outcome): Promise<void> {
    const response = responseOf(outcome);
    const undone = attempt.settings.transactional;
    const verdict = undone ? 'release' : this.judge(attempt, response);
    if (verdict !== 'save') return void (await this.giveUp(attempt, verdict, response));

    const { journal, settings } = attempt;
    try {
      if (journal.of(HANDLER).length === 0) {
        const limit = { maxBytes: settings.maxAnswerBytes };
        journal.addLater(journal.make(HANDLER, 'outcome', storeOutcome(outcome), limit)[0]);
      }
    } catch {
      // With phases, the retry can make the outcome again from their records.
      if (!journal.isUsed) return this.forget(attempt);
    }
    await this.settler.settle(attempt, { ending: 'completed' });
  }

  /** Ends an attempt that has had its effect but cannot say how. Retries get 410. */
  async forget(attempt: Attempt): Promise<void> {
    if (attempt.settings.transactional) await this.release(attempt);
    else await this.settler.settle(attempt, this.answered(attempt, { kind: 'not_kept' }));
  }

  /** Ends an attempt that has left no effect outside its phases. */
  async release(attempt: Attempt): Promise<void> {
    await this.giveUp(attempt, 'release', { status: 503 });
  }

  /** Ends an attempt of the completer's. A late retry makes its answer from the records. */
  async complete(attempt: Attempt, outcome: Outcome): Promise<void> {
    const response = responseOf(outcome);
    const verdict = this.judge(attempt, response);
    if (verdict !== 'save') return void (await this.giveUp(attempt, verdict, response));

    // Its rollback left no record, and the late retry must not run it after all.
    const { thrown } = attempt.progress;
    if (thrown) {
      try {
        const stored = storeOutcome({ failed: true, error: thrown.error });
        attempt.journal.addLater(attempt.journal.make(thrown.name, 'outcome', stored)[0]);
      } catch (cause) {
        const error = `The error of phase "${thrown.name}" cannot be recorded. ${describeError(cause)}`;
        return void (await this.settler.settle(attempt, { ending: 'parked', error }));
      }
    }
    await this.settler.settle(attempt, { ending: 'completed' });
  }

  /** What the error policy says. A `saveIf` that throws leaves it to the default one. */
  judge(attempt: Attempt, response: Response): Verdict {
    const history = historyOf(attempt);
    try {
      return judge(response, history, attempt.settings.saveIf);
    } catch (error) {
      this.logger.error(`The option "saveIf" threw. ${describeError(error)}`);
      return judge(response, history);
    }
  }

  private async saveOrGiveUp(
    attempt: Attempt,
    response: Response,
    answer: Answer,
  ): Promise<IdempotencyException | undefined> {
    const verdict = this.judge(attempt, response);
    if (verdict !== 'save') return this.giveUp(attempt, verdict, response);

    const ending = this.answered(attempt, answer);
    if (attempt.unit && response.error === undefined) {
      return this.commit(attempt, attempt.unit, ending);
    }
    const saved = await within(HOLD_MS, this.settler.settle(attempt, ending));
    // The work of a success has committed, so its client may know while the save goes on.
    if (saved === true || (saved === LATE && response.status < 400)) return undefined;
    if (saved === false) return new IdempotencyKeyInUseException();
    return attempt.progress.callSent
      ? new IdempotencyOutcomeUnknownException()
      : new IdempotencyStoreUnavailableException();
  }

  private answered(attempt: Attempt, answer: Answer): Ending {
    const stored = this.cipher.seal(encodeAnswer(answer), placeOfAnswer(attempt));
    return { ending: 'answered', answer: stored };
  }

  private async commit(
    attempt: Attempt,
    unit: UnitOfWork,
    ending: Ending,
  ): Promise<IdempotencyException | undefined> {
    try {
      await this.settler.settleIn(unit, attempt, ending);
      return undefined;
    } catch (error) {
      if (sqlState(error) === LEASE_LOST) attempt.lease.lose();
      this.logger.error(`A handler's transaction did not commit. ${describeError(error)}`);
      await this.giveUp(attempt, 'release', { status: 503, error });
      return new IdempotencyStoreUnavailableException(error);
    }
  }

  private async giveUp(
    attempt: Attempt,
    verdict: Exclude<Verdict, 'save'>,
    response: Response,
  ): Promise<IdempotencyException | undefined> {
    const { trouble, callSent } = attempt.progress;
    const ending = trouble?.parks ? 'parked' : verdict === 'free' ? 'freed' : 'released';
    const error = reasonOf(trouble?.error ?? response.error) ?? `Status ${response.status}`;
    const settled = attempt.rollBack().then(() => this.settler.settle(attempt, { ending, error }));
    await within(HOLD_MS, settled);

    if (response.error instanceof IdempotencyException) return undefined;
    const hidesTrouble = trouble !== undefined && response.error === undefined;
    return callSent || hidesTrouble
      ? new IdempotencyOutcomeUnknownException(response.error)
      : undefined;
  }
}

/** For the operator: what lies behind a refusal of the library's. */
function reasonOf(error: unknown): string | undefined {
  if (error instanceof IdempotencyException && error.cause) return reasonOf(error.cause);
  return error === undefined ? undefined : describeError(error);
}
