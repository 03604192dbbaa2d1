import {
  ClientKafka,
  ClientMqtt,
  ClientNats,
  ClientRedis,
  ClientRMQ,
  ClientTCP,
} from '@nestjs/microservices';
import { lastValueFrom } from 'rxjs';

const CLIENTS = [ClientKafka, ClientMqtt, ClientNats, ClientRedis, ClientRMQ, ClientTCP];

// The returns of a real RabbitMQ are in brokers.e2e-spec.ts.
describe("the private parts of Nest's clients that the outbox uses", () => {
  it.each([
    ['createChannel', ClientRMQ],
    ['commitOffsets', ClientKafka],
  ])('%s tells one client from all others', (method, client) => {
    expect(CLIENTS.filter(({ prototype }) => method in prototype)).toEqual([client]);
  });

  it('"options" holds what the client was given', () => {
    expect(new ClientRMQ({ persistent: true })).toHaveProperty('options.persistent', true);
    expect(new ClientKafka({ send: { acks: 1 } })).toHaveProperty('options.send.acks', 1);
  });

  it.each([
    ['sendToQueue', {}, ['orders']],
    ['publish', { wildcards: true }, ['orders', 'paid']],
  ])('ClientRMQ emits through "channel.%s"', async (method, options, address) => {
    let sent: unknown[] = [];
    const send = (...values: any[]) => {
      sent = values.slice(0, -1);
      values.at(-1)();
    };
    const client = new ClientRMQ({ queue: 'orders', persistent: true, ...options });
    Object.assign(client, { channel: { [method]: send }, connect: async () => {} });
    await lastValueFrom(client.emit('paid', 1));
    expect(sent).toEqual([...address, expect.any(Buffer), { persistent: true }]);
  });
});
