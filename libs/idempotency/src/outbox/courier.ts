import { Inject, Injectable, Logger } from '@nestjs/common';
import { describeError } from '../core/errors';
import { IdempotencyEvents } from '../core/events';
import { Destination, type Failure } from './destination';
import type { ClaimedMessage, Lane, LaneEnd } from './lane';
import { LanesStore } from './lanes.store';
import type { MessageContent } from './message';
import { MessageCodec } from './message-codec';
import { OUTBOX_SETTINGS, type OutboxSettings } from './outbox-settings';
import { setbackOf } from './setback';

/** After this long a busy key records its progress, and lets other keys have a turn. */
const TURN_MS = 1000;

const LOG_INTERVAL_MS = 10_000;

/** Delivers the messages of a lane, each only after the one before it is safe. */
@Injectable()
export class Courier {
  private readonly logger = new Logger('Outbox');
  private warnedAt = -Infinity;

  constructor(
    @Inject(OUTBOX_SETTINGS) private readonly settings: OutboxSettings,
    private readonly destination: Destination,
    private readonly store: LanesStore,
    private readonly codec: MessageCodec,
    private readonly events: IdempotencyEvents,
  ) {}

  /** Resolves to how many it has delivered, once that is recorded. It never rejects. */
  async carry(lane: Lane, stopping: AbortSignal): Promise<number> {
    const end = await this.deliverInOrder(lane, stopping);
    try {
      await this.store.settle(end);
      this.reportSetback(end);
    } catch (error) {
      this.warn(`Deliveries could not be recorded, and will be repeated. ${describeError(error)}`);
    }
    return end.delivered;
  }

  private async deliverInOrder(lane: Lane, stopping: AbortSignal): Promise<LaneEnd> {
    const turnEndsAt = performance.now() + TURN_MS;
    let delivered = 0;
    for (const message of lane.messages) {
      if (stopping.aborted || performance.now() > Math.min(turnEndsAt, lane.leasedUntil)) break;
      const failure = await this.deliver(message);
      if (failure) return { lane, delivered, setback: setbackOf(failure, message, this.settings) };
      delivered++;
      this.events.emit('messageDelivered', { id: message.id, topic: message.topic });
    }
    return { lane, delivered };
  }

  private deliver(stored: ClaimedMessage): Failure | Promise<Failure | undefined> {
    let content: MessageContent;
    try {
      content = this.codec.decode(stored);
    } catch (error) {
      return { error: new Error(`It cannot be read. ${describeError(error)}`), blamed: true };
    }
    const { id, topic, key, createdMs } = stored;
    const { payload, headers } = content;
    const createdAt = new Date(createdMs);
    const message = { id, topic, key: key || undefined, payload, headers, createdAt };
    return this.destination.deliver(message, stored);
  }

  private reportSetback({ lane, delivered, setback }: LaneEnd): void {
    if (!setback) return;
    const { id, topic } = lane.messages[delivered];
    const { error, delayMs } = setback;
    const dead = delayMs === undefined;
    this.events.emit('messageFailed', { id, topic, error, dead });
    if (dead) this.logger.error(`Message ${id} for "${topic}" is a dead letter. ${error}`);
    else this.warn(`Message ${id} for "${topic}" has failed, and is tried again. ${error}`);
  }

  /** In an outage every message fails alike. */
  private warn(text: string): void {
    if (performance.now() - this.warnedAt < LOG_INTERVAL_MS) return;
    this.warnedAt = performance.now();
    this.logger.warn(text);
  }
}
