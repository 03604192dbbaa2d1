import { quoted, SettlementFileError } from './settlement-file.error';

/** What a cell means under each of two ways of writing. A way that cannot yield it is left out. */
export type Readings<Way extends string, Value> = Partial<Record<Way, Value>>;

/**
 * A choice that a file makes once for all its rows, such as its decimal mark. The caller states it,
 * or a cell that can be read in only one way shows it.
 */
export class Convention<Way extends string> {
  private source: string;

  constructor(
    private readonly option: string,
    private readonly ways: readonly [Way, Way],
    private way?: Way,
  ) {
    if (way !== undefined && !ways.includes(way)) throw new TypeError(this.advice);
    this.source = `as "${option}" says`;
  }

  /** How the caller settles the choice. */
  get advice(): string {
    return `Set "${this.option}" to "${this.ways[0]}" or "${this.ways[1]}".`;
  }

  /** The value of a cell that has at least one reading, or `undefined` while the choice is open. */
  choose<Value>(readings: Readings<Way, Value>, cell: string, line: number): Value | undefined {
    if (this.way === undefined) {
      const [one, other] = this.ways;
      if (Object.is(readings[one], readings[other])) return readings[one];
      if (readings[one] !== undefined && readings[other] !== undefined) return undefined;
      this.way = readings[one] === undefined ? other : one;
      this.source = `as ${quoted(cell)} on line ${line} shows`;
    }
    const value = readings[this.way];
    if (value !== undefined) return value;
    throw new SettlementFileError(
      line,
      `${quoted(cell)} does not fit the rest of the file, whose ${this.option} is "${this.way}", ${this.source}. Write all rows alike.`,
    );
  }
}
