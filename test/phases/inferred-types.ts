import type { Idempotency, Phases } from 'payonce';

interface Transfer {
  id: string;
  bookedAt: Date;
}

type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** Compiles only if the value has exactly this type: neither a wider one nor `any`. */
declare function exactly<Expected>(): <Actual>(
  value: Actual,
  ...mismatch: Same<Actual, Expected> extends true ? [] : [never]
) => void;

declare const bank: { send(key: string): Promise<Transfer>; find(): Promise<Transfer | undefined> };

/** Never called: the build fails if TypeScript stops inferring the results of phases. */
export async function inferResults(phases: Phases, idempotency: Idempotency): Promise<void> {
  exactly<{ total: bigint }>()(await phases.transaction('sync', () => ({ total: 1n })));
  exactly<number>()(await phases.transaction('async', (manager) => manager.count('orders')));
  exactly<Transfer>()(await phases.call('keyed', ({ key }) => bank.send(key)));
  exactly<Transfer>()(await idempotency.run({ scope: 1, key: 'job' }, () => bank.send('key')));

  const inquired = await phases.call('inquired', ({ key }) => bank.send(key), {
    inquire: async () => {
      const result = await bank.find();
      if (!result) return { status: 'not_found' };
      return { status: 'found', result };
    },
  });
  exactly<Transfer>()(inquired);

  await phases.call('mismatched', ({ key }) => bank.send(key), {
    // @ts-expect-error -- an inquiry must find what the call would have returned
    inquire: () => ({ status: 'found', result: 'a string' }),
  });
}
