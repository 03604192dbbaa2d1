import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { installed } from './installed';

const REAL_BROKERS = process.env.KAFKA_BROKERS?.split(',');

/** Whether the tests have a Kafka cluster, real or mock. */
export const HAS_KAFKA = REAL_BROKERS !== undefined || installed('kcat') !== undefined;

/** The cluster that `KAFKA_BROKERS` names, or else librdkafka's mock cluster on loopback. */
export class Kafka {
  private constructor(
    readonly brokers: string[],
    private readonly mock?: ChildProcess,
  ) {}

  static async create(): Promise<Kafka> {
    if (REAL_BROKERS) return new Kafka(REAL_BROKERS);
    // The mock lives inside this consumer, and replaces the address that it is given.
    const options = '-b 127.0.0.1:1 -X test.mock.num.brokers=1 -C -t keepalive -E';
    const mock = spawn('kcat', options.split(' '), { stdio: ['ignore', 'ignore', 'pipe'] });
    const address = await new Promise<string>((resolve, reject) => {
      let output = '';
      mock.stderr.on('data', (chunk: Buffer) => {
        output = (output + chunk.toString()).slice(-10_000);
        const found = /replaced with (127\.0\.0\.1:\d+)\D/.exec(output);
        if (found) resolve(found[1]);
      });
      mock.once('close', () => reject(new Error(`kcat ended:\n${output}`)));
    });
    return new Kafka([address], mock);
  }

  /** Stops the mock cluster. */
  async destroy(): Promise<void> {
    if (this.mock?.kill('SIGKILL')) await once(this.mock, 'close');
  }
}
