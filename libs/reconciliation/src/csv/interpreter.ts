import type { ReconciliationEntry } from '../entry';
import { hasDecimalsOf, readingsOfAmount } from './amount';
import { Convention } from './convention';
import { decimalsOf } from './currency';
import { dayIn, inUtc, readingsOfDay } from './date';
import type { Draft } from './draft';
import type { SettlementOptions } from './options';
import { quoted, SettlementFileError } from './settlement-file.error';

/** The decimal mark that goes with a separator wherever a spreadsheet saves a file. */
const USUAL_MARK: Partial<Record<string, 'point' | 'comma'>> = { ',': 'point', ';': 'comma' };

/** Gives the amounts and dates of one file their values, learning how it writes them as it goes. */
export class Interpreter {
  private readonly decimalMark: Convention<'point' | 'comma'>;
  private readonly dateOrder: Convention<'day-first' | 'month-first'>;
  /** A file names few days in many rows. */
  private readonly days = new Map<string, string>();

  constructor({ decimalMark, dateOrder }: SettlementOptions) {
    this.decimalMark = new Convention('decimalMark', ['point', 'comma'], decimalMark);
    this.dateOrder = new Convention('dateOrder', ['day-first', 'month-first'], dateOrder);
  }

  /** A row's entry, or nothing if its meaning depends on what later rows may show. */
  tryEntry(draft: Draft): ReconciliationEntry | undefined {
    const amount = this.amountOf(draft);
    const day = this.dayOf(draft);
    return amount === undefined || day === undefined ? undefined : this.entry(draft, amount, day);
  }

  /** A row's entry when it can wait no longer. What is still ambiguous is refused. */
  finalEntry(draft: Draft, delimiter: string): ReconciliationEntry {
    const amount = this.amountOf(draft) ?? this.usualAmountOf(draft, USUAL_MARK[delimiter]);
    const day = this.dayOf(draft);
    if (day !== undefined) return this.entry(draft, amount, day);
    const days = Object.values(readingsOfDay(dayIn(draft.date))).join(' or ');
    const problem = `the date ${quoted(draft.date)} is ambiguous: it may be ${days}.`;
    throw new SettlementFileError(draft.line, `${problem} ${this.dateOrder.advice}`);
  }

  private entry(draft: Draft, amount: number, day: string): ReconciliationEntry {
    return {
      reference: draft.reference,
      amount: draft.isRefund && amount > 0 ? -amount : amount,
      currency: draft.currency,
      id: draft.id || undefined,
      date: day ? inUtc(day, draft.date) : undefined,
      line: draft.line,
    };
  }

  private amountOf({ amount, currency, line }: Draft): number | undefined {
    const readings = readingsOfAmount(amount, currency);
    if (readings.point === undefined && readings.comma === undefined) {
      const problem = `the amount ${quoted(amount)} is no number of ${currency}. Write it like 1234.50.`;
      throw new SettlementFileError(line, problem);
    }
    const units = this.decimalMark.choose(readings, amount, line);
    if (!Number.isNaN(units)) return units;
    const problem = `the amount ${quoted(amount)} is too large, or has more decimals than the ${decimalsOf(currency)} of ${currency}.`;
    throw new SettlementFileError(line, problem);
  }

  // A file in yen or dinars may never show its mark. Separator and currency must then point one way.
  private usualAmountOf({ amount, currency, line }: Draft, mark?: 'point' | 'comma'): number {
    const units = mark && readingsOfAmount(amount, currency)[mark];
    if (mark && units && hasDecimalsOf(currency, amount, mark)) {
      return this.decimalMark.choose({ [mark]: units }, amount, line)!;
    }
    const problem = `the amount ${quoted(amount)} is ambiguous: its last three digits may be decimals or not.`;
    throw new SettlementFileError(line, `${problem} ${this.decimalMark.advice}`);
  }

  /** Empty for a row without a date. */
  private dayOf({ date, line }: Draft): string | undefined {
    const cell = dayIn(date);
    const known = cell && this.days.get(cell);
    if (known !== undefined) return known;
    const readings = readingsOfDay(cell);
    if (!readings['day-first'] && !readings['month-first']) {
      throw new SettlementFileError(line, `${quoted(date)} is no date. Write it like 2026-06-30.`);
    }
    const day = this.dateOrder.choose(readings, cell, line);
    if (day && this.days.size < 1000) this.days.set(cell, day);
    return day;
  }
}
