import { Injectable, Logger } from '@nestjs/common';
import { Codec } from './codec';
import { describeError } from './errors';
import {
  IdempotencyAnswerNotKeptException,
  IdempotencyKeyReusedException,
} from '../nest/exceptions';
import type { Answer } from './answer';
import { Attempt } from './attempt';
import { Endings } from './endings';
import { responseOf } from './error-policy';
import type { OperationRequest, Outcome } from './operation';
import { Operations, type Replay } from './operations';
import { repeatOutcome, type StoredOutcome, storeOutcome } from './stored-outcome';

/** Runs operations outside HTTP, where the answer is the returned value or the final error. */
@Injectable()
export class ValueOperations {
  private readonly logger = new Logger('Idempotency');

  constructor(
    private readonly operations: Operations,
    private readonly endings: Endings,
    private readonly codec: Codec,
  ) {}

  /** Runs the handler once, and gives every later caller the same value or final error. */
  async run<T>(request: OperationRequest, handler: () => T | Promise<T>): Promise<T> {
    const attempt = await this.operations.begin(request);
    if (!(attempt instanceof Attempt)) return repeatOutcome(this.read(attempt)) as T;

    const outcome = await attempt.run(handler);
    const answer = this.answerOf(attempt, outcome);
    const refusal = await this.endings.answer(attempt, responseOf(outcome), answer);
    if (refusal) throw refusal;
    if (outcome.failed) throw outcome.error;
    return outcome.value;
  }

  private answerOf({ settings }: Attempt, outcome: Outcome): Answer {
    try {
      const limit = { maxBytes: settings.maxAnswerBytes };
      return { kind: 'outcome', content: this.codec.encode(storeOutcome(outcome), limit) };
    } catch (error) {
      this.logger.error(`An answer cannot be kept, so retries get 410. ${describeError(error)}`);
      return { kind: 'not_kept' };
    }
  }

  private read(replay: Replay): StoredOutcome {
    if (replay.kind !== 'outcome') throw new IdempotencyKeyReusedException();
    try {
      return this.codec.decode(replay.content) as StoredOutcome;
    } catch (error) {
      this.logger.error(`A saved answer cannot be read. ${describeError(error)}`);
      throw new IdempotencyAnswerNotKeptException(error);
    }
  }
}
