import type { RmqContext } from '@nestjs/microservices';
import { setTimeout as sleep } from 'node:timers/promises';
import { nestMicroservices } from '../optional-packages';
import type { Fate } from './event-fate';

/** RabbitMQ redelivers at once, so without a pause a failing event would spin. */
const REQUEUE_AFTER_MS = 1000;

interface Channel {
  ack(message: object): void;
  reject(message: object, requeue: boolean): void;
}

const shares = new WeakMap<object, RabbitmqShare>();

/** One handler's say in the acknowledgement of a message that all its handlers have in common. */
export class RabbitmqShare {
  /** The handler's own context, on whose channel `ack`, `nack` and `reject` are only noted. */
  readonly context: RmqContext;
  private asked?: Fate;
  private verdict?: Fate;

  constructor(delivery: RmqContext) {
    const refuse = (requeue = true): void => void (this.asked = requeue ? 'redeliver' : 'reject');
    const channel = Object.assign(Object.create(delivery.getChannelRef() as Channel) as object, {
      ack: () => void (this.asked ??= 'done'),
      nack: (_message: object, _allUpTo?: boolean, requeue?: boolean) => refuse(requeue),
      reject: (_message: object, requeue?: boolean) => refuse(requeue),
    });
    const { RmqContext } = nestMicroservices();
    this.context = new RmqContext([delivery.getMessage(), channel, delivery.getPattern()]);
    shares.set(this.context, this);
  }

  /** Nothing unless the context is that of a RabbitMQ consumer with `noAck: false`. */
  static of(context: object): RabbitmqShare | undefined {
    return shares.get(context);
  }

  /** Nothing if the library was not reached, and the application has not said either. */
  get fate(): Fate | undefined {
    return this.verdict ?? this.asked;
  }

  /** Runs a handler up to its commit, and notes what should become of the message. */
  async decide<T>(commit: () => Promise<T>, fateOf: (error: unknown) => Fate): Promise<T> {
    // It stands if an interceptor, such as a time limit, stops waiting for the commit.
    this.verdict = 'redeliver';
    try {
      const value = await commit();
      this.verdict = 'done';
      return value;
    } catch (error) {
      this.verdict = this.refusal ?? fateOf(error);
      throw error;
    }
  }

  /** A refused message must not count as handled, or it would come back as a duplicate. */
  throwIfRefused(): void {
    if (this.refusal) throw new Error('The handler refused its message, so it is not handled.');
  }

  private get refusal(): Fate | undefined {
    return this.asked === 'done' ? undefined : this.asked;
  }
}

/** Requeues a message if any handler needs it again, and acknowledges it only if all are done. */
export async function settle(delivery: RmqContext, fates: Fate[]): Promise<void> {
  const channel = delivery.getChannelRef() as Channel;
  const requeue = fates.includes('redeliver');
  if (requeue) await sleep(REQUEUE_AFTER_MS);
  try {
    if (fates.every((fate) => fate === 'done')) channel.ack(delivery.getMessage());
    else channel.reject(delivery.getMessage(), requeue);
  } catch {
    // The channel has closed, so the broker has put the message back already.
  }
}
