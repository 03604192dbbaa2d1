import { setTimeout as sleep } from 'node:timers/promises';
import type { Acks } from '../transports/messages/rabbitmq-acks';

/** RabbitMQ redelivers at once, so without a pause a failing event would spin. */
const REQUEUE_AFTER_MS = 1000;

/** The part of Nest's `RmqContext` that handlers settle messages through. */
export interface RabbitmqContext {
  getChannelRef(): object;
}

/**
 * A message that awaits its acknowledgement, which must not come before the commit. So its handlers
 * get a channel on which `ack` does nothing, and `nack` and `reject` are only noted.
 */
export class RabbitmqDelivery {
  private fate: keyof Acks = 'ack';
  private refused = false;
  private running = 0;

  constructor(
    context: RabbitmqContext,
    private readonly acks: Acks,
  ) {
    const refuse = (requeue = true): void => {
      this.refused = true;
      this.fate = requeue || this.fate === 'requeue' ? 'requeue' : 'reject';
    };
    const channel = Object.assign(Object.create(context.getChannelRef()) as object, {
      ack: () => undefined,
      nack: (_message: object, _allUpTo?: boolean, requeue?: boolean) => refuse(requeue),
      reject: (_message: object, requeue?: boolean) => refuse(requeue),
    });
    context.getChannelRef = () => channel;
  }

  /** Runs one of the message's handlers. The last of them to end settles the message. */
  async handle<T>(commit: () => Promise<T>): Promise<T> {
    this.running++;
    try {
      return await commit();
    } catch (error) {
      if (!this.refused) this.fate = 'requeue';
      throw error;
    } finally {
      if (--this.running === 0) await this.settle();
    }
  }

  /** The id of a refused message must not commit, or it would come back as a duplicate. */
  throwIfRefused(): void {
    if (this.refused) throw new Error('The handler refused its message, and was rolled back.');
  }

  private async settle(): Promise<void> {
    if (this.fate === 'requeue') await sleep(REQUEUE_AFTER_MS);
    this.acks[this.fate]();
  }
}
