import { describeError, type Log, type Refusal } from './errors';
import type { RecordKind } from './store';
import { effectWatch } from './watch';

/** The `code` in the body of each refusal. */
export type IdempotencyErrorCode = `idempotency_${
  Refusal | 'key_missing' | 'key_invalid' | 'scope_invalid' | 'body_unreadable'}`;

interface OperationEvent {
  scope: string;
  key: string;
}

/** Each event's name, and what its listeners get. */
export interface IdempotencyEventMap {
  /** A new operation starts its first attempt. */
  claimed: OperationEvent;
  /** A later attempt starts. */
  takenOver: OperationEvent & { attempt: number; by: 'retry' | 'completer' };
  /** A retry gets the saved answer. */
  replayed: OperationEvent;
  /** A caller gets one of the library's exceptions. */
  refused: { code: IdempotencyErrorCode };
  /** An attempt has ended, and the database knows how. */
  settled: OperationEvent & {
    ending: 'answered' | 'completed' | 'released' | 'freed' | 'parked' | 'interrupted';
    durationMs: number;
  };
  /** An attempt finds that it no longer owns its operation. */
  leaseLost: OperationEvent;
  /** A record of a phase has committed. A call's result commits with the next write. */
  phaseRecorded: OperationEvent & { phase: string; kind: RecordKind };
  /** A foreign call ends without a verdict. */
  callUnknown: OperationEvent & { phase: string };
  /** An operation now waits for an operator. */
  parked: OperationEvent & { reason: string };
  /** An operation without phases failed after an effect, and now waits for an operator. */
  interrupted: OperationEvent & { reason: string };
  /** The inbox has handled an event, or dropped it. */
  eventReceived: { consumer: string; duplicate: boolean };
  /** The broker has confirmed an outbox message, or all its handlers have succeeded. */
  messageDelivered: { id: string; topic: string };
  /** A delivery has failed. The message is tried again, unless it is now a dead letter. */
  messageFailed: { id: string; topic: string; error: string; dead: boolean };
  /** Concurrent requests have shared a statement. */
  batch: { statement: string; size: number };
}

type EventName = keyof IdempotencyEventMap;
type Listener<Name extends EventName> = (event: IdempotencyEventMap[Name]) => unknown;

/** What the library does in this instance. A listener that throws or rejects is only logged. */
export class IdempotencyEvents {
  private readonly listeners = new Map<EventName, Listener<never>[]>();

  /** @internal */
  constructor(private readonly log: Log) {}

  /** Adds a listener, and returns the function that removes it. */
  on<Name extends EventName>(name: Name, listener: Listener<Name>): () => void {
    const current = (): Listener<never>[] => this.listeners.get(name) ?? [];
    this.listeners.set(name, [...current(), listener]);
    return () => {
      const others = current().filter((other) => other !== listener);
      this.listeners.set(name, others);
    };
  }

  /** @internal */
  emit<Name extends EventName>(name: Name, event: IdempotencyEventMap[Name]): void {
    const listeners = this.listeners.get(name) as Listener<Name>[] | undefined;
    if (!listeners) return;
    const report = (error: unknown): void =>
      this.log.error(`A listener for "${name}" failed. ${describeError(error)}`);
    for (const listener of listeners) {
      try {
        // What a listener sends or writes is no effect of the attempt that it hears of.
        const result = effectWatch.exit(listener, event) as Partial<Promise<unknown>> | undefined;
        void result?.catch?.(report);
      } catch (error) {
        report(error);
      }
    }
  }
}
