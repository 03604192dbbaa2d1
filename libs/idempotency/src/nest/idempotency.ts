import { Injectable } from '@nestjs/common';
import { IdempotencyUsageError } from '../core/errors';
import { IdempotencyException } from './exceptions';
import { IdempotencyEvents } from '../core/events';
import type { OperationOptions } from './options';
import { Settings } from './settings';
import { fingerprintOf } from '../core/fingerprint';
import { checkKey, checkScope } from '../core/key';
import { ValueOperations } from '../core/value-operations';

// The application makes these keys itself, so a short one such as "2027-01" is no mistake.
const KEY_RULES = { required: true, minLength: 1, expectedIn: 'the option "key"' };

/** Names an operation for `Idempotency.run`, and says how it runs. */
export interface RunOptions extends OperationOptions {
  /** Whose key it is. */
  scope: string | number;
  key: string;
  /** The data that says what is asked. Another value under the same key is refused. */
  fingerprint?: unknown;
}

/** Operations without a request, for jobs and scripts. */
@Injectable()
export class Idempotency {
  constructor(
    private readonly operations: ValueOperations,
    private readonly settings: Settings,
    private readonly events: IdempotencyEvents,
  ) {}

  /**
   * Runs `work` once for a scope and key, and gives every later caller its value or its final
   * error. `work` may use `Phases`. It throws the same exceptions as an `@Idempotent()` route.
   */
  async run<T>(
    { scope, key, fingerprint, ...options }: RunOptions,
    work: () => T | Promise<T>,
  ): Promise<T> {
    if (typeof work !== 'function') {
      throw new IdempotencyUsageError('Idempotency.run needs a function as its second argument.');
    }
    try {
      const request = {
        scope: checkScope(scope),
        key: checkKey(key, KEY_RULES),
        fingerprint: fingerprintOf(['run', fingerprint]),
        settings: this.settings.forOperation('Idempotency.run', options),
      };
      return await this.operations.run(request, work);
    } catch (error) {
      if (error instanceof IdempotencyException) this.events.emit('refused', { code: error.code });
      throw error;
    }
  }
}
