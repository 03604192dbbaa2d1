import type { History } from './lane';
import type { OutboxMessage } from './message';

/** A delivery that has failed. */
export interface Failure {
  error: unknown;
  /** Whether it brings the message closer to being a dead letter. An outage does not. */
  blamed: boolean;
}

/** Where messages go: a broker, or the application's own handlers. */
export abstract class Destination {
  /** Whether this instance has anything to deliver to. */
  abstract readonly exists: boolean;

  /** Whether it seems to be down, so that the relay should slow to its polling interval. */
  abstract readonly isDown: boolean;

  /** Resolves to nothing once the message is safe, and never rejects. */
  abstract deliver(message: OutboxMessage, history: History): Promise<Failure | undefined>;
}
