import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import {
  type Attributes,
  createNoopMeter,
  type Meter,
  type MetricOptions,
  metrics,
} from '@opentelemetry/api';
import {
  type IdempotencyErrorCode,
  type IdempotencyEventMap,
  IdempotencyEvents,
} from '../core/events';
import { LATE, within } from '../core/timing';
import { type Backlog, IdempotencyAdmin, type OutboxGauges } from '../maintenance/admin';
import { STORE_TIMEOUT_MS } from '../postgres/database';

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];
const BATCH_SIZES = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];

/** The refusals that alerts watch. */
const ALARMING: IdempotencyErrorCode[] = [
  'idempotency_store_unavailable',
  'idempotency_scope_invalid',
  'idempotency_answer_not_kept',
  'idempotency_key_reused',
];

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

/** Reports to the meter provider that is registered at start-up. Without one it does nothing at all. */
@Injectable()
export class Metrics implements OnApplicationBootstrap, OnModuleDestroy {
  private stopObserving?: () => void;

  constructor(
    private readonly events: IdempotencyEvents,
    private readonly admin: IdempotencyAdmin,
  ) {}

  onApplicationBootstrap(): void {
    const meter = metrics.getMeter('payonce');
    if (meter === createNoopMeter()) return;
    countEvents(meter, this.events);
    this.stopObserving = observeBacklogs(meter, this.admin);
  }

  onModuleDestroy(): void {
    this.stopObserving?.();
  }
}

/** Counts this instance's events. Every label has a few fixed values: none is a key or a scope. */
function countEvents(meter: Meter, events: IdempotencyEvents): void {
  const count = <Name extends keyof IdempotencyEventMap>(
    event: Name,
    name: string,
    description: string,
    labelsOf?: (event: IdempotencyEventMap[Name]) => Attributes,
    expected: Attributes[] = [{}],
  ): void => {
    const counter = meter.createCounter(`payonce.${name}`, { description });
    // Prometheus sees no increase in a series that begins at 1.
    for (const labels of expected) counter.add(0, labels);
    events.on(event, (details) => counter.add(1, labelsOf?.(details)));
  };

  count('claimed', 'claims', 'Operations that were started');
  count('replayed', 'replays', 'Retries that got the saved answer');
  count('leaseLost', 'leases.lost', 'Attempts that lost their operation');
  count('callUnknown', 'calls.unknown', 'Foreign calls that ended without a verdict');
  count('parked', 'parkings', 'Times that an operation was parked');
  count('interrupted', 'interruptions', 'Operations without phases that failed after an effect');
  count('messageDelivered', 'outbox.deliveries', 'Messages that were delivered');
  count('messageFailed', 'outbox.failures', 'Deliveries that failed');
  const takers = [{ by: 'retry' }, { by: 'completer' }];
  count('takenOver', 'takeovers', 'Attempts after the first', ({ by }) => ({ by }), takers);
  const codes = ALARMING.map((code) => ({ code }));
  count('refused', 'refusals', 'Refusals, by their code', ({ code }) => ({ code }), codes);

  const durations = meter.createHistogram('payonce.attempt.duration', {
    description: 'From the claim or takeover to the commit that ends the attempt',
    unit: 's',
    advice: { explicitBucketBoundaries: SECONDS },
  });
  events.on('settled', ({ durationMs, ending }) => durations.record(durationMs / 1000, { ending }));

  const sizes = meter.createHistogram('payonce.batch.size', {
    description: 'How many items shared a statement',
    advice: { explicitBucketBoundaries: BATCH_SIZES },
  });
  events.on('batch', ({ size, statement }) => sizes.record(size, { statement }));
}

/** Reads the backlogs whenever metrics are collected, until the returned function is called. */
function observeBacklogs(meter: Meter, admin: IdempotencyAdmin): () => void {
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
