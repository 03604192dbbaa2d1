import { STORE_TIMEOUT_MS } from './database';
import { DatabaseTimeoutError, isOutage } from './sql-errors';

const MAX_BATCH_ITEMS = 500;
const MAX_BATCH_BYTES = 4 * 1024 * 1024;

/** This many are worth a statement at once, so that the database works while more are read. */
const EAGER_ITEMS = 32;

/** The longest that a batch waits for more items, however busy the server is. */
const MAX_GATHER_MS = 15;

/** Seconds of work for a healthy database. A longer queue would only make every caller late. */
const MAX_WAITING_ITEMS = 20_000;

/** After an outage, a batch that takes this long shows that it is not over. */
const PROBE_MS = 250;

interface Waiting<Item, Result> {
  item: Item;
  addedAt: number;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/** One kind of statement that many items can share. */
export interface BatchStatement<Item, Result> {
  /** Commits the items and gives a result for each. It must be safe to repeat. */
  run: (items: Item[]) => Promise<Result[]>;
  /** How many bytes an item adds, where that can be many. */
  weigh?: (item: Item) => number;
  /** Whether the next batch may go on waiting for more items. */
  mayGather?: () => boolean;
}

/**
 * Group commit. One statement is in flight, and the items that arrive meanwhile share the next,
 * so an idle server does not wait and a busy one pays for one commit in place of hundreds.
 */
export class Batcher<Item, Result> {
  private readonly waiting: Waiting<Item, Result>[] = [];
  private busy = false;
  private afterThisTurn?: NodeJS.Immediate;
  private sentAt = 0;
  private outage?: Error;

  constructor(private readonly statement: BatchStatement<Item, Result>) {}

  /** Resolves once the item has committed. */
  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.outage && this.busy && performance.now() - this.sentAt > PROBE_MS) {
        return reject(this.outage);
      }
      if (this.waiting.length >= MAX_WAITING_ITEMS) {
        return reject(new Error(`${MAX_WAITING_ITEMS} statements already wait for the database.`));
      }
      this.waiting.push({ item, addedAt: performance.now(), resolve, reject });
      if (!this.busy) this.schedule();
      else if (this.afterThisTurn && this.waiting.length >= EAGER_ITEMS) void this.flush();
    });
  }

  private schedule(): void {
    this.busy = true;
    this.sentAt = performance.now();
    if (this.mayGather()) setTimeout(() => this.schedule(), 1);
    else if (this.waiting.length >= EAGER_ITEMS) void this.flush();
    // Every request that this turn of the event loop reads can join.
    else this.afterThisTurn = setImmediate(() => void this.flush());
  }

  private mayGather(): boolean {
    if (!this.statement.mayGather?.() || this.waiting.length >= MAX_BATCH_ITEMS) return false;
    return performance.now() - this.waiting[0].addedAt < MAX_GATHER_MS;
  }

  private async flush(): Promise<void> {
    clearImmediate(this.afterThisTurn);
    this.afterThisTurn = undefined;
    await this.commit(this.takeBatch());
    this.refuseOverdue();
    if (this.waiting.length > 0) this.schedule();
    else this.busy = false;
  }

  /** A database that is slow but answers fails no statement, and its queue would last minutes. */
  private refuseOverdue(): void {
    const limit = performance.now() - STORE_TIMEOUT_MS;
    const overdue = this.waiting.findLastIndex(({ addedAt }) => addedAt < limit) + 1;
    if (overdue === 0) return;
    const error = new Error(`A statement has waited ${STORE_TIMEOUT_MS} ms for its turn.`);
    for (const { reject } of this.waiting.splice(0, overdue)) reject(error);
  }

  private takeBatch(): Waiting<Item, Result>[] {
    const most = Math.min(this.waiting.length, MAX_BATCH_ITEMS);
    let count = 0;
    for (let bytes = 0; count < most && bytes < MAX_BATCH_BYTES; count++) {
      bytes += this.statement.weigh?.(this.waiting[count].item) ?? 0;
    }
    return this.waiting.splice(0, count);
  }

  private async commit(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await this.runWithRetry(batch.map(({ item }) => item));
      this.outage = undefined;
      // A tick later, so that the next batch leaves before these callers take up the thread.
      process.nextTick(() => batch.forEach(({ resolve }, index) => resolve(results[index])));
    } catch (error) {
      if (isOutage(error)) {
        this.outage = error as Error;
        for (const { reject } of [...batch, ...this.waiting.splice(0)]) reject(error);
      } else if (batch.length === 1) {
        batch[0].reject(error);
      } else {
        // One item may be to blame, and must not fail the others.
        await this.commit(batch.slice(0, batch.length >> 1));
        await this.commit(batch.slice(batch.length >> 1));
      }
    }
  }

  private async runWithRetry(items: Item[]): Promise<Result[]> {
    try {
      return await this.statement.run(items);
    } catch (error) {
      // A pooled connection may have died while idle, and a new one will do.
      if (!isOutage(error) || error instanceof DatabaseTimeoutError) throw error;
      return this.statement.run(items);
    }
  }
}
