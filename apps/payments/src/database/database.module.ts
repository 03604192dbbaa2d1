import { Module } from '@nestjs/common';
import { TypeOrmModule, type TypeOrmModuleOptions } from '@nestjs/typeorm';
import { embeddedDatabase } from 'payonce/testing';
import { DataSource, type DataSourceOptions, MigrationExecutor } from 'typeorm';
import { Settings } from '../settings';
import { CreateTables1782864000000 } from './migrations/1782864000000-create-tables';
import { AddReconciliation1782950400000 } from './migrations/1782950400000-add-reconciliation';

const MIGRATIONS = [CreateTables1782864000000, AddReconciliation1782950400000];
const CONNECT_TIMEOUT_MS = 10_000;

async function connectionTo(database: Settings['database']): Promise<DataSourceOptions> {
  if ('directory' in database) return (await embeddedDatabase(database)).options;
  const { url, replicaUrl } = database;
  const servers = replicaUrl
    ? { replication: { master: { url }, slaves: [{ url: replicaUrl }] } }
    : { url };
  return { type: 'postgres', connectTimeoutMS: CONNECT_TIMEOUT_MS, ...servers };
}

/** TypeORM's own `migrationsRun` takes no lock, so instances that start together would collide. */
function migrate(dataSource: DataSource): Promise<void> {
  // READ COMMITTED, so that whoever has waited for the lock sees what its holder did.
  return dataSource.transaction('READ COMMITTED', async (manager) => {
    await manager.query(`SELECT pg_advisory_xact_lock(hashtext('payments migrations'))`);
    await new MigrationExecutor(dataSource, manager.queryRunner).executePendingMigrations();
  });
}

/** Connects to the database and brings its tables up to date. */
@Module({
  imports: [
    TypeOrmModule.forRootAsync({
      inject: [Settings],
      useFactory: async ({ database }: Settings): Promise<TypeOrmModuleOptions> => ({
        ...(await connectionTo(database)),
        autoLoadEntities: true,
        migrations: MIGRATIONS,
      }),
      dataSourceFactory: async (options) => {
        const dataSource = await new DataSource(options!).initialize();
        await migrate(dataSource).catch(async (error: unknown) => {
          await dataSource.destroy();
          throw error;
        });
        return dataSource;
      },
    }),
  ],
})
export class DatabaseModule {}
