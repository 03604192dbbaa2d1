import {
  Injectable,
  Logger,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Settings } from '../settings';

const BATCH_SIZE = 1000;
const DEFAULT_INTERVAL_MS = 60_000;

// An order whose payment may have been charged is `paying`, and so is never touched.
const EXPIRE = `
  UPDATE orders SET status = 'expired'
  WHERE id = ANY (ARRAY(
    SELECT id FROM orders
    WHERE status = 'open' AND created_at < now() - $1 * interval '1 millisecond'
    LIMIT ${BATCH_SIZE} FOR UPDATE SKIP LOCKED
  ))`;

/** Closes the orders that nobody has paid in time. It runs in every instance. */
@Injectable()
export class OrderExpiry implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(OrderExpiry.name);
  private timer?: NodeJS.Timeout;
  private running?: Promise<void>;

  constructor(
    private readonly dataSource: DataSource,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.timer = setInterval(() => {
      this.running ??= this.expireAll()
        .catch((error: Error) => this.logger.warn(`Orders were not expired: ${error.message}`))
        .finally(() => (this.running = undefined));
    }, this.settings.pollMs ?? DEFAULT_INTERVAL_MS);
  }

  async onModuleDestroy(): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    await this.running;
  }

  private async expireAll(): Promise<void> {
    const { orderLifetimeMs } = this.settings;
    let count = BATCH_SIZE;
    while (count === BATCH_SIZE && this.timer) {
      [, count] = await this.dataSource.query<[unknown, number]>(EXPIRE, [orderLifetimeMs]);
    }
  }
}
