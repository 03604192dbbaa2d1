import type { StoredMessage } from './message';

/** How a message's earlier deliveries went. */
export interface History {
  /** How many have failed. */
  attempts: number;
  /** How many of those it was blamed for. */
  strikes: number;
  /** Whether the last one's lease lapsed, with nothing recorded. */
  abandoned: boolean;
}

/** A message that a relay has read for delivery. */
export interface ClaimedMessage extends StoredMessage, History {
  position: number;
  createdMs: number;
}

/** The next messages of one key, or one message without a key, under a relay's lease. */
export interface Lane {
  key: string;
  owner: string;
  messages: ClaimedMessage[];
  bytes: number;
  /** By `performance.now()`. The database's lease ends no sooner. */
  leasedUntil: number;
}

/** A delivery that has failed, and what follows from it. */
export interface Setback {
  error: string;
  blamed: boolean;
  /** Nothing for a dead letter. */
  delayMs: number | undefined;
}

/** How far a lane got. */
export interface LaneEnd {
  lane: Lane;
  delivered: number;
  /** Set if the message after the delivered ones was tried. */
  setback?: Setback;
}
