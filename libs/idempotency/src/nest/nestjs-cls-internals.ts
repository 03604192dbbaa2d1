// Every reach into nestjs-cls, which is known by its shape so that only its users need the package.
// `nestjs-cls-internals.spec.ts` names the part that has changed.

import { outsideTransaction } from '../postgres/transactions';

/** The propagations that promise to leave the open transaction. */
const INDEPENDENT = new Set<unknown>(['REQUIRES_NEW', 'NOT_SUPPORTED']);

type Method = (...values: unknown[]) => unknown;

/** Whether a provider is the `ClsService`. */
export function isClsService(provider: object): boolean {
  return 'runWith' in provider && 'enterWith' in provider && 'isActive' in provider;
}

/**
 * If a provider is a `TransactionHost`, lets its `REQUIRES_NEW` and `NOT_SUPPORTED` leave the
 * library's transactions. On the connection they look like any other nested transaction.
 */
export function keepPropagation(provider: object): void {
  if (!('withTransaction' in provider && 'withoutTransaction' in provider)) return;
  const host = provider as { withTransaction: Method; withoutTransaction: Method };
  const withoutTransaction = host.withoutTransaction.bind(host);
  // SUPPORTS calls `withoutTransaction` too, when it knows of no transaction, and must not leave.
  const unchanged = Object.create(host, {
    withoutTransaction: { value: withoutTransaction },
  }) as object;
  const withTransaction = host.withTransaction.bind(unchanged);
  host.withoutTransaction = (...values) => outsideTransaction(() => withoutTransaction(...values));
  host.withTransaction = (...values) =>
    INDEPENDENT.has(values[0])
      ? outsideTransaction(() => withTransaction(...values))
      : withTransaction(...values);
}
