import { metrics, SpanStatusCode, trace } from '@opentelemetry/api';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-node';
import { Idempotency, IdempotencyEvents, Phases } from 'payonce';
import { ORDER, startTransfers, type TransfersApp } from '../admin/transfers';
import { createDatabase, type TestDatabase } from '../support/database';
import { until } from '../support/until';

class Reader extends MetricReader {
  protected async onForceFlush() {}
  protected async onShutdown() {}
}

const KEY = 'transfer-1';
const spans = new InMemorySpanExporter();

let database: TestDatabase;
let app: TransfersApp;
let reader: Reader;

/** Each series by its name and labels. A histogram gives its count. */
async function collect(): Promise<Record<string, number>> {
  const { resourceMetrics, errors } = await reader.collect();
  expect(errors).toEqual([]);
  const all = resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics);
  return Object.fromEntries(
    all.flatMap(({ descriptor, dataPoints }) =>
      dataPoints.map(({ attributes, value }: any) => [
        [descriptor.name, ...Object.values(attributes)].join(' '),
        value.count ?? value,
      ]),
    ),
  );
}

beforeAll(async () => {
  database = await createDatabase();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] }).register();
});
afterAll(async () => {
  trace.disable();
  await database.close();
});
beforeEach(async () => {
  reader = new Reader();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  app = await startTransfers({ database });
  await app.dataSource.query('TRUNCATE idempotency_keys, idempotency_phases, idempotency_marks');
  spans.reset();
});
afterEach(async () => {
  await app.close();
  metrics.disable();
});

describe('metrics', () => {
  it('count outcomes, and name no key or scope', async () => {
    await app.post('/transfers', KEY, ORDER);
    await app.post('/transfers', KEY, ORDER);
    await app.post('/transfers', KEY, { to: 'another' });
    await app.post('/transfers', undefined, ORDER);
    const series = await collect();
    expect(series).toMatchObject({
      'payonce.claims': 1,
      'payonce.replays': 1,
      'payonce.refusals idempotency_key_reused': 1,
      'payonce.refusals idempotency_key_missing': 1,
      'payonce.attempt.duration answered': 1,
      'payonce.batch.size claim': 3,
      'payonce.takeovers retry': 0,
    });
    expect(Object.keys(series).join()).not.toMatch(/account|transfer/);
  });

  it('follow an operation from unknown to parked to completed', async () => {
    app.bank.fault = 'lose_response';
    await app.post('/transfers', KEY, ORDER);
    await app.dataSource.query(`UPDATE idempotency_keys SET open_since = now() - interval '1h'`);
    const open = await collect();
    expect(open).toMatchObject({ 'payonce.calls.unknown': 1, 'payonce.operations.open': 1 });
    expect(Math.floor(open['payonce.operations.oldest_open_age'] / 3600)).toBe(1);

    await app.post('/transfers', KEY, ORDER);
    expect(await collect()).toMatchObject({
      'payonce.takeovers retry': 1,
      'payonce.parkings': 1,
      'payonce.operations.parked': 1,
      'payonce.operations.oldest_open_age': 0,
    });

    const found = { status: 'found', result: { id: 'tr_1' } } as const;
    await app.admin.resolve({ scope: 'account', key: KEY }, 'send', found);
    await app.completer.runOnce();
    expect(await collect()).toMatchObject({
      'payonce.takeovers completer': 1,
      'payonce.attempt.duration completed': 1,
      'payonce.operations.parked': 0,
      'payonce.operations.open': 0,
    });
  });

  it('count an interruption once, and show it until an operator has decided', async () => {
    await app.interrupt(KEY);
    await app.post('/tips', KEY, ORDER);
    expect(await collect()).toMatchObject({
      'payonce.interruptions': 1,
      'payonce.attempt.duration interrupted': 1,
      'payonce.operations.interrupted': 1,
      'payonce.refusals idempotency_outcome_unknown': 1,
    });
    await app.admin.closeInterrupted();
    expect((await collect())['payonce.operations.interrupted']).toBe(0);
  });

  it('count a lost lease', async () => {
    const gate = Promise.withResolvers<void>();
    app.bank.gate = gate.promise;
    const response = app.post('/transfers', KEY, ORDER);
    await until(async () => (await app.admin.find({ scope: 'account', key: KEY }))?.phases[1]);
    await app.dataSource.query('UPDATE idempotency_keys SET owner = gen_random_uuid()');
    gate.resolve();
    await response;
    expect((await collect())['payonce.leases.lost']).toBe(1);
  });

  it('say when the gauges cannot be read, and still report the counters', async () => {
    expect((await collect())['payonce.store.up']).toBe(1);
    await app.dataSource.query('ALTER TABLE idempotency_keys RENAME TO away');
    const series = await collect();
    await app.dataSource.query('ALTER TABLE away RENAME TO idempotency_keys');
    expect(series).toMatchObject({ 'payonce.store.up': 0, 'payonce.claims': 0 });
  });

  it('listen to no event where no meter provider is registered', async () => {
    await app.close();
    metrics.disable();
    const on = jest.spyOn(IdempotencyEvents.prototype, 'on');
    app = await startTransfers({ database });
    expect(on).not.toHaveBeenCalled();
    on.mockRestore();
  });
});

describe('spans', () => {
  it('cover each phase, and tell an unknown call and a resumed phase', async () => {
    app.bank.fault = 'lose_response';
    await app.post('/transfers', KEY, ORDER);
    await app.post('/transfers', KEY, ORDER);
    const [opened, sent, resumed] = spans.getFinishedSpans();
    expect([opened.name, sent.name, resumed.name]).toEqual([
      'phase opened',
      'phase send',
      'phase opened',
    ]);
    expect(opened.attributes).toEqual({
      'payonce.key': KEY,
      'payonce.attempt': 1,
      'payonce.phase': 'opened',
      'payonce.phase.resumed': false,
    });
    expect(sent.status).toEqual({ code: SpanStatusCode.ERROR });
    expect(sent.attributes['error.type']).toBe('idempotency_outcome_unknown');
    expect(resumed.attributes).toMatchObject({
      'payonce.attempt': 2,
      'payonce.phase.resumed': true,
    });
  });

  it("lie between the caller's span and those of the phase's own work", async () => {
    const tracer = trace.getTracer('application');
    await tracer.startActiveSpan('job', async (job) => {
      await app.nest
        .get(Idempotency)
        .run({ scope: 'a', key: 'k' }, () =>
          app.nest.get(Phases).call('notify:42', () => tracer.startSpan('request').end()),
        );
      job.end();
    });
    const [request, phase, job] = spans.getFinishedSpans();
    expect(phase.name).toBe('phase notify');
    expect(request.parentSpanContext!.spanId).toBe(phase.spanContext().spanId);
    expect(phase.parentSpanContext!.spanId).toBe(job.spanContext().spanId);
  });
});

describe('listeners', () => {
  it('harm neither the request nor each other by throwing or rejecting', async () => {
    const events = app.nest.get(IdempotencyEvents);
    const heard: string[] = [];
    for (const name of ['claimed', 'batch', 'phaseRecorded', 'settled'] as const) {
      events.on(name, () => JSON.parse('broken'));
      events.on(name, () => Promise.reject(new Error('broken')));
      events.on(name, () => heard.push(name));
    }
    expect((await app.post('/transfers', KEY, ORDER)).status).toBe(201);
    expect(new Set(heard).size).toBe(4);
  });

  it('hear nothing once they are removed', async () => {
    const keys: string[] = [];
    const stop = app.nest.get(IdempotencyEvents).on('claimed', ({ key }) => keys.push(key));
    await app.post('/transfers', KEY, ORDER);
    stop();
    await app.post('/transfers', 'transfer-2', ORDER);
    expect(keys).toEqual([KEY]);
  });
});
