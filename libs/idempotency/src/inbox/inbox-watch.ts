import { runOnce } from '../core/attempt';
import { Effects } from '../core/effects';
import { UnfinishedError } from '../core/errors';
import { fingerprintOf } from '../core/fingerprint';
import type { RequestGate } from '../core/requests';
import type { Runtime } from '../core/runtime';
import type { OperationSettings } from '../core/settings';
import { type EffectWatch, effectWatch } from '../core/watch';
import { IdempotencyAnswerNotKeptException } from '../nest/exceptions';
import { transactionScope } from '../postgres/transaction';
import type { Marker } from './event-id';

const LATE_WRITE =
  'A write was refused: the handler that began it has failed, and its event will come again. Await every write of a handler.';

/** Stops the handler of an event that an operator has closed, or that was handled long ago. */
export class AlreadyHandled extends Error {}

/**
 * Watches an event's handler for what the rollback of its transaction does not undo. Most have no
 * such effect, so only the first one starts an operation, in the scope `inbox:<consumer>`. That
 * holds the mark, and stops the same effect of a redelivery.
 */
export class InboxWatch implements EffectWatch {
  private readonly handled = Promise.withResolvers<void>();
  private started?: Promise<Effects[]>;
  private effects: Effects[] = [];
  private readonly operations: Promise<unknown>[] = [];
  private failure?: unknown;
  private isRolledBack = false;
  private watchUntil = Infinity;

  constructor(
    private readonly runtime: Runtime,
    private readonly marker: Marker,
    private readonly settings: OperationSettings,
  ) {}

  get watchesWrites(): boolean {
    return !this.settings.repeatable && performance.now() < this.watchUntil;
  }

  /** Whether the handler may run again. */
  get isClean(): boolean {
    return this.failure === undefined && this.effects.every(({ count }) => count === 0);
  }

  gate(): RequestGate | undefined {
    if (!this.watchesWrites) return undefined;
    return {
      beforeSend: (request) => this.ask((effects) => effects.gate()?.beforeSend(request)),
      cancel: () => undefined,
    };
  }

  beforeWrite(): Promise<void> {
    // No mark could stop the same write inside the transaction of a redelivery.
    if (this.isRolledBack) return Promise.reject(new UnfinishedError(LATE_WRITE));
    return this.ask((effects) => effects.beforeWrite());
  }

  /** For a handler whose effects cannot be seen: its operation marks itself as it starts. */
  declare(): Promise<void> {
    return this.ask(() => undefined);
  }

  /** A handler that has caught the error of a stopped effect must not commit. */
  throwIfStopped(): void {
    if (this.failure !== undefined) throw this.failure as Error;
  }

  /** The transaction has ended. Resolves when the operation has too, if there is one. */
  async end(error?: unknown): Promise<void> {
    this.isRolledBack = error !== undefined;
    this.handled.promise.catch(() => undefined);
    if (error === undefined) this.handled.resolve();
    else this.handled.reject(error);
    if (this.started) await Promise.allSettled(this.operations);
  }

  /** The handler has ended. After a failure, what it leaves running is watched for one more lease term. */
  close(): void {
    this.watchUntil = this.isRolledBack ? performance.now() + this.settings.leaseMs : 0;
  }

  private async ask(question: (effects: Effects) => Promise<void> | undefined): Promise<void> {
    if (!this.watchesWrites) return;
    try {
      // One for each id, since a redelivery may share only one of them.
      this.effects = await (this.started ??= Promise.all(
        this.marker.ids.map((id) => this.start(id)),
      ));
      await transactionScope.exit(() =>
        Promise.all(this.effects.map(async (each) => question(each))),
      );
    } catch (error) {
      throw (this.failure ??= error);
    }
  }

  private start(id: string): Promise<Effects> {
    const { consumer, scope } = this.marker;
    const request = {
      scope: scope ? `inbox:${consumer}:${scope}` : `inbox:${consumer}`,
      key: id,
      fingerprint: fingerprintOf(['inbox', consumer, scope]),
      handler: `The consumer "${consumer}"`,
      settings: this.settings,
    };
    return new Promise((resolve, reject) => {
      const awaitHandler = (): Promise<void> => {
        resolve(effectWatch.getStore() as Effects);
        return this.handled.promise;
      };
      const operation = transactionScope.exit(() => runOnce(this.runtime, request, awaitHandler));
      this.operations.push(operation);
      operation.then(
        () => reject(new AlreadyHandled()),
        (error: Error) =>
          reject(error instanceof IdempotencyAnswerNotKeptException ? new AlreadyHandled() : error),
      );
    });
  }
}
