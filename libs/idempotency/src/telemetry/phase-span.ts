import { context, SpanStatusCode, trace } from '@opentelemetry/api';
import { IdempotencyException } from '../nest/exceptions';
import type { PhaseOwner } from '../core/phase';

// It follows an SDK that is registered later.
const tracer = trace.getTracer('payonce');

/** Runs a phase in a span, under which its queries and requests appear. */
export function inPhaseSpan<T>(
  attempt: PhaseOwner,
  name: string,
  run: () => Promise<T>,
): Promise<T> {
  // What follows a colon is an id, which would give every span a name of its own.
  const span = tracer.startSpan(`phase ${name.split(':', 1)[0]}`);
  if (!span.isRecording()) return run();

  span.setAttributes({
    'payonce.key': attempt.key,
    'payonce.attempt': attempt.number,
    'payonce.phase': name,
    'payonce.phase.resumed': attempt.records.of(name).length > 0,
  });
  return context
    .with(trace.setSpan(context.active(), span), run)
    .catch((error: unknown) => {
      // Not its message, which may quote a body.
      span.setAttribute('error.type', typeOf(error)).setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    })
    .finally(() => span.end());
}

function typeOf(error: unknown): string {
  if (error instanceof IdempotencyException) return error.code;
  return (error as Partial<Error> | undefined)?.name ?? 'Error';
}
