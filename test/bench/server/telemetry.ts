import { Controller, Get } from '@nestjs/common';
import { metrics } from '@opentelemetry/api';
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus';
import { MeterProvider } from '@opentelemetry/sdk-metrics';
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { PAYONCE } from './payonce-setup';
import { serve } from './serve';

let spans = 0;

// Every span is recorded and then dropped, because what an exporter costs is not the library's.
const processor = new BatchSpanProcessor({
  export(batch, done) {
    spans += batch.length;
    done({ code: 0 });
  },
  shutdown: () => Promise.resolve(),
});
const reader = new PrometheusExporter({ preventServerStart: true });

@Controller('probe')
class TelemetryProbe {
  @Get('telemetry')
  async reported(): Promise<{ spans: number; meters: number }> {
    await processor.forceFlush();
    const { resourceMetrics } = await reader.collect();
    return { spans, meters: resourceMetrics.scopeMetrics.length };
  }
}

new NodeTracerProvider({ spanProcessors: [processor] }).register();
metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
void serve({ ...PAYONCE, controllers: [...PAYONCE.controllers, TelemetryProbe] });
