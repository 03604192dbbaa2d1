import { HAS_SERVER } from '../support/database';
import { HAS_KAFKA, Kafka } from '../support/kafka';
import { HAS_RABBITMQ, RABBITMQ_START_MS, RabbitMq } from '../support/rabbitmq';
import { Sample } from '../support/sample';
import { finalReply, SampleClient } from '../support/sample-client';
import { until } from '../support/until';
import { CommitGate } from './commit-gate';

const BROKERS = [
  {
    name: 'RabbitMQ',
    installed: HAS_RABBITMQ,
    async start() {
      const broker = await RabbitMq.create();
      return { broker, env: { RABBITMQ_URL: broker.url } };
    },
  },
  {
    name: 'Kafka',
    installed: HAS_KAFKA,
    async start() {
      const broker = await Kafka.create();
      return { broker, env: { KAFKA_BROKERS: broker.brokers.join() } };
    },
  },
];

for (const { name, installed, start } of BROKERS) {
  (HAS_SERVER && installed ? describe : describe.skip)(`the sample over ${name}`, () => {
    let broker: RabbitMq | Kafka;
    let sample: Sample;
    let gate: CommitGate;

    beforeAll(async () => {
      const started = await start();
      broker = started.broker;
      sample = await Sample.start({ env: started.env, webhooks: false });
      gate = await CommitGate.install(sample.databaseUrl);
    }, RABBITMQ_START_MS);
    afterAll(async () => {
      await gate?.close();
      await sample?.stop();
      await broker?.destroy();
    });

    it('credits the wallet once for each payment', async () => {
      const client = sample.newAccount();
      const orders = await Promise.all([1, 10, 100, 1000].map((amount) => client.order(amount)));
      await Promise.all([...orders, ...orders].map((order) => finalReply(() => client.pay(order))));
      await until(async () => (await client.balance()) >= 1111);
      expect(await client.balance()).toBe(1111);
    });

    it.each(['before', 'after'] as const)(
      'credits once when the consumer dies %s its commit, with the message unacknowledged',
      async (when) => {
        const dying = sample.newAccount();
        const order = await dying.order(1000);
        await gate.stop(when, 'the wallet credit', {
          start: () => dying.pay(order),
          // With the outbox empty, only the broker can deliver it again.
          kill: () => sample.outboxDrained().then(() => sample.instances[0].kill('SIGKILL')),
        });

        // Every redelivery tries to mark the inbox, and a sequence counts even those that conflict.
        await sample.sql(`
          DROP SEQUENCE IF EXISTS deliveries; CREATE SEQUENCE deliveries;
          CREATE OR REPLACE FUNCTION count_delivery() RETURNS trigger LANGUAGE plpgsql AS $$
          BEGIN PERFORM nextval('public.deliveries'); RETURN NEW; END $$;
          CREATE OR REPLACE TRIGGER count_delivery BEFORE INSERT ON idempotency_inbox
          FOR EACH ROW EXECUTE FUNCTION count_delivery()`);
        const successor = await sample.startInstance();
        await until(
          async () => (await sample.sql('SELECT FROM deliveries WHERE is_called')).length,
        );

        const client = new SampleClient(successor.url, dying.apiKey);
        await client.pay(await client.order(1));
        await until(async () => (await client.balance()) >= 1001);
        expect(await client.balance()).toBe(1001);
        expect(successor.output).not.toContain('one_entry_per_reason');
      },
    );

    it('ends on SIGTERM', async () => {
      const [instance] = sample.instances;
      await instance.kill('SIGTERM');
      expect(instance.child.signalCode).toBe('SIGTERM');
    });
  });
}
