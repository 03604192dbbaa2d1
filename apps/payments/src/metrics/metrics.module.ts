import { Module, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { metrics } from '@opentelemetry/api';
import type { MeterProvider } from '@opentelemetry/sdk-metrics';
import { Settings } from '../settings';

/** Serves `/metrics` for Prometheus on `METRICS_PORT`, apart from the API that customers reach. */
@Module({})
export class MetricsModule implements OnModuleInit, OnApplicationShutdown {
  private provider?: MeterProvider;

  constructor(private readonly settings: Settings) {}

  /** PayOnce looks for the meter provider just after this, when the application has booted. */
  async onModuleInit(): Promise<void> {
    const { host, metricsPort: port } = this.settings;
    if (port === undefined) return;
    const { PrometheusExporter } = await import('@opentelemetry/exporter-prometheus');
    const { MeterProvider } = await import('@opentelemetry/sdk-metrics');
    const exporter = new PrometheusExporter({ host, port, preventServerStart: true });
    this.provider = new MeterProvider({ readers: [exporter] });
    metrics.setGlobalMeterProvider(this.provider);
    await exporter.startServer();
  }

  async onApplicationShutdown(): Promise<void> {
    await this.provider?.shutdown();
  }
}
