import { Module } from '@nestjs/common';
import { DailyReconciliation } from './daily-reconciliation';
import { LedgerStore } from './ledger.store';
import { ReconciliationController } from './reconciliation.controller';
import { ReconciliationService } from './reconciliation.service';
import { ReportsStore } from './reports.store';

/** The last line of defence: the provider's settlement, compared with the payments. */
@Module({
  controllers: [ReconciliationController],
  providers: [ReconciliationService, DailyReconciliation, LedgerStore, ReportsStore],
})
export class ReconciliationModule {}
