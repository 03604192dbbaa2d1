import type { Attributes, Meter } from '@opentelemetry/api';
import type { IdempotencyErrorCode, IdempotencyEventMap, IdempotencyEvents } from '../core/events';

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];
const BATCH_SIZES = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];

/** The refusals that alerts watch. */
const ALARMING: IdempotencyErrorCode[] = [
  'idempotency_store_unavailable',
  'idempotency_scope_invalid',
  'idempotency_answer_not_kept',
  'idempotency_key_reused',
];

/** Counts this instance's events. Every label has a few fixed values: none is a key or a scope. */
export function countEvents(meter: Meter, events: IdempotencyEvents): void {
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
