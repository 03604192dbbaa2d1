import { join } from 'node:path';
import type { DataSourceOptions } from 'typeorm';
import { EmbeddedSession } from './embedded-session';
import { EmbeddedSocket } from './embedded-socket';
import { lockFolder } from './folder-lock';

/** The options of `embeddedDatabase`. */
export interface EmbeddedDatabaseOptions {
  /** Keeps the data in this folder, which one process may use at a time. Default: in memory. */
  directory?: string;
}

/** A PostgreSQL inside this process. */
export interface EmbeddedDatabase {
  /** For `TypeOrmModule.forRoot`. Add `entities` and the like. */
  options: Extract<DataSourceOptions, { type: 'postgres' }>;
  /** Call it after the application has closed. */
  close(): Promise<void>;
}

/**
 * Starts PGlite, for tests and demos that should need no server. It runs one transaction at a
 * time, so it cannot show a race. It needs the package `@electric-sql/pglite` and, under jest,
 * `NODE_OPTIONS=--experimental-vm-modules`.
 */
export async function embeddedDatabase({
  directory,
}: EmbeddedDatabaseOptions = {}): Promise<EmbeddedDatabase> {
  const { PGlite } = await import('@electric-sql/pglite');
  const unlock = directory === undefined ? undefined : await lockFolder(directory);
  const engine = await PGlite.create(directory && join(directory, 'postgres')).catch(
    async (error: unknown) => {
      await unlock?.();
      throw error;
    },
  );
  const session = new EmbeddedSession(engine);
  return {
    options: {
      type: 'postgres',
      database: 'postgres',
      username: 'postgres',
      ssl: false,
      poolSize: 1,
      connectTimeoutMS: 30_000,
      extra: { stream: () => new EmbeddedSocket(session), oneTransactionAtATime: true },
    },
    close: async () => {
      await session.close();
      await unlock?.();
    },
  };
}
