import type { ReconciliationEntry } from '../entry';
import type { Draft } from './draft';
import type { Interpreter } from './interpreter';

const MAX_WAITING = 100_000;

/** Holds an ambiguous row, and those after it, until a later row shows how to read it. */
export class Backlog {
  private waiting: Draft[] = [];
  private next = 0;

  constructor(
    private readonly interpreter: Interpreter,
    private readonly delimiter: string,
  ) {}

  /** Takes a row, and gives the entries that are now certain, in the order of the file. */
  add(draft: Draft): ReconciliationEntry[] {
    const entry = this.interpreter.tryEntry(draft);
    if (entry && this.waiting.length === 0) return [entry];
    this.waiting.push(draft);
    const certain: ReconciliationEntry[] = [];
    for (; this.next < this.waiting.length; this.next++) {
      const oldest = this.interpreter.tryEntry(this.waiting[this.next]);
      if (!oldest) break;
      certain.push(oldest);
    }
    const waitsOn = this.next < this.waiting.length && this.waiting.length <= MAX_WAITING;
    return waitsOn ? certain : certain.concat(this.flush());
  }

  /** Gives the entries of all rows that still wait, or refuses the first that stays ambiguous. */
  flush(): ReconciliationEntry[] {
    const rest = this.waiting.slice(this.next);
    this.waiting = [];
    this.next = 0;
    return rest.map((draft) => this.interpreter.finalEntry(draft, this.delimiter));
  }
}
