import { Injectable, Logger } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { delayAfter } from './backoff';
import { Database } from '../postgres/database';
import { describeError, IdempotencyUsageError } from './errors';
import {
  IdempotencyAnswerNotKeptException,
  IdempotencyException,
  IdempotencyKeyInUseException,
  IdempotencyKeyReusedException,
  IdempotencyStoreUnavailableException,
} from '../nest/exceptions';
import { type Answer, decodeAnswer } from './answer';
import { Attempt } from './attempt';
import { AttemptServices } from './attempt-services';
import { ClaimsStore, type Found } from './claims.store';
import { decide } from './decide';
import { ExpiryStore } from './expiry.store';
import type { OperationRequest } from './operation';
import { placeOfAnswer } from './phase-record';
import { TakeoversStore } from './takeovers.store';

/** Each lost race means that another request got ahead, so a few are as good as a live lease. */
const MAX_RACES = 4;

const WHILE_WAITING = { minDelayMs: 5, maxDelayMs: 100 };
const OUTAGE_LOG_INTERVAL_MS = 10_000;

/** A saved answer that can be given again. */
export type Replay = Exclude<Answer, { kind: 'not_kept' }>;

/** The way into an operation, for every transport. */
@Injectable()
export class Operations {
  private readonly logger = new Logger('Idempotency');
  private outageLoggedAt = -Infinity;

  constructor(
    private readonly database: Database,
    private readonly claims: ClaimsStore,
    private readonly takeovers: TakeoversStore,
    private readonly expiry: ExpiryStore,
    private readonly services: AttemptServices,
  ) {}

  /** Resolves to an attempt to run or to the saved answer, or throws the contract's refusal. */
  async begin(request: OperationRequest): Promise<Attempt | Replay> {
    if (this.services.transactions.current()) {
      throw new IdempotencyUsageError(
        'An operation was started inside an open transaction. Its claim must commit on its own: start it before the transaction.',
      );
    }
    const deadline = performance.now() + request.settings.waitMs;
    try {
      for (let races = 0, waits = 0; ;) {
        const admitted = await this.admit(request);
        if (typeof admitted !== 'string') return admitted;
        if (admitted === 'raced' && ++races < MAX_RACES) continue;
        const leftMs = deadline - performance.now();
        if (leftMs <= 0) throw new IdempotencyKeyInUseException();
        await sleep(Math.min(delayAfter(++waits, WHILE_WAITING), leftMs));
      }
    } catch (error) {
      throw this.refusal(error);
    }
  }

  private async admit(request: OperationRequest): Promise<Attempt | Replay | 'raced' | 'in_use'> {
    const { running, events } = this.services;
    if (this.database.isClosing) throw new Error('The application is shutting down.');
    const local = running.get(request);
    if (local && !local.lease.isLost) {
      if (local.fingerprint.equals(request.fingerprint)) return 'in_use';
      throw new IdempotencyKeyReusedException();
    }

    const grant = { owner: randomUUID(), askedAt: performance.now() };
    const found = await this.claims.claim(request, grant.owner);
    if (!found) {
      events.emit('claimed', { scope: request.scope, key: request.key });
      return new Attempt(this.services, request, grant);
    }

    switch (decide(found, request.fingerprint)) {
      case 'replay':
        return this.replay(request, found);
      case 'reused':
        throw new IdempotencyKeyReusedException();
      case 'in_use':
        return 'in_use';
      case 'take_over':
        return running.get(request) ? 'in_use' : this.takeOver(request);
      case 'replace':
        await this.expiry.deleteOne(request);
        return 'raced';
      case 'claim_again':
        return 'raced';
    }
  }

  private async takeOver(request: OperationRequest): Promise<Attempt | 'raced'> {
    const askedAt = performance.now();
    const taken = await this.takeovers.takeOver(request, request.settings.leaseMs);
    if (!taken) return 'raced';
    const { scope, key, owner, attempts } = taken;
    this.services.events.emit('takenOver', { scope, key, attempt: attempts, by: 'retry' });
    return new Attempt(this.services, request, { owner, askedAt, taken });
  }

  private async replay(request: OperationRequest, found: Found): Promise<Replay | 'raced'> {
    const stored = found.answer ?? (await this.claims.readAnswer(request));
    if (!stored) return 'raced';
    const answer = this.open(request, stored);
    if (answer.kind === 'not_kept') throw new IdempotencyAnswerNotKeptException();
    this.services.events.emit('replayed', { scope: request.scope, key: request.key });
    return answer;
  }

  private open(request: OperationRequest, stored: Buffer): Answer {
    try {
      return decodeAnswer(this.services.cipher.open(stored, placeOfAnswer(request)));
    } catch (error) {
      this.logger.error(`A saved answer cannot be read. ${describeError(error)}`);
      throw new IdempotencyAnswerNotKeptException(error);
    }
  }

  private refusal(error: unknown): IdempotencyException {
    if (error instanceof IdempotencyException) return error;
    if (performance.now() - this.outageLoggedAt > OUTAGE_LOG_INTERVAL_MS) {
      this.outageLoggedAt = performance.now();
      this.logger.error(`Requests get 503: the store is unavailable. ${describeError(error)}`);
    }
    return new IdempotencyStoreUnavailableException(error);
  }
}
