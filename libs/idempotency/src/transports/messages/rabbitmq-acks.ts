import { Injectable } from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';

type Settle = (message: object, ...flags: boolean[]) => void;
type Channel = Record<'ack' | 'nack' | 'reject', Settle>;

/** Nest's RabbitMQ server, which alone knows whether its messages await an acknowledgement. */
interface Server {
  noAck?: boolean;
  channel?: { _channel?: Channel } | null;
}

/** The ways to settle one message. Only the first that is used counts. */
export interface Acks {
  ack(): void;
  requeue(): void;
  /** Sends it to the queue's dead-letter exchange, or drops it if there is none. */
  reject(): void;
}

/** Settles RabbitMQ messages, as a handler that a duplicate skips cannot do itself. */
@Injectable()
export class RabbitmqAcks {
  private readonly guarded = new WeakSet<Channel>();

  constructor(private readonly modules: ModulesContainer) {}

  /** Nothing unless the context is that of a RabbitMQ consumer with `noAck: false`. */
  of(context: unknown): Acks | undefined {
    const rabbitmq = context as { getChannelRef?(): Channel; getMessage(): object } | undefined;
    const channel = rabbitmq?.getChannelRef?.();
    if (!channel || !this.awaitsAcks(channel)) return undefined;
    const message = rabbitmq!.getMessage();
    const settle = (how: keyof Channel, ...flags: boolean[]): void => {
      try {
        channel[how](message, ...flags);
      } catch {
        // The channel has closed, so the broker has put the message back already.
      }
    };
    return {
      ack: () => settle('ack'),
      requeue: () => settle('reject', true),
      reject: () => settle('reject', false),
    };
  }

  private awaitsAcks(channel: Channel): boolean {
    if (this.guarded.has(channel)) return true;
    const servers: Server[] = [];
    const registry = this.modules.getRpcTargetRegistry<Server>();
    registry.subscribe((server) => servers.push(server)).unsubscribe();
    if (!servers.some((server) => !server.noAck && server.channel?._channel === channel)) {
      return false;
    }
    ignoreRepeats(channel);
    this.guarded.add(channel);
    return true;
  }
}

/** The application may settle a message too, and at a second time the broker closes the channel. */
function ignoreRepeats(channel: Channel): void {
  const settled = new WeakSet<object>();
  for (const how of ['ack', 'nack', 'reject'] as const) {
    const settle = channel[how].bind(channel);
    channel[how] = (message, ...flags) => {
      if (settled.has(message)) return;
      settled.add(message);
      settle(message, ...flags);
    };
  }
}
