import type { Meter, MetricOptions } from '@opentelemetry/api';
import { STORE_TIMEOUT_MS } from '../postgres/database';
import { LATE, within } from '../core/timing';
import type { Backlog, IdempotencyAdmin, OutboxGauges } from '../maintenance/admin';

interface Reading {
  operations: Backlog;
  outbox: OutboxGauges;
}

const GAUGES: Record<string, MetricOptions & { of: (reading: Reading) => number }> = {
  'operations.open': {
    description: 'Operations that have phases, and are neither completed nor parked',
    of: ({ operations }) => operations.open,
  },
  'operations.parked': {
    description: 'Operations that wait for an operator',
    of: ({ operations }) => operations.parked,
  },
  'operations.interrupted': {
    description: 'Operations without phases that failed after an effect, and wait for an operator',
    of: ({ operations }) => operations.interrupted,
  },
  'operations.oldest_open_age': {
    description: 'The age of the oldest open operation',
    unit: 's',
    of: ({ operations }) => operations.oldestOpenMs / 1000,
  },
  'outbox.lag': {
    description: 'The age of the oldest message that waits for delivery',
    unit: 's',
    of: ({ outbox }) => outbox.lagMs / 1000,
  },
  'outbox.dead_letters': {
    description: 'Messages that wait for an operator',
    of: ({ outbox }) => outbox.deadLetters,
  },
};

/** Reads the backlogs whenever metrics are collected, until the returned function is called. */
export function observeBacklogs(meter: Meter, admin: IdempotencyAdmin): () => void {
  const up = meter.createObservableGauge('payonce.store.up', {
    description: '1 if the other gauges could be read from the database',
  });
  const gauges = Object.entries(GAUGES).map(([name, { of, ...options }]) => ({
    gauge: meter.createObservableGauge(`payonce.${name}`, options),
    of,
  }));
  const read = async (): Promise<Reading> => ({
    operations: await admin.backlog(),
    outbox: await admin.outboxBacklog(),
  });

  // Shared, so that collections do not pile their queries up on a database that hangs.
  let pending: Promise<Reading> | undefined;
  const observe: Parameters<Meter['addBatchObservableCallback']>[0] = async (result) => {
    pending ??= read().finally(() => (pending = undefined));
    const reading = await within(STORE_TIMEOUT_MS, pending).catch(() => undefined);
    if (!reading || reading === LATE) return result.observe(up, 0);
    result.observe(up, 1);
    for (const { gauge, of } of gauges) result.observe(gauge, of(reading));
  };
  const observed = [up, ...gauges.map(({ gauge }) => gauge)];
  meter.addBatchObservableCallback(observe, observed);
  return () => meter.removeBatchObservableCallback(observe, observed);
}
