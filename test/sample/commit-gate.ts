import { Client } from 'pg';
import { until } from '../support/until';

/** Every commit of a payment, in order, each known by a row that it writes. */
const WRITES = {
  'the claim': ['INSERT ON idempotency_keys', 'true'],
  'the pending payment': ['INSERT ON payments', 'true'],
  'the record of the call': ['INSERT ON idempotency_phases', `NEW.name = 'charge'`],
  'the settled payment': ['UPDATE ON payments', `NEW.status = 'captured'`],
  'the answer': ['UPDATE ON idempotency_keys', 'NEW.answer IS NOT NULL'],
  'the wallet credit': ['INSERT ON wallet_entries', 'true'],
};

/** A commit that the gate can stop. */
export type Commit = keyof typeof WRITES;

const lockOf = (commit: Commit): number => Object.keys(WRITES).indexOf(commit) + 1;

/**
 * Stops a chosen `COMMIT` inside the database, with a deferred trigger that waits for a lock. A test
 * can then kill the process and decide the commit's fate, with no hook in the code under test.
 */
export class CommitGate {
  private constructor(private readonly client: Client) {}

  static async install(databaseUrl: string): Promise<CommitGate> {
    const client = new Client(databaseUrl);
    await client.connect();
    await client.query(`
      CREATE FUNCTION pass_gate() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        PERFORM pg_advisory_xact_lock_shared(TG_ARGV[0]::bigint);
        RETURN NULL;
      END $$`);
    for (const [commit, [event, condition]] of Object.entries(WRITES)) {
      await client.query(`
        CREATE CONSTRAINT TRIGGER "${commit}" AFTER ${event} INITIALLY DEFERRED FOR EACH ROW
        WHEN (${condition}) EXECUTE FUNCTION pass_gate(${lockOf(commit as Commit)})`);
    }
    return new CommitGate(client);
  }

  /** Calls `start`, waits for the commit, calls `kill`, and lets the commit through or not. */
  async stop(
    when: 'before' | 'after',
    commit: Commit,
    { start, kill }: Record<'start' | 'kill', () => unknown>,
  ): Promise<void> {
    const lock = lockOf(commit);
    await this.client.query('SELECT pg_advisory_lock($1)', [lock]);
    try {
      await start();
      const pid = await until(() => this.waiterFor(lock));
      await kill();
      if (when === 'before')
        await this.client.query('SELECT pg_terminate_backend($1, 30000)', [pid]);
    } finally {
      await this.client.query('SELECT pg_advisory_unlock($1)', [lock]);
    }
    // The lock is free again only when the commit has ended.
    await this.client.query('SELECT pg_advisory_xact_lock($1)', [lock]);
  }

  close(): Promise<void> {
    return this.client.end();
  }

  private async waiterFor(lock: number): Promise<number | undefined> {
    const { rows } = await this.client.query<{ pid: number }>(
      `SELECT pid FROM pg_locks
       WHERE locktype = 'advisory' AND objid = $1 AND pg_backend_pid() = ANY (pg_blocking_pids(pid))`,
      [lock],
    );
    return rows.at(0)?.pid;
  }
}
