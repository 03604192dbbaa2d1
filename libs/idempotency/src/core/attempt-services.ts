import { Injectable } from '@nestjs/common';
import { Cipher } from './cipher';
import { Codec } from './codec';
import { Transactions } from '../postgres/transactions';
import { IdempotencyEvents } from './events';
import { Settings } from '../nest/settings';
import { Checkpoints } from './checkpoints';
import { RecordsStore } from './records.store';
import { RenewalsStore } from './renewals.store';
import { RunningAttempts } from './running-attempts';

/** The providers that every attempt shares. */
@Injectable()
export class AttemptServices {
  constructor(
    readonly settings: Settings,
    readonly events: IdempotencyEvents,
    readonly codec: Codec,
    readonly cipher: Cipher,
    readonly transactions: Transactions,
    readonly records: RecordsStore,
    readonly renewals: RenewalsStore,
    readonly running: RunningAttempts,
    readonly checkpoints: Checkpoints,
  ) {}
}
