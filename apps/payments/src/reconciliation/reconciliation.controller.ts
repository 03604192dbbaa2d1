import { Controller, Get, HttpCode, HttpStatus, Param, Post, Query, Req } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { Request } from 'express';
import { type Discrepancy, readSettlement, SettlementFileError } from 'payonce';
import { AccountId } from '../accounts/account-id.decorator';
import { Refusal } from '../refusal';
import { DayParams, UploadQuery } from './reconciliation.dto';
import { type PeriodReport, ReconciliationService } from './reconciliation.service';
import { ReportsStore } from './reports.store';
import { uploadOf } from './upload';

/** Shows an account where its payments and a settlement disagree. */
@Controller('reconciliations')
export class ReconciliationController {
  /** A settlement is held in memory, so an account gets one at a time. */
  private readonly uploading = new Set<string>();

  constructor(
    private readonly reconciliation: ReconciliationService,
    private readonly reports: ReportsStore,
  ) {}

  /** It needs no key, because it changes nothing. */
  @Post()
  @HttpCode(HttpStatus.OK)
  @ApiConsumes('text/csv')
  @ApiBody({ schema: { type: 'string', example: 'order_id,amount,currency\n' } })
  async upload(
    @AccountId() accountId: string,
    @Query() { from, to, ...spelling }: UploadQuery,
    @Req() request: Request,
  ): Promise<PeriodReport> {
    const period = from && to ? { from, to } : undefined;
    if (period && period.from > period.to) {
      throw new Refusal(HttpStatus.BAD_REQUEST, 'period_invalid', '"from" is after "to".');
    }
    if (this.uploading.has(accountId)) {
      const message = 'Another file of this account is being reconciled. Wait for its report.';
      throw new Refusal(HttpStatus.TOO_MANY_REQUESTS, 'reconciliation_running', message);
    }

    this.uploading.add(accountId);
    try {
      const settlement = readSettlement(uploadOf(request), spelling);
      return await this.reconciliation.run(accountId, settlement, period);
    } catch (error) {
      if (!(error instanceof SettlementFileError)) throw error;
      const { message, line } = error;
      throw new Refusal(HttpStatus.UNPROCESSABLE_ENTITY, 'settlement_unreadable', message, {
        line,
      });
    } finally {
      this.uploading.delete(accountId);
    }
  }

  @Get(':day')
  async daily(
    @AccountId() accountId: string,
    @Param() { day }: DayParams,
  ): Promise<{ day: string; discrepancies: Discrepancy[] }> {
    const discrepancies = await this.reports.find(day, accountId);
    if (discrepancies) return { day, discrepancies };
    throw new Refusal(HttpStatus.NOT_FOUND, 'day_not_reconciled', `${day} has no report.`);
  }
}
