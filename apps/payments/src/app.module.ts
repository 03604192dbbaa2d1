import { type DynamicModule, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { IdempotencyModule, type IdempotencyOptions } from 'payonce';
import type { AccountRequest } from './accounts/account-id.decorator';
import { ApiKeyGuard } from './accounts/api-key.guard';
import { CheckoutModule } from './checkout/checkout.module';
import { DatabaseModule } from './database/database.module';
import { MetricsModule } from './metrics/metrics.module';
import { EventsModule } from './events/events.module';
import { OrdersModule } from './orders/orders.module';
import { PaymentsModule } from './payments/payments.module';
import { PayoutsModule } from './payouts/payouts.module';
import { ReconciliationModule } from './reconciliation/reconciliation.module';
import { RefundsModule } from './refunds/refunds.module';
import { Settings } from './settings';
import { TipsModule } from './tips/tips.module';
import { WalletsModule } from './wallets/wallets.module';
import { WebhooksModule } from './webhooks/webhooks.module';

/** The payments service. Any provider may inject `Settings`. */
@Module({})
export class AppModule {
  static forRoot(settings: Settings): DynamicModule {
    return {
      module: AppModule,
      global: true,
      imports: [
        DatabaseModule,
        IdempotencyModule.forRoot(idempotencyOptions(settings)),
        MetricsModule,
        EventsModule.forRoot(settings),
        OrdersModule,
        PaymentsModule,
        ReconciliationModule,
        ...(settings.sandboxUrl ? [CheckoutModule] : []),
        RefundsModule,
        PayoutsModule,
        TipsModule,
        WalletsModule,
        WebhooksModule,
      ],
      providers: [
        { provide: Settings, useValue: settings },
        { provide: APP_GUARD, useClass: ApiKeyGuard },
      ],
      exports: [Settings],
    };
  }
}

/** Only `scope` is required. The rest lets a demo or a test do in seconds what takes hours. */
function idempotencyOptions(settings: Settings): IdempotencyOptions {
  const { leaseMs, retentionMs, pollMs, maxBackoffMs, parkAfterMs } = settings;
  return {
    scope: (request: AccountRequest) => request.accountId,
    leaseMs,
    retentionMs,
    completer: settings.completer && {
      intervalMs: pollMs,
      minDelayMs: maxBackoffMs && Math.min(maxBackoffMs, 1000),
      maxDelayMs: maxBackoffMs,
      parkAfterMs,
    },
    reaper: { intervalMs: pollMs },
    // The embedded database has a single connection.
    connections: 'directory' in settings.database ? 0 : undefined,
  };
}
