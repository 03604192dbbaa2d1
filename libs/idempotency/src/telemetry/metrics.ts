import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { createNoopMeter, metrics } from '@opentelemetry/api';
import { IdempotencyEvents } from '../core/events';
import { IdempotencyAdmin } from '../maintenance/admin';
import { countEvents } from './counters';
import { observeBacklogs } from './gauges';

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
