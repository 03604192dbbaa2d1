import { describeError } from './errors';
import {
  IdempotencyKeyInUseException,
  IdempotencyOutcomeUnknownException,
  IdempotencyStoreUnavailableException,
} from '../nest/exceptions';
import type { IdempotencyEvents } from './events';
import type { AttemptContext } from './attempt-context';
import type { RecordedPhase } from './phase-record';
import { callBefore } from './call-before';
import { deriveKey } from './derived-key';
import { withBodies } from './foreign-values';
import { Phase } from './phase';
import type { CallContext, CallSettings, Inquiry } from './phase-options';

/** The content of a `sent` record. This is a stored format. */
export interface Send {
  key: string;
  timeoutMs: number;
  /** The call had an `inquire`, so its provider may know no keys. */
  inquires?: true;
}

/** A call to another system, which no rollback can undo. */
export class CallPhase<T> extends Phase<T> {
  protected readonly kind = 'call';

  constructor(
    context: AttemptContext,
    name: string,
    private readonly work: (context: CallContext) => T | Promise<T>,
    private readonly settings: CallSettings<T>,
    private readonly events: IdempotencyEvents,
  ) {
    super(context, name);
  }

  async run(): Promise<T> {
    const { records } = this;
    const result = records.find(({ kind }) => kind === 'result');
    if (result) return this.read<T>(result);
    if (records.length > 0 && records[0].kind !== 'sent') {
      throw this.park('is recorded as a transaction, and is now a call.');
    }
    this.refuseIfCompleted();

    const key = records[0] ? this.readSend(records[0]).key : deriveKey(this.attempt, this.name);
    const sends = records.slice(records.findLastIndex(({ kind }) => kind === 'void') + 1);
    if (sends.length > 0) {
      const earlier = await this.lookUp(key, sends);
      if (earlier) return this.keep(earlier.result);
    }
    // An inquiry that lets another send through has ruled the earlier ones out.
    return this.keep(await this.send(key, sends.length > 0 && !this.settings.inquire));
  }

  /** Finds the result of the earlier sends, or else makes sure that another one is safe. */
  private async lookUp(key: string, sends: RecordedPhase[]): Promise<{ result: T } | undefined> {
    const { inquire, keyLifetimeMs, timeoutMs, settleMs } = this.settings;
    const askedAt = performance.now();
    if (!inquire) {
      if (sends.some((send) => this.readSend(send).inquires)) {
        throw this.park(
          'was sent with "inquire" and now has none, so its provider may take a repeat for a new request. Keep "inquire" while operations are open.',
        );
      }
      if (askedAt - sends[0].at < keyLifetimeMs) return undefined;
      throw this.park(
        'was sent so long ago that its provider may have forgotten the key. Find out what happened there, then resolve the call.',
      );
    }

    const settledAt = Math.max(
      ...sends.map((send) => send.at + this.readSend(send).timeoutMs + settleMs),
    );
    const inquiry = await this.ask<Inquiry<T> | undefined>(
      inquire,
      { key, isRepeat: true },
      askedAt + timeoutMs,
    );
    if (inquiry?.status === 'found') return inquiry;
    if (inquiry?.status === 'pending') throw this.unknown('The provider says that it is pending.');
    if (inquiry?.status !== 'not_found') {
      throw this.unknown(`Its "inquire" must give the status 'found', 'pending' or 'not_found'.`);
    }
    if (askedAt < settledAt) throw this.unknown('It is not found, but may still be on its way.');
    return undefined;
  }

  private readSend(record: RecordedPhase): Send {
    const send = this.read<Partial<Send> | undefined>(record);
    if (typeof send?.key === 'string' && Number.isInteger(send.timeoutMs)) return send as Send;
    throw this.park('has a record that cannot be read. It lacks the key or the timeout.');
  }

  private async send(key: string, isRepeat: boolean): Promise<T> {
    const { attempt, name } = this;
    const { timeoutMs, inquire } = this.settings;
    const send: Send = { key, timeoutMs, ...(inquire && { inquires: true }) };
    // From before the record, so that no send can outlast the deadline that the record implies.
    const deadline = performance.now() + timeoutMs;
    try {
      await attempt.journal.flush(attempt.journal.make(name, 'sent', send)[0]);
      attempt.progress.callSent = true;
      await attempt.reach(`before the call "${name}"`);
      await this.confirmLease();
    } catch (error) {
      throw attempt.progress.note({ error });
    }
    const result = await this.ask(this.work, { key, isRepeat }, deadline);
    await attempt.reach(`after the call "${name}"`);
    return result;
  }

  private async confirmLease(): Promise<void> {
    const held = await this.attempt.lease.confirm().catch((error: unknown) => {
      throw new IdempotencyStoreUnavailableException(error);
    });
    if (!held) throw new IdempotencyKeyInUseException();
  }

  private async ask<Result>(
    work: (context: CallContext) => Result | Promise<Result>,
    call: Omit<CallContext, 'signal'>,
    deadline: number,
  ): Promise<Result> {
    try {
      return await callBefore(deadline, this.attempt.lease, (signal) =>
        this.inside(async () => withBodies(await work({ ...call, signal }))),
      );
    } catch (error) {
      throw this.unknown(describeError(error), error);
    }
  }

  /** If the process dies before the next write, the call is merely unknown again. */
  private keep(result: T): T {
    const [record, copy] = this.record('result', result);
    this.attempt.journal.addLater(record);
    return copy;
  }

  private unknown(reason: string, cause?: unknown): unknown {
    const { scope, key, progress } = this.attempt;
    this.events.emit('callUnknown', { scope, key, phase: this.name });
    const why = new Error(`The outcome of the call "${this.name}" is unknown. ${reason}`, {
      cause,
    });
    return progress.note({ error: new IdempotencyOutcomeUnknownException(why) });
  }
}
