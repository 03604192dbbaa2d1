import { HANDLER, type RecordedPhase } from './phase-record';

/** Something that went wrong in an attempt, and that its handler cannot catch away. */
export interface Trouble {
  error: unknown;
  /** Only an operator can move the operation on. */
  parks?: boolean;
}

/** How far an attempt has come through its phases. `Phases` writes it; the error policy reads it. */
export class Progress {
  /** The names of the phases that this attempt has started. */
  readonly started = new Set<string>();
  /** The names of recorded phases that it has not come to yet. */
  readonly unreached = new Set<string>();
  readonly running = new Set<Promise<unknown>>();
  /** This attempt or an earlier one may have reached a provider. */
  callSent: boolean;
  /** The first phase that threw. */
  thrown?: { name: string; error: unknown };
  trouble?: Trouble;
  /** The handler has entered its `@Resumable` method. */
  entered = false;
  /** The handler has ended, so no phase may start. */
  closed = false;

  constructor(records: readonly RecordedPhase[]) {
    for (const { name } of records) if (name !== HANDLER) this.unreached.add(name);
    this.callSent = records.some(({ kind }) => kind === 'sent');
  }

  /** Notes the trouble, and returns its error for the caller to throw. */
  note(trouble: Trouble): unknown {
    if (!this.trouble || (trouble.parks && !this.trouble.parks)) this.trouble = trouble;
    return trouble.error;
  }
}
