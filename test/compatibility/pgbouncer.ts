import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { queryAt } from '../support/database';
import { freePort } from '../support/free-port';
import { installed } from '../support/installed';
import { until } from '../support/until';

/** The path of PgBouncer, if the machine has it. */
export const PGBOUNCER = installed('pgbouncer', '/usr/sbin');

/** PgBouncer in transaction mode, on loopback, in front of one database. */
export class PgBouncer {
  private readonly exited: Promise<unknown>;

  private constructor(
    /** The database's URL, through the pooler. */
    readonly url: string,
    private readonly child: ChildProcess,
    private readonly directory: string,
  ) {
    this.exited = once(child, 'close');
  }

  /** Its clients share `poolSize` server connections, and get another one for each transaction. */
  static async start(databaseUrl: string, poolSize: number): Promise<PgBouncer> {
    const url = new URL(databaseUrl);
    const port = await freePort();
    const directory = mkdtempSync(join(tmpdir(), 'payonce-pgbouncer-'));
    chmodSync(directory, 0o755);
    const file = join(directory, 'pgbouncer.ini');
    writeFileSync(file, configuration(url, port, poolSize));

    // It refuses to run as root.
    const user = process.getuid?.() === 0 ? ['--user=nobody'] : [];
    const child = spawn(PGBOUNCER!, [...user, file], { stdio: 'ignore' });
    url.host = `127.0.0.1:${port}`;
    const pooler = new PgBouncer(url.href, child, directory);
    try {
      await until(() => queryAt(pooler.url, 'SELECT').catch(() => undefined));
      return pooler;
    } catch (error) {
      await pooler.stop();
      throw error;
    }
  }

  async stop(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.exited;
    rmSync(this.directory, { recursive: true });
  }
}

function configuration(server: URL, port: number, poolSize: number): string {
  const password = server.password && `password='${decodeURIComponent(server.password)}'`;
  return `[databases]
* = host=${server.hostname} port=${server.port || 5432} user=${server.username} ${password}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = ${poolSize}
server_round_robin = 1
`;
}
