import { Injectable } from '@nestjs/common';
import { runOnce } from '../core/attempt';
import { IdempotencyUsageError } from '../core/errors';
import { fingerprintOf, variantOf } from '../core/fingerprint';
import { Runtime } from '../core/runtime';
import type { OperationOptions } from '../core/settings';
import type { OperationRequest } from '../core/store';
import { IdempotencyException, IdempotencyKeyReusedException } from './exceptions';
import { asRefusal, checkKey, checkScope } from './identify';
import { Settings } from './settings';

/** Words that can stand before a parenthesis, and are no call. */
const KEYWORDS = /^(async|await|catch|function|return|switch|throw|typeof|void|while|yield)$/;

/** Names an operation for `Idempotency.run`, and says how it runs. */
export interface RunOptions extends OperationOptions {
  /** Whose key it is. */
  scope: string | number;
  key: string;
  /**
   * The data that says what is asked. Another value under the same key is refused. Without it, so
   * is a function that calls other methods; `null` accepts any function.
   */
  fingerprint?: unknown;
}

/** Operations without a request, for jobs and scripts. */
@Injectable()
export class Idempotency {
  constructor(
    private readonly runtime: Runtime,
    private readonly settings: Settings,
  ) {}

  /**
   * Runs `work` once for a scope and key, and gives every later caller its value or its final
   * error. `work` may use `Phases`. It throws the same exceptions as an `@Idempotent()` route.
   */
  async run<T>(options: RunOptions, work: () => T | Promise<T>): Promise<T> {
    if (typeof work !== 'function') {
      throw new IdempotencyUsageError('Idempotency.run needs a function as its second argument.');
    }
    try {
      return await runOnce(this.runtime, this.identify(options, work), work);
    } catch (error) {
      if (error instanceof IdempotencyException) {
        this.runtime.events.emit('refused', { code: error.code });
      }
      if (!(error instanceof IdempotencyKeyReusedException) || options.fingerprint !== undefined)
        throw error;
      throw new IdempotencyKeyReusedException(
        'This key was used by another job or request. Give each job its own keys. If it is the same job and its code has changed, pass "fingerprint: null".',
      );
    }
  }

  private identify(
    { scope, key, fingerprint, ...options }: RunOptions,
    work: () => unknown,
  ): OperationRequest {
    try {
      return {
        scope: checkScope(scope),
        // The application makes these keys itself, so a short one such as "2027-01" is no mistake.
        key: checkKey(key, 1, 'the option "key"'),
        fingerprint: fingerprintOf(['run', fingerprint]),
        variant: fingerprint === undefined ? variantOf(namesIn(work)) : undefined,
        handler: 'A job in Idempotency.run',
        settings: this.settings.forOperation('Idempotency.run', options),
      };
    } catch (error) {
      throw asRefusal(error);
    }
  }
}

/** What tells two jobs apart, and survives most edits: their own name, and those of what they call. */
function namesIn(work: () => unknown): string {
  const source = work.toString();
  // TypeScript calls an imported function as `(0, jobs_1.bill)()`.
  const called = source.match(/\.?[\w$#]+(?=\)?\()/g) ?? [];
  // A minifier keeps the names of methods, and gives functions short ones that change with each build.
  const lasts = (name: string): boolean => /^\.|.{4}/.test(name) && !KEYWORDS.test(name);
  const names = new Set(called.filter(lasts));
  if (names.size === 0) return work.name + source.replace(/\s+/g, '');
  return [...names, work.name].filter(lasts).sort().join();
}
