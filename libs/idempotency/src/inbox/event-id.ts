import { IdempotencySetupError, IdempotencyUsageError } from '../core/errors';
import { type Identifier, identifierProblem, scopeProblem } from '../core/identifier';
import { text } from '../core/option-rules';

const MAX_IDS = 16;

/** The option is the name of a consumer. */
export const CONSUMER = text(/^[\x20-\x7e]{1,200}$/, '1 to 200 printable ASCII characters');

/** Names an event for the inbox. */
export interface InboxEvent {
  /** Who handles it. Each consumer gets an event once. Stored: keep it when code is renamed. */
  consumer: string;
  /** The event's id, or several, of which any known one makes it a duplicate. */
  id: Identifier | readonly Identifier[];
  /** Keeps apart senders whose ids may collide. */
  scope?: Identifier;
  /**
   * `true`: what the handler does outside the transaction may happen again. `false`: it has effects
   * that cannot be seen, so it never runs a second time. Default: its effects are watched.
   */
  repeatable?: boolean;
}

/** An event as the inbox stores it. */
export interface Marker {
  consumer: string;
  scope: string;
  ids: string[];
  repeatable?: boolean;
}

/** Throws where a decorator's options name no consumer. */
export function requireConsumer(place: string, options?: { consumer?: string }): void {
  if (options?.consumer !== undefined) return;
  throw new IdempotencySetupError(
    `${place} needs a "consumer": a lasting name, under which the events that it has handled are kept.`,
  );
}

/** Throws on an event without a usable id, which would make all such events duplicates of one. */
export function markerOf({ consumer, id, scope, repeatable }: InboxEvent): Marker {
  if (!CONSUMER.accepts(consumer)) {
    throw new IdempotencyUsageError(`The "consumer" of an event must be ${CONSUMER.expected}.`);
  }
  const ids: unknown[] = Array.isArray(id) ? Array.from(id) : [id];
  if (ids.length === 0 || ids.length > MAX_IDS) {
    throw new IdempotencyUsageError(
      `An event for "${consumer}" has ${ids.length} ids, and must have 1 to ${MAX_IDS}.`,
    );
  }
  const stored = (part: string, value: unknown): string => {
    const problem = part === 'scope' ? scopeProblem(value) : identifierProblem(value);
    if (!problem) return String(value);
    throw new IdempotencyUsageError(
      `The ${part} of an event for "${consumer}" ${problem}, so the event was not handled. It must be a string or a whole number.`,
    );
  };
  return {
    consumer,
    repeatable,
    scope: scope === undefined ? '' : stored('scope', scope),
    // Sorted, so that two deliveries with overlapping ids lock them in the same order.
    ids: [...new Set(ids.map((each) => stored('id', each)))].sort(),
  };
}
