import { embeddedDatabase } from 'payonce/testing';
import { DataSource } from 'typeorm';

/** Commits ten rows to the folder `DIRECTORY`, and then ends by itself or leaves an eleventh open. */
async function main(): Promise<void> {
  const database = await embeddedDatabase({ directory: process.env.DIRECTORY });
  const dataSource = await new DataSource(database.options).initialize();
  await dataSource.query('CREATE TABLE IF NOT EXISTS rows (n int)');
  for (let n = 0; n < 10; n++) await dataSource.query('INSERT INTO rows VALUES ($1)', [n]);

  if (process.env.THEN === 'close') {
    await dataSource.query(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = '1h'`);
    await dataSource.query('COMMIT');
    await dataSource.destroy();
    await database.close();
  } else {
    await dataSource.query('BEGIN; INSERT INTO rows VALUES (10)');
    setTimeout(() => process.exit(1), 60_000);
  }
  console.log('ready');
}

void main();
