import { type KafkaOptions, type RmqOptions, Transport } from '@nestjs/microservices';

/** A broker, and the name of the queue or topic that one test has to itself. */
export type Channel = { name: string } & ({ url: string } | { brokers: string[] });

/** The options of the manual, for a client and a consumer alike. */
export function transportOf(channel: Channel): RmqOptions | KafkaOptions {
  if ('url' in channel) {
    const queueOptions = { durable: true, arguments: { 'x-single-active-consumer': true } };
    const socketOptions = { reconnectTimeInSeconds: 0.2 };
    const queue = { urls: [channel.url], queue: channel.name, queueOptions, socketOptions };
    return { transport: Transport.RMQ, options: { ...queue, persistent: true } };
  }
  const client = { brokers: channel.brokers, retry: { initialRetryTime: 20, maxRetryTime: 20 } };
  return { transport: Transport.KAFKA, options: { client, producerOnlyMode: true } };
}

/** The options of a consumer that loses nothing and keeps the order. */
export function consumerOf(channel: Channel): RmqOptions | KafkaOptions {
  const { transport, options } = transportOf(channel);
  const consumer = {
    groupId: channel.name,
    // The shortest session that a real cluster allows: a killed consumer is missed this soon.
    sessionTimeout: 6000,
    heartbeatInterval: 500,
    maxWaitTimeInMs: 100,
  };
  const own =
    'url' in channel
      ? { noAck: false, prefetchCount: 1 }
      : { consumer, subscribe: { fromBeginning: true } };
  return { transport, options: { ...options, ...own } };
}
