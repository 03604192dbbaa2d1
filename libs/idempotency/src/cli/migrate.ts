import type { Command } from 'commander';
import { LATEST_VERSION, migrationSql, Migrator } from '../postgres/migrations/migrator';
import type { Session } from './session';
import { examples } from './options';

/** Adds `payonce migrate`. */
export function addMigrate(program: Command, session: Session): void {
  program
    .command('migrate')
    .description("create or update PayOnce's tables")
    .option('--print', 'only print the SQL: what DATABASE_URL lacks, or without that, all of it')
    .addHelpText('after', examples('migrate', 'migrate --print --schema billing > payonce.sql'))
    .action(({ print }: { print?: boolean }) => (print ? printSql(session) : migrate(session)));
}

async function migrate(session: Session): Promise<void> {
  const database = await session.database();
  const from = await new Migrator(database).migrate();
  const change = from === LATEST_VERSION ? 'is already' : `was at version ${from}, and is now`;
  session.print({ schema: database.schemaName, from, to: LATEST_VERSION }, [
    `The schema "${database.schemaName}" ${change} at version ${LATEST_VERSION}.`,
  ]);
}

async function printSql(session: Session): Promise<void> {
  const database = process.env.DATABASE_URL ? await session.database() : undefined;
  const from = database ? (await new Migrator(database).version()).version : 0;
  const sql = migrationSql(database?.schemaName ?? session.schema, from);
  const heading = sql
    ? `-- From version ${from} to ${LATEST_VERSION}. Run it in one transaction, as with psql -1.`
    : `-- Nothing to do: the tables are at version ${from}.`;
  session.print({ from, to: LATEST_VERSION, sql }, [heading, ...sql.split('\n')]);
}
