import { Injectable } from '@nestjs/common';
import type { Attempt } from './attempt';

/** The points at which a crash would matter, for `crashEverywhere` to stop an attempt at. */
@Injectable()
export class Checkpoints {
  /** The attempt waits for the promise that this returns. */
  listener?: (point: string, attempt: Attempt) => Promise<void> | undefined;
}
