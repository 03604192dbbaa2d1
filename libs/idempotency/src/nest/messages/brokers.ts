import { Logger } from '@nestjs/common';
import type {
  KafkaContext,
  RmqContext,
  Server,
  ServerKafka,
  ServerRMQ,
} from '@nestjs/microservices';
import { hash } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { delayAfter } from '../../core/timing';
import { describeError, IdempotencySetupError } from '../../core/errors';
import { nestMicroservices } from '../optional-packages';
import { type Delivery, type Disposition, type Hold, pause } from './delivery';
import { kafkaSettingsOf, type RabbitMqSettings, rabbitMqSettingsOf } from './internals';

/**
 * RabbitMQ closes the channel of a consumer that keeps a message beyond its timeout: 30 minutes,
 * which an operator may lower, though hardly under five.
 */
const MAX_HOLD_MS = 4 * 60_000;
const REDELIVERY = { minDelayMs: 1000, maxDelayMs: MAX_HOLD_MS };
const MAX_COUNTED_MESSAGES = 10_000;

/** That of a quorum queue since RabbitMQ 4. */
const DEFAULT_DELIVERY_LIMIT = 20;

/** kafkajs sends a heartbeat only if its own interval has passed, so asking often costs nothing. */
const HEARTBEAT_MS = 500;

/** What differs between Nest's transports. */
export interface Broker {
  /** It can bring back a message whose handler has failed. */
  readonly redelivers: boolean;
  /** Throws if the server would lose this handler's events. */
  check(handlerName: string, isEventHandler: boolean): void;
  receive(context: unknown): ReceivedMessage | Promise<ReceivedMessage>;
}

/** A message whose broker has not been answered yet. */
export interface ReceivedMessage {
  hold: Hold;
  /** One handler's own context, on which an acknowledgement is only noted. */
  contextFor(delivery: Delivery): unknown;
  /** Answers the broker, after all handlers have ended. */
  finish(disposition: Disposition): Promise<void>;
}

/** The broker behind a server. `closing` aborts when the server begins to close. */
export function brokerOf(server: Server, closing: AbortSignal, maxRunMs: number): Broker {
  const { ServerKafka, ServerRMQ } = nestMicroservices();
  if (server instanceof ServerRMQ) return new RabbitMq(server);
  if (server instanceof ServerKafka) return new Kafka(server, closing);
  return new OtherTransport(server, closing, maxRunMs);
}

// The parts of amqplib that are used here.
interface AmqpMessage {
  content: Buffer;
  properties: { headers?: Record<string, unknown> };
}
interface AmqpChannel extends EventEmitter {
  ack(message: AmqpMessage): void;
  reject(message: AmqpMessage, requeue: boolean): void;
  assertQueue(name: string, options: object): Promise<unknown>;
  sendToQueue(name: string, content: Buffer, options: object): void;
  waitForConfirms(): Promise<void>;
  close(): Promise<void>;
}
interface AmqpConnectionManager {
  connection: { createConfirmChannel(): Promise<AmqpChannel> };
}

class RabbitMq implements Broker {
  readonly redelivers = true;
  private readonly logger = new Logger('Idempotency');
  private readonly settings: RabbitMqSettings;
  private readonly queueArguments: Record<string, unknown>;
  private readonly closings = new WeakMap<AmqpChannel, AbortSignal>();
  /** By the hash of a message, because only a quorum queue counts its deliveries. */
  private readonly failures = new Map<string, number>();

  constructor(private readonly server: ServerRMQ) {
    this.settings = rabbitMqSettingsOf(server);
    this.queueArguments = { ...(this.settings.queueOptions?.arguments as object | undefined) };
  }

  check(handlerName: string): void {
    if (!this.settings.noAck) return;
    throw new IdempotencySetupError(
      `${handlerName} listens on the RabbitMQ queue "${this.settings.queue}", which forgets each message as it delivers it, so a throw or a crash would lose an event. Set "noAck: false" in that server's options; its handlers without @Idempotent() or @Deduplicated must then acknowledge their messages. If the handler is meant for another server, name that transport in its pattern's decorator.`,
    );
  }

  async receive(context: RmqContext): Promise<ReceivedMessage> {
    const channel = context.getChannelRef() as AmqpChannel;
    const message = context.getMessage() as AmqpMessage;
    const timeoutMs = Number(this.queueArguments['x-consumer-timeout'] ?? Infinity);
    const deadline = performance.now() + Math.min(MAX_HOLD_MS, timeoutMs / 2);
    const hold = { deadline, signal: this.closingOf(channel) };
    // Beforehand, because after its last delivery the queue drops it even if this process dies.
    const limit = Number(this.queueArguments['x-delivery-limit'] ?? DEFAULT_DELIVERY_LIMIT);
    const isKept = returnsOf(message) === limit && (await this.keepDeadLetter(message));

    const finish = async (disposition: Disposition): Promise<void> => {
      const requeue =
        disposition === 'redeliver' ||
        (disposition === 'reject' && !isKept && !(await this.keepDeadLetter(message)));
      // RabbitMQ redelivers at once, so the backoff comes first.
      if (requeue) await pause(delayAfter(this.countFailure(message), REDELIVERY), hold);
      else if (this.failures.size > 0) this.failures.delete(hash('sha256', message.content));
      try {
        if (disposition === 'acknowledge') channel.ack(message);
        else channel.reject(message, requeue);
      } catch {
        // The channel has closed, so the broker has put the message back already.
      }
    };
    return { hold, finish, contextFor: (delivery) => this.contextFor(context, delivery) };
  }

  private contextFor(context: RmqContext, delivery: Delivery): RmqContext {
    const refuse = (requeue = true): void => delivery.ask(requeue ? 'redeliver' : 'reject');
    const channel = Object.assign(Object.create(context.getChannelRef() as object) as object, {
      ack: () => delivery.ask('acknowledge'),
      nack: (_message: object, _allUpTo?: boolean, requeue?: boolean) => refuse(requeue),
      reject: (_message: object, requeue?: boolean) => refuse(requeue),
    });
    const { RmqContext } = nestMicroservices();
    return new RmqContext([context.getMessage(), channel, context.getPattern()]);
  }

  /** A hold lasts until the channel closes. Returned any sooner, a message would come straight back. */
  private closingOf(channel: AmqpChannel): AbortSignal {
    if (!this.closings.has(channel)) {
      const closing = new AbortController();
      channel.once('close', () => closing.abort());
      this.closings.set(channel, closing.signal);
    }
    return this.closings.get(channel)!;
  }

  private countFailure(message: AmqpMessage): number {
    const id = hash('sha256', message.content);
    const count = Math.max(this.failures.get(id) ?? 0, returnsOf(message) ?? 0) + 1;
    if (this.failures.size >= MAX_COUNTED_MESSAGES) this.failures.clear();
    this.failures.set(id, count);
    return count;
  }

  /** Copies a message to a queue of its own, unless an exchange takes it. Resolves to whether it is safe. */
  private async keepDeadLetter({ content, properties }: AmqpMessage): Promise<boolean> {
    const { queue, queueOptions } = this.settings;
    const exchange: unknown =
      queueOptions?.deadLetterExchange ?? this.queueArguments['x-dead-letter-exchange'];
    if (exchange !== undefined) return true;

    const name = `${queue || 'payonce'}.dead-letters`;
    // The copy must not expire, go to further queues, or be refused for naming another user.
    const headers = { ...properties.headers, CC: undefined, 'x-delivery-count': undefined };
    const copy = { ...properties, headers, expiration: undefined, userId: undefined };
    try {
      // Its own channel, because a refusal closes the one that it happens on.
      const { connection } = this.server.unwrap<AmqpConnectionManager>();
      const channel = (await connection.createConfirmChannel()).on('error', () => undefined);
      try {
        await channel.assertQueue(name, { durable: true });
        channel.sendToQueue(name, content, { ...copy, persistent: true });
        await channel.waitForConfirms();
      } finally {
        await channel.close().catch(() => undefined);
      }
      this.logger.error(`A message was copied to the queue "${name}", for an operator to look at.`);
      return true;
    } catch (error) {
      this.logger.error(
        `A message could not be copied to the queue "${name}". Allow that, or set "queueOptions.deadLetterExchange". ${describeError(error)}`,
      );
      return false;
    }
  }
}

/** How often a quorum queue has taken the message back. */
function returnsOf({ properties }: AmqpMessage): number | undefined {
  const count = properties.headers?.['x-delivery-count'];
  return typeof count === 'number' ? count : undefined;
}

type KafkaConsumer = ReturnType<KafkaContext['getConsumer']>;
type Offsets = Parameters<KafkaConsumer['commitOffsets']>[0];

class Kafka implements Broker {
  readonly redelivers = true;

  constructor(
    private readonly server: ServerKafka,
    private readonly closing: AbortSignal,
  ) {}

  check(handlerName: string): void {
    if (kafkaSettingsOf(this.server).subscribe?.fromBeginning !== undefined) return;
    throw new IdempotencySetupError(
      `${handlerName} listens on Kafka, where a consumer group without a committed offset skips every event that was sent before it joined. Set "subscribe: { fromBeginning: true }" in that server's options, or "false" if those events are not wanted.`,
    );
  }

  receive(context: KafkaContext): ReceivedMessage {
    const { KafkaContext, KafkaRetriableException } = nestMicroservices();
    const [consumer, heartbeat] = [context.getConsumer(), context.getHeartbeat()];
    const release = new AbortController();
    const abort = (): void => release.abort();
    if (this.closing.aborted) abort();
    this.closing.addEventListener('abort', abort);
    // kafkajs sends no heartbeat while a handler runs. A failed one means that the group is
    // rebalancing and waits for this consumer, so the hold ends.
    const heartbeats = setInterval(() => void heartbeat().catch(abort), HEARTBEAT_MS);
    const offsets: Offsets = [];
    let isFinished = false;

    return {
      hold: { deadline: performance.now() + MAX_HOLD_MS, signal: release.signal },
      contextFor: (delivery) => {
        const commitOffsets = (asked: Offsets): Promise<void> => {
          if (isFinished) return consumer.commitOffsets(asked);
          offsets.push(...asked);
          return Promise.resolve(delivery.skip());
        };
        return new KafkaContext([
          context.getMessage(),
          context.getPartition(),
          context.getTopic(),
          { ...consumer, commitOffsets },
          heartbeat,
          context.getProducer(),
        ]);
      },
      finish: async (disposition) => {
        isFinished = true;
        clearInterval(heartbeats);
        this.closing.removeEventListener('abort', abort);
        // Thrown from here, because an exception filter may have swallowed the handler's error.
        if (disposition === 'redeliver') {
          throw new KafkaRetriableException('The event was not handled, and is delivered again.');
        }
        if (disposition === 'acknowledge' && offsets.length > 0)
          await consumer.commitOffsets(offsets);
      },
    };
  }
}

/** TCP, Redis, NATS and MQTT, which deliver at most once, or a strategy of the application's. */
class OtherTransport implements Broker {
  readonly redelivers = false;

  constructor(
    private readonly server: Server,
    private readonly closing: AbortSignal,
    private readonly maxRunMs: number,
  ) {}

  check(handlerName: string, isEventHandler: boolean): void {
    const { ServerMqtt, ServerNats, ServerRedis, ServerTCP } = nestMicroservices();
    // Not their subclasses, which may acknowledge, as those for JetStream do.
    const atMostOnce: unknown[] = [ServerMqtt, ServerNats, ServerRedis, ServerTCP];
    if (!isEventHandler || !atMostOnce.includes(this.server.constructor)) return;
    throw new IdempotencySetupError(
      `${handlerName} takes events from a ${this.server.constructor.name}, which never delivers one again, so a throw or a crash would lose it. Use RabbitMQ or Kafka, and name that transport in @EventPattern if the application has several. Or use @MessagePattern, with a sender that retries. If a loss does no harm, call Inbox.once or Idempotency.run inside an undecorated handler.`,
    );
  }

  receive(context: unknown): ReceivedMessage {
    // Nothing may bring the event back, so it outwaits any attempt that has its key.
    const deadline = performance.now() + this.maxRunMs + MAX_HOLD_MS;
    return {
      hold: { deadline, signal: this.closing },
      contextFor: () => context,
      finish: () => Promise.resolve(),
    };
  }
}
