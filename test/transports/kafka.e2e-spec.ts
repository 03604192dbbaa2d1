import { ClientProxyFactory, Transport } from '@nestjs/microservices';
import { logLevel, Partitioners } from 'kafkajs';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { lastValueFrom } from 'rxjs';
import { createDatabase } from '../support/database';
import { HAS_KAFKA, Kafka } from '../support/kafka';
import { until } from '../support/until';
import { script, startCharges } from './charges';

(HAS_KAFKA ? describe : describe.skip)('over Kafka', () => {
  it('gets an event back whose key was in use, and drops its duplicate', async () => {
    await using stack = new AsyncDisposableStack();
    const kafka = stack.adopt(await Kafka.create(), (it) => it.destroy());
    const database = stack.adopt(await createDatabase(), (it) => it.close());
    const options = {
      client: { brokers: kafka.brokers, logLevel: logLevel.NOTHING },
      producer: { createPartitioner: Partitioners.DefaultPartitioner },
      consumer: { groupId: randomUUID(), maxWaitTimeInMs: 100, retry: { retries: 20 } },
      subscribe: { fromBeginning: true },
    };
    const transport = Transport.KAFKA;
    const app = stack.adopt(await startCharges(database, { transport, options }), (it) =>
      it.close(),
    );
    const client = ClientProxyFactory.create({
      transport,
      options: { ...options, producerOnlyMode: true },
    });
    stack.defer(() => client.close());

    const key = randomUUID();
    const emit = () =>
      lastValueFrom(
        client.emit('ordered', {
          key,
          value: { account: 'a', amount: 5 },
          headers: { 'Idempotency-Key': key },
        }),
      );
    // The first call fails, and another instance takes the key before the redelivery.
    const calls: string[] = [];
    script.gateway = async (providerKey) => {
      if (calls.push(providerKey) > 1) return;
      await app.dataSource.query('UPDATE idempotency_keys SET owner = gen_random_uuid()');
      throw new Error('timeout');
    };
    await emit();
    await until(() => calls.length === 1);
    await sleep(2000);
    expect(calls).toHaveLength(1);
    await app.dataSource.query('UPDATE idempotency_keys SET lease_until = NULL');
    await until(() => calls.length === 2);

    await emit();
    await until(() => app.seen.replays === 1);
    expect([await app.charges(), calls]).toEqual([[5], [calls[0], calls[0]]]);
  });
});
