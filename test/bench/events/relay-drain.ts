import { type OutboxMessage, Relay } from 'payonce';
import { queryAt } from '../../support/database';
import { startInstance } from './instance';

const TIMEOUT_MS = 900_000;

/**
 * Runs a relay with default options until `count` messages of the topic `paid` are deleted, and
 * checks that it has published each once.
 *
 * @param measure Gets the wait for that, as soon as the relay has started.
 * @param onPublish Gets how many have been published.
 */
export async function drainOutbox<T>(
  url: string,
  count: number,
  measure: (drained: () => Promise<void>) => Promise<T>,
  onPublish?: (published: number) => void,
): Promise<T> {
  const { promise: published, resolve, reject } = Promise.withResolvers<void>();
  let seen = 0;
  let sum = 0;
  const publish = ({ topic, payload }: OutboxMessage): void => {
    if (topic !== 'paid') reject(new Error('A message that was held back has been published.'));
    sum += (payload as { n: number }).n;
    if (++seen === count) resolve();
    onPublish?.(seen);
  };

  await using instance = await startInstance(url, { publish });
  const measured = await measure(async () => {
    const timer = setTimeout(reject, TIMEOUT_MS, new Error('The outbox did not drain.'));
    await published.finally(() => clearTimeout(timer));
    await instance.get(Relay).onModuleDestroy();
  });

  const left = await queryAt(url, `SELECT FROM idempotency_outbox WHERE topic = 'paid' LIMIT 1`);
  if (left.length > 0 || seen !== count || sum !== (count * (count - 1)) / 2) {
    throw new Error(`The relay did not deliver each of ${count} messages once.`);
  }
  return measured;
}
