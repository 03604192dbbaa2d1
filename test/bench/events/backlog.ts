import { Outbox } from 'payonce';
import { DataSource } from 'typeorm';
import { queryAt } from '../../support/database';
import { startInstance } from './instance';

const CHUNK = 1000;

/** How a backlog's messages are spread over keys. */
export const KEYINGS = {
  'No key': (): undefined => undefined,
  'A key each': (n: number): string => `order_${Math.imul(n, 0x9e3779b1) >>> 0}`,
  '100 keys': (n: number): string => `account_${n % 100}`,
  'One key': (): string => 'account',
};

/** The name of a way to spread messages over keys. */
export type Keying = keyof typeof KEYINGS;

/** About 100 bytes of JSON. */
export function payloadOf(n: number): { n: number } & Record<string, unknown> {
  return {
    n,
    payment: `pay_${String(n).padStart(24, '0')}`,
    amount: 1999,
    currency: 'EUR',
    status: 'succeeded',
  };
}

/** Passes on the numbers below `count`, a thousand at a time, from two writers. */
export async function inChunks(
  count: number,
  write: (chunk: number[]) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const writer = async (): Promise<void> => {
    while (next < count) {
      await write(Array.from({ length: Math.min(CHUNK, count - next) }, () => next++));
    }
  };
  await Promise.all([writer(), writer()]);
}

/** Adds messages through the outbox, with no relay running. */
export async function addBacklog(
  url: string,
  count: number,
  keyOf: (n: number) => string | undefined,
  topic = 'paid',
): Promise<void> {
  await using instance = await startInstance(url, { relay: false });
  await inChunks(count, (chunk) => {
    const messages = chunk.map((n) => ({ topic, key: keyOf(n), payload: payloadOf(n) }));
    return instance.get(DataSource).transaction(() => instance.get(Outbox).addAll(messages));
  });
}

/** Keeps the cost of filling a table out of the time that it takes to drain it. */
export async function rest(url: string): Promise<void> {
  await queryAt(url, 'VACUUM ANALYZE');
  await queryAt(url, 'CHECKPOINT');
}
