/** A settlement file that cannot be read for certain. The message is fit for whoever sent it. */
export class SettlementFileError extends Error {
  override readonly name = 'SettlementFileError';

  constructor(
    /** The line at fault, counted from 1. */
    readonly line: number,
    problem: string,
  ) {
    super(`Line ${line}: ${problem}`);
  }
}
