import { Cluster } from '../../support/cluster';
import { queryAt } from '../../support/database';
import { until } from '../../support/until';
import { GIVE_UP_MS } from '../timings';

/** They shorten recovery. Durability is PostgreSQL's default. */
const SETTINGS = {
  checkpoint_timeout: '30s',
  wal_keep_size: '256MB',
  wal_retrieve_retry_interval: '50ms',
};

/** A primary and its synchronous standby. */
export class DatabasePair {
  private standby?: Cluster;

  private constructor(private primary: Cluster) {}

  /** Starts the primary alone. Call `addStandby` next. */
  static async start(): Promise<DatabasePair> {
    return new DatabasePair(await Cluster.create(SETTINGS));
  }

  /** The primary's, which changes with a failover. */
  get url(): string {
    return this.primary.url;
  }

  query<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return queryAt<Row>(this.url, text, values);
  }

  async addStandby(): Promise<void> {
    // The copy is made first, so that it waits for no standby of its own once it is promoted.
    this.standby = await this.primary.createStandby();
    await this.query(`ALTER SYSTEM SET synchronous_standby_names = 'walreceiver'`);
    await this.query('SELECT pg_reload_conf()');
    await this.standbyHasEverything();
  }

  /** Stops the primary without a checkpoint, and lets it recover. */
  async crash(): Promise<void> {
    await this.primary.stop('immediate');
    await this.primary.start();
    await this.standbyHasEverything();
  }

  /** Destroys the primary with its data, promotes the standby, and gives that a standby. */
  async failOver(onPromoted: () => void): Promise<void> {
    const old = this.primary;
    await old.stop('immediate');
    await this.standby!.promote();
    [this.primary, this.standby] = [this.standby!, undefined];
    onPromoted();
    await old.destroy();
    await this.addStandby();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.primary.destroy(), this.standby?.destroy()]);
  }

  /** Commits wait for the standby, and it has those from before they did. */
  private async standbyHasEverything(): Promise<void> {
    const reaches = (lsn: string): Promise<boolean> =>
      until(async () => {
        const text = `SELECT FROM pg_stat_replication WHERE sync_state = 'sync' AND flush_lsn >= $1`;
        return (await this.query(text, [lsn])).length > 0;
      }, GIVE_UP_MS);
    await reaches('0/0');
    const [{ lsn }] = await this.query<{ lsn: string }>('SELECT pg_current_wal_flush_lsn() AS lsn');
    await reaches(lsn);
  }
}
