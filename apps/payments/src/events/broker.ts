import { type KafkaOptions, type RmqOptions, Transport } from '@nestjs/microservices';
import type { Settings } from '../settings';

/** How to reach a broker, from each side. */
export type Broker = Record<'producer' | 'consumer', KafkaOptions | RmqOptions>;

/** The broker that the settings name, if they name one. */
export function brokerOf(settings: Settings): Broker | undefined {
  if (settings.kafkaBrokers) return kafka(settings.kafkaBrokers);
  return settings.rabbitmqUrl ? rabbitmq(settings.rabbitmqUrl) : undefined;
}

function kafka(brokers: string[]): Broker {
  const transport = Transport.KAFKA;
  const client = { clientId: 'payments', brokers };
  return {
    producer: { transport, options: { client, producerOnlyMode: true } },
    consumer: {
      transport,
      options: {
        client,
        // The partitions of a consumer that has died wait this long for another.
        consumer: {
          groupId: 'wallets',
          sessionTimeout: 6000,
          heartbeatInterval: 1000,
          maxWaitTimeInMs: 500,
        },
        // Or a new group would skip the payments that were captured before it first joined.
        subscribe: { fromBeginning: true },
      },
    },
  };
}

function rabbitmq(url: string): Broker {
  const transport = Transport.RMQ;
  const queue = { urls: [url], queue: 'wallets', queueOptions: { durable: true } };
  return {
    producer: { transport, options: { ...queue, persistent: true } },
    consumer: {
      transport,
      options: {
        ...queue,
        // Nest's default acknowledges on receipt, which loses the message if the process then dies.
        noAck: false,
        // Each message in hand takes a database connection.
        prefetchCount: 5,
      },
    },
  };
}
