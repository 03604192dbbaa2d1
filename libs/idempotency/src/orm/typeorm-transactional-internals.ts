// Every reach into typeorm-transactional, which is loaded only if the application has given it the
// data source. `typeorm-transactional-internals.spec.ts` names the part that has changed.

import type { EventEmitter } from 'node:events';
import type { DataSource } from 'typeorm';
import { IdempotencySetupError } from '../core/errors';
import { currentLevel, type Level, transactionScope } from '../postgres/transaction';
import { asListener, outsideTransaction } from '../postgres/transactions';
import { poolsOf } from './typeorm-internals';

/** The property by which the package marks the data sources that it has been given. */
export const MARK = '@transactional/data-source';
/** The propagations that promise to leave the open transaction. */
const INDEPENDENT = new Set(['REQUIRES_NEW', 'NOT_SUPPORTED']);

/** The package's own async context. */
export interface Context {
  run: (work: () => unknown) => Promise<unknown>;
}

/** The parts of the package that are reached. A transactional method calls them in this order. */
export interface Parts {
  common: {
    getTransactionalContext: () => Context;
    getDataSourceByName: (name: string) => DataSource | undefined;
    getEntityManagerByDataSourceName: (context: Context, name: string) => unknown;
  };
  Propagation: Record<string, string>;
  hooks: {
    /** Not called by a method that joins the package's transaction, or has none to leave. */
    runInNewHookContext: (context: Context, work: () => unknown) => Promise<unknown>;
    getTransactionalContextHook: () => EventEmitter;
  };
}

/** The transactional method that is starting. No other code runs between the steps that fill it in. */
export interface Start {
  /** The library's transaction around it, if that is on its data source. */
  level?: Level;
  /** Whether the package has a transaction of its own there. */
  isNested?: boolean;
  propagation?: string;
}

let isAdopted = false;

/**
 * Lets `REQUIRES_NEW` and `NOT_SUPPORTED` leave the library's transactions, and has the hooks of
 * what stays wait for the real commit. On the connection all look like any nested transaction.
 */
export function adoptTypeormTransactional(dataSource: DataSource): void {
  if (isAdopted || !(MARK in dataSource)) return;
  const parts = loadParts();
  const { common, hooks } = parts;
  const context = common.getTransactionalContext();
  const start = observeStarts(parts, context);
  const run = context.run.bind(context);
  const unchanged = Object.create(context, { run: { value: run } }) as Context;
  const { runInNewHookContext } = hooks;
  isAdopted = true;

  // An outermost NOT_SUPPORTED goes straight to its method, so each starts outside, and others return.
  context.run = (work) =>
    start.level && !start.isNested ? outsideTransaction(() => run(work)) : run(work);

  hooks.runInNewHookContext = (_, work) => {
    const { level, propagation } = start;
    if (!level) return runInNewHookContext(unchanged, work);
    if (INDEPENDENT.has(propagation!)) {
      return outsideTransaction(() => runInNewHookContext(unchanged, work));
    }
    return transactionScope.run({ level }, runInNewHookContext, unchanged, async () => {
      const hook = hooks.getTransactionalContextHook();
      const result = await work();
      if (level.transaction.state === 'open') postpone(hook, level);
      return result;
    });
  };
}

/** Loads the package. In a `try`, so that a bundler lets it be missing. */
export function loadParts(): Parts {
  try {
    /* eslint-disable @typescript-eslint/no-require-imports -- an import would make it required */
    return {
      common: require('typeorm-transactional/dist/common') as Parts['common'],
      Propagation: (require('typeorm-transactional') as Parts).Propagation,
      hooks: require('typeorm-transactional/dist/hooks') as Parts['hooks'],
    };
    /* eslint-enable @typescript-eslint/no-require-imports */
  } catch (cause) {
    throw new IdempotencySetupError(
      `The data source uses typeorm-transactional, but PayOnce cannot load version 0.5 of that package. Install it where PayOnce is installed. (${(cause as Error).message})`,
    );
  }
}

/**
 * A method's options are hidden in a closure. It looks its data source up by name, and then compares
 * its propagation with the members of the enum in turn, so the last one read is the one that matched.
 */
export function observeStarts({ common, Propagation }: Parts, context: Context): Start {
  const start: Start = {};
  const { getDataSourceByName } = common;
  common.getDataSourceByName = (name) => {
    const dataSource = getDataSourceByName(name);
    const level = currentLevel();
    const pool = dataSource && poolsOf(dataSource).master;
    start.level = pool && level?.transaction.database.uses(pool) ? level : undefined;
    start.isNested = !!common.getEntityManagerByDataSourceName(context, name);
    return dataSource;
  };
  for (const [name, value] of Object.entries(Propagation)) {
    Object.defineProperty(Propagation, name, { get: () => (start.propagation = value) });
  }
  return start;
}

/** Moves the listeners of a savepoint that has been released to the end of its transaction. */
function postpone(hook: EventEmitter, level: Level): void {
  const [onCommit, onRollback, onEnd] = ['commit', 'rollback', 'end'].map(
    (event) => hook.listeners(event) as ((error?: Error) => void)[],
  );
  hook.removeAllListeners();
  level.transaction.afterEnd((committed) => {
    const isKept = committed && !level.isUndone;
    const error = isKept ? undefined : new Error('The transaction around it was rolled back.');
    for (const listener of [...(isKept ? onCommit : onRollback), ...onEnd]) {
      asListener(() => setImmediate(listener, error));
    }
  });
}
