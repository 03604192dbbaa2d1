import { execFile, execFileSync } from 'node:child_process';
import {
  appendFileSync,
  chownSync,
  existsSync,
  globSync,
  mkdtempSync,
  realpathSync,
  rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from './free-port';

type Settings = Record<string, string | number>;

/** The folder with the machine's PostgreSQL server programs, if it has them. */
export function postgresPrograms(): string | undefined {
  const debian = globSync('/usr/lib/postgresql/*/bin').sort().reverse();
  const onPath = (process.env.PATH ?? '').split(delimiter);
  const initdb = [...onPath, ...debian].map((folder) => join(folder, 'initdb')).find(existsSync);
  return initdb && dirname(realpathSync(initdb));
}

/** PostgreSQL refuses to run as root. */
function serverUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

/** A throwaway PostgreSQL server on loopback, as durable as a real one. */
export class Cluster {
  private readonly user = serverUser();
  readonly directory = mkdtempSync(join(tmpdir(), 'payonce-pg-'));

  private constructor(readonly port: number) {
    if (this.user) chownSync(this.directory, this.user.uid, this.user.gid);
  }

  /** Creates a server and starts it. */
  static async create(settings: Settings = {}): Promise<Cluster> {
    const cluster = new Cluster(await freePort());
    const options = ['--username=postgres', '--auth=trust', '--encoding=UTF8', '--locale=C'];
    await cluster.run('initdb', [...options, '--no-sync', cluster.directory]);
    return cluster.startWith(settings);
  }

  /** Copies this server into a streaming standby, and starts that. */
  async createStandby(settings: Settings = {}): Promise<Cluster> {
    const standby = new Cluster(await freePort());
    const options = ['--write-recovery-conf', '--checkpoint=fast', `--dbname=${this.url}`];
    await standby.run('pg_basebackup', [...options, `--pgdata=${standby.directory}`]);
    return standby.startWith(settings);
  }

  get url(): string {
    return `postgres://postgres@127.0.0.1:${this.port}/postgres`;
  }

  async start(): Promise<void> {
    await this.control('start', `--log=${join(this.directory, 'server.log')}`);
  }

  /** `immediate` is a crash: the next start recovers from the write-ahead log. */
  async stop(mode: 'fast' | 'immediate' = 'fast'): Promise<void> {
    await this.control('stop', `--mode=${mode}`);
  }

  async promote(): Promise<void> {
    await this.control('promote');
  }

  /** Stops the server if it runs, and deletes its data. */
  async destroy(): Promise<void> {
    if (existsSync(join(this.directory, 'postmaster.pid'))) await this.stop('immediate');
    rmSync(this.directory, { recursive: true, force: true });
  }

  private async startWith(settings: Settings): Promise<this> {
    const all = {
      listen_addresses: '127.0.0.1',
      port: this.port,
      unix_socket_directories: '',
      max_connections: 300,
      ...settings,
    };
    const lines = Object.entries(all).map(([name, value]) => `${name} = '${value}'\n`);
    appendFileSync(join(this.directory, 'postgresql.conf'), lines.join(''));
    await this.start();
    return this;
  }

  private control(...command: string[]): Promise<void> {
    return this.run('pg_ctl', [...command, '--wait', `--pgdata=${this.directory}`]);
  }

  private async run(program: string, options: string[]): Promise<void> {
    const folder = postgresPrograms();
    if (!folder) throw new Error('No PostgreSQL server is installed: initdb was not found.');
    await promisify(execFile)(join(folder, program), options, { cwd: tmpdir(), ...this.user });
  }
}
