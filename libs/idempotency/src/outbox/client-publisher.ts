import { Logger } from '@nestjs/common';
import { describeError, IdempotencySetupError } from '../core/errors';
import { finish } from './finish';
import type { OutboxMessage } from './message';
import type { BrokerClient, Publish } from './outbox-settings';

/** What tells Nest's clients apart, and those of their options that matter here. */
interface ClientTraits {
  createChannel?: unknown;
  commitOffsets?: unknown;
  options?: {
    serializer?: unknown;
    persistent?: boolean;
    queueOptions?: { durable?: boolean };
    send?: { acks?: number };
  };
}

class BrokerUnreachableError extends Error {
  override readonly name = 'BrokerUnreachableError';
  readonly retriable = true;
}

/** Publishes through a Nest `ClientProxy`. The topic is the pattern, and the message is the data. */
export function publisherFor(client: BrokerClient): Publish {
  const traits = client as ClientTraits;
  checkDurability(traits);
  const connect = connector(client);
  return async (message) => {
    await connect();
    const value = traits.options?.serializer ? message : asJson(message);
    // Kafka's serializer takes any object with a key for a record, and partitions by that key.
    const { key, headers } = message;
    const data = traits.commitOffsets ? { key, headers, value } : value;
    await finish(client.emit(message.topic, data)).catch((error: unknown) => {
      // While it reconnects, RabbitMQ's client rejects with a string.
      throw typeof error === 'string' ? new BrokerUnreachableError(error) : error;
    });
  };
}

/** Nest's serializers throw on a `bigint`, which would hold back the message's key for good. */
function asJson(message: OutboxMessage): unknown {
  const digits = (_name: string, value: unknown): unknown =>
    typeof value === 'bigint' ? String(value) : value;
  return JSON.parse(JSON.stringify(message, digits));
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
      throw new BrokerUnreachableError(describeError((error as { err?: unknown }).err ?? error));
    }
  };
  return () => (connected ??= Promise.resolve().then(connect));
}

function checkDurability({ createChannel, commitOffsets, options }: ClientTraits): void {
  if (createChannel && options?.persistent !== true) {
    throw new IdempotencySetupError(
      'The RabbitMQ client in the option "publish" sends messages that a restart of the broker loses. Give it the option "persistent: true".',
    );
  }
  if (createChannel && options?.queueOptions?.durable === false) {
    throw new IdempotencySetupError(
      'The RabbitMQ client in the option "publish" declares a queue that a restart of the broker loses. Remove its option "queueOptions.durable".',
    );
  }
  if (commitOffsets && options?.send?.acks === 0) {
    throw new IdempotencySetupError(
      'The Kafka client in the option "publish" waits for no confirmation. Remove its option "send.acks".',
    );
  }
  if (!createChannel && !commitOffsets) {
    new Logger('Outbox').warn(
      'The client in the option "publish" is neither for RabbitMQ nor for Kafka. Unless its broker confirms and stores each message, messages can be lost.',
    );
  }
}
