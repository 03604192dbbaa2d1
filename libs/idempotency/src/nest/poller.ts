import { Logger } from '@nestjs/common';
import { AsyncLocalStorage } from 'node:async_hooks';
import { describeError } from '../core/errors';

// Taken before any request exists: polled work must not inherit the transaction of its waker.
const runDetached = AsyncLocalStorage.snapshot();

/** The loop of every background service: one pass at a time, and at once again while work is left. */
export class Poller {
  private readonly logger: Logger;
  private timer?: NodeJS.Timeout;
  private polling?: Promise<void>;
  private started = false;
  private woken = false;
  private failing = false;

  /** @param pass Does a bounded amount of work, and says whether more is ready. */
  constructor(
    name: string,
    private readonly intervalMs: number,
    private readonly pass: () => Promise<boolean>,
  ) {
    this.logger = new Logger(name);
  }

  /** Polls now, and then at every interval. */
  start(): void {
    this.started = true;
    this.wake();
  }

  /** Polls as soon as the running pass, if any, has ended. */
  wake(): void {
    if (!this.started) return;
    this.woken = true;
    this.polling ??= runDetached(() => this.poll());
  }

  /** Resolves when the last pass has ended. */
  async stop(): Promise<void> {
    this.started = false;
    clearTimeout(this.timer);
    await this.polling;
  }

  private async poll(): Promise<void> {
    clearTimeout(this.timer);
    let more: boolean;
    do {
      this.woken = false;
      more = await this.tryPass();
    } while (this.started && !this.failing && (more || this.woken));
    this.polling = undefined;
    if (this.started) this.timer = setTimeout(() => this.wake(), this.intervalMs).unref();
  }

  private async tryPass(): Promise<boolean> {
    try {
      const more = await this.pass();
      this.failing = false;
      return more;
    } catch (error) {
      if (!this.failing) this.logger.warn(`Failed, and keeps trying. ${describeError(error)}`);
      this.failing = true;
      return false;
    }
  }
}
