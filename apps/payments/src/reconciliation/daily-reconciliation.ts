import {
  Injectable,
  Logger,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { readSettlement, type ReconciliationEntry, type ReconciliationReport } from 'payonce';
import { Settings } from '../settings';
import { ReconciliationService } from './reconciliation.service';
import { ReportsStore } from './reports.store';

const CHECK_EVERY_MS = 15 * 60_000;
const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;
const DAY_MS = 86_400_000;

/** Reconciles each day, once it has ended, with the sandbox's settlement file. */
@Injectable()
export class DailyReconciliation implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(DailyReconciliation.name);
  private readonly stopping = new AbortController();
  private running?: Promise<void>;

  constructor(
    private readonly reconciliation: ReconciliationService,
    private readonly reports: ReportsStore,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    if (this.settings.sandboxUrl) this.running = this.keepUp(this.stopping.signal);
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async keepUp(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        for (const day of await this.reports.dueDays()) await this.reconcile(day);
      } catch (error) {
        if (!signal.aborted) this.logger.warn(`Reconciliation is put off. ${String(error)}`);
      }
      await sleep(CHECK_EVERY_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  private async reconcile(day: string): Promise<void> {
    const report = await this.reconciliation.run(null, this.settlementOf(day), {
      from: day,
      to: day,
    });
    if (report.counts.missing_in_settlement > 0) await this.excuseLateCharges(day, report);
    if ((await this.reports.save(day, report)) && report.discrepancies.length > 0) {
      this.logger.error(`The settlement of ${day} disagrees: ${JSON.stringify(report.counts)}`);
    }
  }

  /** A payment from just before midnight is in the next day's file, and is compared with that. */
  private async excuseLateCharges(day: string, report: ReconciliationReport): Promise<void> {
    const nextDay = new Date(Date.parse(day) + DAY_MS).toISOString().slice(0, 10);
    const remaining = new Set(report.discrepancies);
    const missing = Map.groupBy(
      report.discrepancies.filter((found) => found.kind === 'missing_in_settlement'),
      ({ ledger }) => ledger.id,
    );
    for await (const { id } of this.settlementOf(nextDay)) {
      for (const found of missing.get(id) ?? []) remaining.delete(found);
    }
    report.counts.missing_in_settlement -= report.discrepancies.length - remaining.size;
    report.discrepancies = [...remaining];
  }

  private async *settlementOf(day: string): AsyncGenerator<ReconciliationEntry> {
    const signal = AbortSignal.any([
      this.stopping.signal,
      AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS),
    ]);
    const url = `${this.settings.sandboxUrl}/sandbox/settlement.csv?date=${day}`;
    const { ok, status, body } = await fetch(url, { signal });
    if (!ok || !body) throw new Error(`The settlement file of ${day} came with status ${status}.`);
    yield* readSettlement(body, { decimalMark: 'point' });
  }
}
