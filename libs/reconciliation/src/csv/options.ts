/** A column that the reader uses. The first three are required. */
export type Column = 'reference' | 'amount' | 'currency' | 'id' | 'type' | 'date';

/** What a settlement file does not show by itself. */
export interface SettlementOptions {
  /** The headings of columns that have none of the usual ones. */
  columns?: Partial<Record<Column, string>>;
  /** Needed only where no amount in the file shows it. */
  decimalMark?: 'point' | 'comma';
  /** Needed only where no date in the file shows it. */
  dateOrder?: 'day-first' | 'month-first';
}
