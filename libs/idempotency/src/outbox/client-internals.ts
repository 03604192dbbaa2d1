// Every reach into the private parts of Nest's `ClientProxy` classes. They have no public way to say
// which transport they use, how they are set up, or whether RabbitMQ has routed a message.
// test/events/client-internals.e2e-spec.ts fails by name when one of these parts changes.
import { randomUUID } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { IdempotencySetupError } from '../core/errors';
import { completion, DeliveryError } from './delivery';
import type { OutboxMessage } from './message';
import type { BrokerClient } from './options';

/** The header by which a returned message is matched with its send. */
const SEND_ID = 'x-payonce-send';

/** Kafka's `acks` for every in-sync replica, and the default of kafkajs. */
const ALL_REPLICAS = -1;

interface ClientInternals extends BrokerClient {
  /** Only `ClientRMQ` has it. */
  createChannel?: unknown;
  /** Only `ClientKafka` has it. */
  commitOffsets?: unknown;
  /** What a connected `ClientRMQ` publishes on. */
  channel: ChannelWrapper;
  options?: {
    serializer?: unknown;
    queue?: string;
    exchange?: string;
    persistent?: boolean;
    queueOptions?: { durable?: boolean; autoDelete?: boolean; exclusive?: boolean };
    send?: { acks?: number };
  };
}

interface SendOptions {
  mandatory?: boolean;
  headers?: Record<string, unknown>;
}

/** The channel of amqp-connection-manager, which outlives reconnections. */
interface ChannelWrapper {
  addSetup(setup: (channel: EventEmitter) => Promise<void>): Promise<void>;
  publish(
    exchange: string,
    key: string,
    body: Buffer,
    options: SendOptions,
    done: unknown,
  ): unknown;
  sendToQueue(queue: string, body: Buffer, options: SendOptions, done: unknown): unknown;
}

type Emit = (message: OutboxMessage, data: unknown) => Promise<void>;

/** A client, as the relay uses it. */
export interface Publisher {
  /** Tells it from clients that publish elsewhere. */
  name: string;
  publish: (message: OutboxMessage) => Promise<void>;
}

/** Publishes with the topic as the pattern. Throws if the client would lose messages. */
export function publisherFor(brokerClient: BrokerClient): Publisher {
  const client = brokerClient as ClientInternals;
  const problem = whyUnsafe(client);
  if (problem) throw new IdempotencySetupError(`The client in the option "publish" ${problem}`);

  const { exchange, queue, serializer } = client.options ?? {};
  const [name, emit] = client.createChannel
    ? [`rabbitmq:${exchange || queue || 'default'}`, rabbitMqEmitter(client)]
    : ['kafka', kafkaEmitter(client)];
  const connect = connector(client);
  const publish = async (message: OutboxMessage): Promise<void> => {
    await connect();
    await emit(message, serializer ? message : asJson(message));
  };
  return { name, publish };
}

function whyUnsafe({ createChannel, commitOffsets, options }: ClientInternals): string | undefined {
  if (commitOffsets) {
    if ((options?.send?.acks ?? ALL_REPLICAS) === ALL_REPLICAS) return undefined;
    return `does not wait for Kafka's replicas, so a broker's crash loses messages. Remove its option "send.acks".`;
  }
  if (!createChannel) {
    return 'is neither for RabbitMQ nor for Kafka. Those for Redis, NATS, MQTT and TCP report a message as sent though nobody has stored it. Use RabbitMQ, Kafka or @OnOutboxMessage, or give "publish" a function that resolves once a broker has stored the message, such as one for JetStream or Redis streams.';
  }
  if (options?.persistent !== true) {
    return 'sends messages that a restart of RabbitMQ loses. Give it the option "persistent: true".';
  }
  const { durable = true, autoDelete, exclusive } = options.queueOptions ?? {};
  const culprit = !durable ? 'durable' : autoDelete ? 'autoDelete' : exclusive ? 'exclusive' : '';
  if (!culprit) return undefined;
  return `declares a queue that RabbitMQ may delete with its messages. Remove its option "queueOptions.${culprit}".`;
}

/** Nest's clients remember a first connection that failed for ever, unless they are closed. */
function connector(client: BrokerClient): () => Promise<void> {
  let connected: Promise<void> | undefined;
  const connect = async (): Promise<void> => {
    try {
      await client.connect();
    } catch (error) {
      await Promise.resolve(client.close()).catch(() => undefined);
      connected = undefined;
      // RabbitMQ's client wraps the error, together with the URL and its password.
      throw unreachable((error as { err?: unknown }).err ?? error);
    }
  };
  return () => (connected ??= Promise.resolve().then(connect));
}

/** Kafka's serializer takes any object with a key for a record, and partitions by that key. */
function kafkaEmitter(client: BrokerClient): Emit {
  return ({ topic, key, headers }, value) =>
    completion(client.emit(topic, { key, headers, value }));
}

/** RabbitMQ also confirms what it routes to no queue. If that is `mandatory`, it returns it first. */
function rabbitMqEmitter(client: ClientInternals): Emit {
  const awaitingConfirmation = new Set<unknown>();
  const listening = new WeakMap<ChannelWrapper, Promise<void>>();
  const listen = (channel: EventEmitter): Promise<void> => {
    channel.on('return', ({ properties }: { properties: SendOptions }) =>
      awaitingConfirmation.delete(properties.headers?.[SEND_ID]),
    );
    return Promise.resolve();
  };

  return async ({ topic }, data) => {
    const sendId = randomUUID();
    try {
      await client.connect();
      const { channel } = client;
      if (!listening.has(channel)) listening.set(channel, channel.addSetup(listen));
      await listening.get(channel);
      awaitingConfirmation.add(sendId);
      await completion(withMandatorySends(client, channel, sendId).emit(topic, data));
      if (awaitingConfirmation.has(sendId)) return;
      throw new DeliveryError('RabbitMQ has no queue for it. Declare one, and bind it.');
    } catch (error) {
      // While it reconnects, the client rejects with a string.
      throw typeof error === 'string' ? unreachable(error) : error;
    } finally {
      awaitingConfirmation.delete(sendId);
    }
  };
}

/**
 * A view of the client for one send. An `RmqRecord` would not pass a custom serializer, and the
 * client itself stays as it is for the application's own messages.
 */
function withMandatorySends(
  client: BrokerClient,
  channel: ChannelWrapper,
  sendId: string,
): BrokerClient {
  const mandatory = (options: SendOptions): SendOptions => ({
    ...options,
    mandatory: true,
    headers: { ...options.headers, [SEND_ID]: sendId },
  });
  const sends: Omit<ChannelWrapper, 'addSetup'> = {
    publish: (exchange, key, body, options, done) =>
      channel.publish(exchange, key, body, mandatory(options), done),
    sendToQueue: (queue, body, options, done) =>
      channel.sendToQueue(queue, body, mandatory(options), done),
  };
  const overrides = { channel: sends, connect: () => client.connect() };
  return Object.assign(Object.create(client) as BrokerClient, overrides);
}

/** Nest's serializers throw on a `bigint`, which would hold back the message's key for good. */
function asJson(message: OutboxMessage): unknown {
  const digits = (_name: string, value: unknown): unknown =>
    typeof value === 'bigint' ? String(value) : value;
  return JSON.parse(JSON.stringify(message, digits));
}

function unreachable(cause: unknown): DeliveryError {
  return new DeliveryError('It cannot be reached.', { cause });
}
