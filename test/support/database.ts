import { randomBytes } from 'node:crypto';
import { embeddedDatabase, type EmbeddedDatabase } from 'payonce/testing';
import { Client } from 'pg';

const SERVER_URL = process.env.TEST_DATABASE_URL;

/** Whether the tests have a PostgreSQL server, which races and second processes need. */
export const HAS_SERVER = SERVER_URL !== undefined;

/** An empty database of a suite's own. */
export interface TestDatabase extends EmbeddedDatabase {
  /** Empty for the embedded database. */
  url: string;
}

/** Creates a database on the tests' server, or else an embedded one. `close` deletes it. */
export async function createDatabase(serverUrl = SERVER_URL): Promise<TestDatabase> {
  if (!serverUrl) return { ...(await embeddedDatabase()), url: '' };
  const name = `test_${randomBytes(8).toString('hex')}`;
  await queryAt(serverUrl, `CREATE DATABASE ${name}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return {
    url: url.href,
    options: { type: 'postgres', url: url.href },
    close: async () => void (await queryAt(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`)),
  };
}

/** Runs one statement on a connection of its own. */
export async function queryAt<Row>(url: string, text: string, values?: unknown[]): Promise<Row[]> {
  const client = new Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows as Row[];
  } finally {
    await client.end();
  }
}
