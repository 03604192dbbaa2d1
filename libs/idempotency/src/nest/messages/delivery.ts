import { type CallHandler, type ExecutionContext, Logger } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { lastValueFrom, toArray } from 'rxjs';
import { delayAfter } from '../../core/timing';
import { describeError } from '../../core/errors';
import { isDatabaseError } from '../../postgres/sql-errors';
import { IdempotencyKeyInUseException, IdempotencyStoreUnavailableException } from '../exceptions';

const WHILE_HELD = { minDelayMs: 50, maxDelayMs: 2000 };

/** About ten seconds. */
const TRIES_BEFORE_WARNING = 10;

/** What the broker is told about a message. */
export type Disposition = 'acknowledge' | 'redeliver' | 'reject';

/** How long a message may stay in the process without an answer to its broker. */
export interface Hold {
  /** By `performance.now()`. */
  deadline: number;
  /** Aborts when the consumer stops, or loses the message to another. */
  signal: AbortSignal;
}

/** Waits, but not beyond the hold. Resolves to whether that still lasts. */
export async function pause(delayMs: number, { deadline, signal }: Hold): Promise<boolean> {
  const leftMs = Math.max(0, deadline - performance.now());
  await sleep(Math.min(delayMs, leftMs), undefined, { signal }).catch(() => undefined);
  return delayMs < leftMs && !signal.aborted;
}

const deliveries = new WeakMap<object, Delivery>();

/** One message on its way through one handler, and what that handler makes of it. */
export class Delivery {
  /** What the application has told its context. */
  private asked?: Disposition;
  /** What the library has decided, which counts for more. */
  private decided?: Disposition;
  private hasFailed = false;
  private hasEnded = false;

  constructor(
    /** No sender waits for a reply, so none retries. */
    readonly isEvent: boolean,
    /** Its broker can bring it back. */
    readonly isRedeliverable = false,
    private readonly hold?: Hold,
  ) {}

  /** Nothing for a message that has not come through `MessageServers`. */
  static of(context: ExecutionContext): Delivery | undefined {
    return deliveries.get(context.getArgByIndex(1));
  }

  /** Lets the interceptors find this delivery by the context that its handler gets. */
  bind(context: unknown): void {
    if (typeof context === 'object' && context) deliveries.set(context, this);
  }

  /** Notes the application's `ack`, `nack` or `reject`. A refusal outweighs an `ack`. */
  ask(disposition: Disposition): void {
    this.asked = disposition === 'acknowledge' ? (this.asked ?? disposition) : disposition;
  }

  /** Like an `ack`, but after a failure it also says that an exception filter has dealt with that. */
  skip(): void {
    this.ask('acknowledge');
    if (this.hasFailed) this.decided = 'acknowledge';
  }

  /**
   * Runs the handler through `once`, which commits it or skips it. While the key is in use or the
   * store is down, an event is held here, because a queue counts each return toward its limit.
   */
  async run<T>(
    next: CallHandler,
    once: (handler: () => Promise<unknown[]>) => Promise<T>,
    dispositionOf: (error: unknown) => Disposition,
  ): Promise<T> {
    let hasStarted = false;
    const handler = async (): Promise<unknown[]> => {
      hasStarted = true;
      const values = await runHandler(next);
      // Committed, a refused message would come back as a duplicate.
      if (this.refusal) throw new Error('The handler refused its message, so it is not handled.');
      return values;
    };

    // It stands if an interceptor, such as a time limit, stops waiting for the commit.
    if (this.isEvent) this.decided = 'redeliver';
    for (let tries = 1; ; tries++) {
      try {
        const result = await once(handler);
        this.decided = 'acknowledge';
        return result;
      } catch (error) {
        // A handler that has started may have changed its payload, and needs a fresh one.
        if (!hasStarted && isWorthWaiting(error) && (await this.wait(tries, error))) continue;
        this.fail(dispositionOf(error));
        throw error;
      }
    }
  }

  /** Notes a failure. A request is acknowledged all the same, because its sender gets the error. */
  fail(disposition: Disposition): void {
    this.hasFailed = true;
    this.decided = this.refusal ?? (this.isEvent ? disposition : 'acknowledge');
  }

  /** Nothing if the library was not reached, and the application has not said either. */
  get disposition(): Disposition | undefined {
    return this.decided ?? this.asked;
  }

  /** Its guards, interceptors and filters have ended, so nobody waits for another try. */
  end(): void {
    this.hasEnded = true;
  }

  private get refusal(): Disposition | undefined {
    return this.asked === 'acknowledge' ? undefined : this.asked;
  }

  private async wait(tries: number, reason: unknown): Promise<boolean> {
    if (!this.isEvent || !this.hold) return false;
    if (tries === TRIES_BEFORE_WARNING) {
      new Logger('Idempotency').warn(`An event is held, and tried again. ${describeError(reason)}`);
    }
    return (await pause(delayAfter(tries, WHILE_HELD), this.hold)) && !this.hasEnded;
  }
}

function isWorthWaiting(error: unknown): boolean {
  return (
    error instanceof IdempotencyKeyInUseException ||
    error instanceof IdempotencyStoreUnavailableException ||
    isDatabaseError(error)
  );
}

/** Resolves to all that the handler emits. */
export function runHandler(next: CallHandler): Promise<unknown[]> {
  return lastValueFrom(next.handle().pipe(toArray()));
}
